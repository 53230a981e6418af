package wordcmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/figure"
	"github.com/cluedb/cluedb/query/internal/expr"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/query/internal/wordmap"
	"github.com/cluedb/cluedb/store"
)

var nearStatement = stmt.Statement{
	Verb: "NEAR", Parse: parseNear, Explains: true, Plots: true,
	Help: stmt.Help{
		Summary: "Find the words nearest to a word, a sum, a text or a vector.",
		Syntax: "NEAR sum [FROM model] [WHERE condition] [THRESHOLD cosine] [LIMIT 10] [EXACT]\n" +
			"NEAR EACH [TEXT] (query, …) | IN FILE 'file' | IN STDIN [the same clauses]",
		About: "The sum's own words are left out. `THRESHOLD` is the least similarity. The index may miss a few of " +
			"the nearest words; `EXACT` looks at them all. `HELP SUMS` and `HELP EXPRESSIONS` say more.\n\n" +
			"`EACH` runs many searches as one batch, with `LIMIT` for each. A list holds sums, and a file one word " +
			"or key on each line; after `TEXT`, each item or line is a text. All share one `WHERE`, which therefore " +
			"has no `similarity`. A query that the model lacks is skipped with a warning.",
		Examples: []string{
			"NEAR king - man + woman",
			"NEAR 2*ocean + (cold - warm)/2 LIMIT 5 EXACT",
			"NEAR 'ice cream' WHERE pos = adjective AND rank <= 20000",
			"NEAR TEXT 'how do you cook rice?' LIMIT 3",
			"NEAR EACH (cat, king - man + woman) LIMIT 2", "NEAR EACH IN FILE 'queries.txt' LIMIT 1",
		},
		Fields: "Rows: `word`, `similarity`, `rank` and the model's fields; under `EACH`, `query` first. Summary: " +
			"`model`.",
	},
}

type near struct {
	sum       syntax.Sum
	text      string
	from      syntax.Word
	where     *expr.Node
	threshold *float64
	limit     int
	exact     bool
}

// near = (sum | each) { "FROM" model | "WHERE" expression | "THRESHOLD" number | "LIMIT" count | "EXACT" }
func parseNear(p *syntax.Parser) stmt.Action {
	n := near{limit: 10}
	each := parseEach(p)
	if each == nil {
		n.sum = p.Sum()
		n.text = p.Source(n.sum.Span)
	}
	p.Clauses(stmt.WordClause(p, "FROM", syntax.ModelSlot, &n.from), stmt.WhereClause(p, &n.where),
		stmt.BoundClause(p, "THRESHOLD", 1, &n.threshold), stmt.CountClause(p, "LIMIT", 0, &n.limit),
		stmt.FlagClause("EXACT", &n.exact))
	if each != nil {
		return func(c *stmt.Call) (*stmt.Result, error) { return n.runEach(c, each) }
	}
	next := p.Peek()
	if next.Start <= n.sum.End+1 && !p.StartsLine() && (next.Kind == syntax.Bare && !next.IsNumber() || next.Is(",")) {
		explainSecondWord(p, p.Source(n.sum.Span))
	}
	return n.run
}

// explainSecondWord fails on what follows a sum. Unless that is a misspelt
// keyword, the person meant a phrase or a sum of several words.
func explainSecondWord(p *syntax.Parser, sum string) {
	next := p.Peek()
	p.Expect("the end of the statement")
	p.Unexpected()
	switch {
	case next.Is(","):
		p.Err().Message = "NEAR takes one sum: join words with + or -, as in NEAR cat + dog"
	case p.Err().Suggestions == nil && next.Text != strings.ToUpper(next.Text) && syntax.QuoteIfNeeded(sum) == sum:
		p.Err().Message = fmt.Sprintf("a phrase needs quotes, as in %.60s, and a sum + or - between its words",
			syntax.QuoteIfNeeded(sum+" "+next.Text))
	}
}

func (n near) run(c *stmt.Call) (*stmt.Result, error) {
	v, err := c.ViewOf(n.from)
	if err != nil {
		return nil, err
	}
	total, err := c.Sum(v, n.sum)
	if err != nil {
		return nil, err
	}
	scope := c.Scope(v)
	scope.Define("similarity", scope.Similarity(total.Vector))
	keep, err := c.Condition(scope, n.where)
	if err != nil {
		return nil, err
	}
	opts := c.SearchOptions(n.exact)
	opts.Limit, opts.Exclude, opts.Filter = n.limit, total.Keys, c.Filter(v, keep)
	found, err := c.Search(v, total.Vector, opts)
	if err != nil {
		return nil, err
	}
	matches := slices.DeleteFunc(slices.Clone(found), func(m store.Match) bool {
		return n.threshold != nil && m.Similarity < float32(*n.threshold)
	})
	switch {
	case len(matches) > 0 || n.limit == 0:
	case len(found) > 0:
		c.Warn("no word reaches THRESHOLD %v; lower it: the nearest, %q, has %.4f",
			*n.threshold, found[0].Word, found[0].Similarity)
	case n.where != nil:
		c.Warn("no other word passes WHERE; relax it")
	default:
		c.Warn("model %s has no other words to find", v.Info().Name)
	}

	result := stmt.NewResult("word", "similarity").WithDetails("rank")
	row := v.AddFieldColumns(result)
	for _, m := range matches {
		result.Add(row(m.Fields, m.Word, m.Similarity, m.Rank)...)
	}
	result.Note("model", v.Info().Name)
	result.Figures = func() ([]figure.Figure, error) { return n.plot(v, total, matches) }
	return result, nil
}

func (n near) plot(v *stmt.View, t stmt.Total, matches []store.Match) ([]figure.Figure, error) {
	var m wordmap.Map
	if len(t.Words) != 1 || len(n.sum.Terms) != 1 {
		m.Add(n.text, figure.Query, t.Vector)
	}
	for _, word := range t.Words {
		m.Add(word.Typed, figure.Query, word.Vector)
	}
	for _, match := range matches {
		m.Add(match.Word, figure.Neighbour, v.Vector(match.Word))
	}
	return m.Project("Near " + n.text)
}
