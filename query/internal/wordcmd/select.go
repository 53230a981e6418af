package wordcmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/expr"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
)

var selectStatement = stmt.Statement{
	Verb: "SELECT", Parse: parseSelect, Explains: true,
	Help: stmt.Help{
		Summary: "Query a model as a table of words.",
		Syntax: "SELECT [DISTINCT] * | expression [AS name], … [FROM model] [WHERE condition]\n" +
			"       [GROUP BY expression, …] [HAVING condition]\n" +
			"       [ORDER BY expression [ASC|DESC], …] [LIMIT n] [OFFSET n] [EXACT]",
		About: "Rows come in order of rank unless you say otherwise. `*` is `word, rank, pos, length` and the " +
			"fields, without `pos` and `length` in a model imported with `KEY` or `TEXT`. The clauses can use the " +
			"names that `AS` gives. `ORDER BY sim(…) DESC` with a `LIMIT` uses the index, unless `EXACT`. There are " +
			"no joins or subqueries. `HELP EXPRESSIONS` lists the columns and functions.",
		Examples: []string{
			"SELECT word, rank, sim(king) AS s WHERE word LIKE 'q%' AND rank <= 50000 ORDER BY s DESC LIMIT 5",
			"SELECT COUNT(*), avg(length) FROM starter WHERE pos = verb",
			"SELECT length, COUNT(*) AS words GROUP BY length ORDER BY words DESC LIMIT 3",
			"SELECT * LIMIT 3 OFFSET 1000",
		},
		Fields: "Rows: a field for each expression, under its alias or its text. Summary: `model`.",
	},
}

type selection struct {
	outputs       []output
	from          syntax.Word
	distinct      bool
	where, having *expr.Node
	groupBy       []*expr.Node
	order         []sortKey
	limit, offset int
	exact         bool
}

type output struct {
	node *expr.Node
	name string
}

type sortKey struct {
	node       *expr.Node
	descending bool
}

// select = [ "DISTINCT" ] output { "," output } { "FROM" model | "WHERE" expression | "GROUP BY" keys
// | "HAVING" expression | "ORDER BY" keys | "LIMIT" count | "OFFSET" count | "EXACT" }
func parseSelect(p *syntax.Parser) stmt.Action {
	s := &selection{limit: syntax.NoMost}
	if p.Peek().Is("TOP") && p.PeekSecond().IsNumber() {
		p.FailAt(p.Peek().Span, "SELECT has no TOP; end it with LIMIT %.20s", p.PeekSecond().Text)
	}
	s.distinct = p.Accept("DISTINCT")
	for more := true; more; more = p.Accept(",") {
		s.parseOutput(p)
	}
	p.Clauses(stmt.WordClause(p, "FROM", syntax.ModelSlot, &s.from), stmt.WhereClause(p, &s.where),
		keysClause(p, "GROUP BY", func(key *expr.Node) { s.groupBy = append(s.groupBy, key) }),
		syntax.Clause{Keywords: "HAVING", Parse: func() { s.having = expr.Parse(p) }},
		keysClause(p, "ORDER BY", func(key *expr.Node) {
			descending := p.AcceptOne("ASC", "DESC") == 1
			s.order = append(s.order, sortKey{key, descending})
		}),
		stmt.CountClause(p, "LIMIT", 0, &s.limit), stmt.CountClause(p, "OFFSET", 0, &s.offset),
		stmt.FlagClause("EXACT", &s.exact))
	if p.Peek().Is("JOIN") || p.Peek().Is("UNION") {
		p.FailAt(p.Peek().Span, "SELECT has no %s; HELP SELECT shows what it has", strings.ToUpper(p.Peek().Text))
	}
	return s.run
}

const maxColumns = 1000

// output = "*" | expression [ [ "AS" ] name ]
func (s *selection) parseOutput(p *syntax.Parser) {
	if len(s.outputs) >= maxColumns {
		p.TooLarge("a result has at most %d columns", maxColumns)
	}
	if p.Accept("*") {
		s.outputs = append(s.outputs, output{}) // The model says what it stands for.
		return
	}
	if p.Peek().Is("FROM") {
		p.FailAt(p.Peek().Span, "expected a column such as word, or *, before FROM")
	}
	start := p.Peek().Start
	node := expr.Parse(p)
	name := p.Source(p.Since(start))
	if lower := strings.ToLower(strings.Trim(name, `"`)); slices.Contains(expr.Columns, lower) {
		name = lower
	}
	if p.Accept("AS") || atBareAlias(p) {
		name = p.Word("a name").Text
	}
	s.outputs = append(s.outputs, output{node, name})
}

// atBareAlias reports whether a name without AS is next. What follows the name
// tells it from a misspelt clause.
func atBareAlias(p *syntax.Parser) bool {
	clauses := []string{"FROM", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "OFFSET", "EXACT"}
	name, after := p.Peek(), p.PeekSecond()
	return name.Kind == syntax.Bare && !p.StartsLine() && !slices.ContainsFunc(clauses, name.Is) &&
		(after.Kind == syntax.End || after.Is(",") || after.Is(";") || slices.ContainsFunc(clauses, after.Is))
}

// expandOutputs writes out each "*", and makes the names distinct, as the fields of a JSON object must be.
func (s *selection) expandOutputs(v *stmt.View) error {
	var star, outputs []output
	for _, column := range []string{"word", "rank", "pos", "length"} {
		if !v.Info().ExactKeys || len(star) < 2 {
			star = append(star, output{expr.Name(column), column})
		}
	}
	for _, field := range v.Snapshot.Columns() {
		star = append(star, output{expr.Field(field.Name), expr.FieldName(field.Name, expr.Columns...)})
	}
	for _, o := range s.outputs {
		if o.node == nil {
			outputs = append(outputs, star...)
		} else {
			outputs = append(outputs, o)
		}
	}
	if len(outputs) > maxColumns {
		return errs.Limit("a result has at most %d columns", maxColumns)
	}
	for i := range outputs {
		for slices.ContainsFunc(outputs[:i], func(o output) bool { return o.name == outputs[i].name }) {
			outputs[i].name = fmt.Sprintf("%s_%d", outputs[i].name, i+1)
		}
	}
	s.outputs = outputs
	return nil
}

// keys = expression { "," expression }
//
// use may parse what follows each expression.
func keysClause(p *syntax.Parser, keywords string, use func(*expr.Node)) syntax.Clause {
	const mostKeys = 16
	return syntax.Clause{Keywords: keywords, Parse: func() {
		for count := 0; count == 0 || p.Accept(","); count++ {
			if count == mostKeys {
				p.TooLarge("%s takes at most %d keys", keywords, mostKeys)
			}
			use(expr.Parse(p))
		}
	}}
}
