package wordcmd

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// A batch is the queries of NEAR EACH.
type batch struct {
	queries []query
	texts   bool
	file    *stmt.Input
}

type query struct {
	label string // for the column "query"
	sum   syntax.Sum
}

func termQuery(term syntax.Term) query {
	term.Weight = 1
	return query{term.Text, syntax.Sum{Terms: []syntax.Term{term}, Span: term.Span}}
}

// parseEach returns nil if "each" is just a word.
//
//	each = "EACH" [ "TEXT" ] ("(" sum { "," sum } ")" | "IN" ("FILE" file | "STDIN"))
func parseEach(p *syntax.Parser) *batch {
	if second := p.PeekSecond(); !p.Peek().Is("EACH") || !second.Is("(") && !second.Is("IN") && !second.Is("TEXT") {
		return nil
	}
	p.Next()
	b := &batch{texts: p.Accept("TEXT")}
	if p.Accept("IN") {
		if !p.Peek().Is("STDIN") {
			p.Require("FILE")
		}
		b.file = new(stmt.ParseInput(p))
		return b
	}
	p.Items(func() {
		if b.texts {
			b.queries = append(b.queries, termQuery(syntax.Term{Word: p.Phrase("a text"), IsText: true}))
			return
		}
		q := query{sum: p.Sum()}
		switch terms := q.sum.Terms; {
		case len(terms) != 1 || terms[0].Weight != 1:
			q.label = p.Source(q.sum.Span)
		case terms[0].Literal != nil:
			q.label = strconv.Itoa(len(b.queries) + 1)
		default:
			q.label = terms[0].Text
		}
		b.queries = append(b.queries, q)
	})
	return b
}

// read adds the queries of the file, if there is one. Each line is one query as it stands, so
// that the answers can be joined to their input.
func (b *batch) read(c *stmt.Call, v *stmt.View) error {
	if b.file == nil {
		return nil
	}
	text, err := c.ReadText(*b.file)
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if v.Vector(line) == nil {
			line = strings.TrimSpace(line)
		}
		if !b.texts && v.Vector(line) == nil {
			line = syntax.Unquote(line) // as CSV writes a key with a comma
		}
		if line != "" {
			word := syntax.Word{Text: line, Span: b.file.Span}
			b.queries = append(b.queries, termQuery(syntax.Term{Word: word, IsText: b.texts}))
		}
	}
	return err
}

func (n near) runEach(c *stmt.Call, b *batch) (*stmt.Result, error) {
	v, err := c.ViewOf(n.from)
	if err != nil {
		return nil, err
	}
	if err := b.read(c, v); err != nil {
		return nil, err
	}
	if len(b.queries) == 0 {
		return nil, errs.Invalid("NEAR EACH needs at least one query")
	}
	opts := c.SearchOptions(n.exact)
	opts.MinSimilarity = n.threshold
	opts.Filter, err = c.WordsWhere(v, n.where)
	if err != nil {
		return nil, err
	}
	result := stmt.NewResult("query", "word", "similarity").WithDetails("rank")
	row := v.AddFieldColumns(result)
	result.Note("model", v.Info().Name)
	result.Stream = func(emit func([]any) error) error {
		// A group is large enough to search fast, and small enough that its matches fit in memory.
		const mostQueries, mostMatches = 512, 1 << 20
		var unknown []string
		for group := range slices.Chunk(b.queries, max(1, min(mostQueries, mostMatches/max(1, n.limit)))) {
			found, err := n.searchGroup(c, v, group, opts)
			if err != nil {
				return err
			}
			for i, matches := range found {
				if matches == nil {
					unknown = append(unknown, group[i].label)
				}
				for _, m := range matches {
					if err := emit(row(m.Fields, group[i].label, m.Word, m.Similarity, m.Rank)); err != nil {
						return err
					}
				}
			}
		}
		if len(unknown) == len(b.queries) {
			_, err := c.Sum(v, b.queries[0].sum)
			return err
		} else if len(unknown) > 0 {
			c.Warn("skipped %d of the %d queries, which model %s has no vector for, such as %s", len(unknown),
				len(b.queries), v.Info().Name, strings.Join(prose.Quoted(unknown[:min(len(unknown), 5)]), ", "))
		}
		c.Step("batch", fmt.Sprint(len(b.queries), " searched together"), 0)
		return nil
	}
	return result, nil
}

// searchGroup returns the matches of each query, or nil for one that has no vector.
func (n near) searchGroup(
	c *stmt.Call, v *stmt.View, group []query, opts store.SearchOptions,
) ([][]store.Match, error) {
	totals, err := evaluate(c, v, group)
	if err != nil {
		return nil, err
	}
	// A batch has one set of options, so each query's own words are found too, and dropped afterwards.
	var vectors [][]float32
	extra := 0
	for _, t := range totals {
		if t.Vector != nil {
			vectors, extra = append(vectors, t.Vector), max(extra, len(t.Keys))
		}
	}
	opts.Limit = max(1, min(n.limit, v.Info().Words)+extra)
	found, err := v.SearchBatch(c.Ctx, vectors, opts)
	if err != nil {
		return nil, err
	}
	results := make([][]store.Match, len(group))
	for i, t := range totals {
		if t.Vector == nil {
			continue
		}
		matches := slices.DeleteFunc(found[0], func(m store.Match) bool { return slices.Contains(t.Keys, m.Word) })
		results[i], found = append([]store.Match{}, matches[:min(len(matches), n.limit)]...), found[1:]
	}
	return results, nil
}

// evaluate returns each query's total, with no vector if the model lacks a word of it.
func evaluate(c *stmt.Call, v *stmt.View, group []query) ([]stmt.Total, error) {
	if totals, ok, err := embedTogether(c, v, group); ok || err != nil {
		return totals, err
	}
	totals := make([]stmt.Total, len(group))
	unknown := func(term syntax.Term) bool {
		if !term.IsWord() {
			return false
		}
		_, known := c.Find(v, term.Text)
		return !known
	}
	for i, q := range group {
		// The error for an unknown word costs a pass over the model, for its suggestions.
		if slices.ContainsFunc(q.sum.Terms, unknown) {
			continue
		}
		total, err := c.Sum(v, q.sum)
		if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrZeroVector) {
			continue
		} else if err != nil {
			return nil, err
		}
		totals[i] = total
	}
	return totals, c.Ctx.Err()
}

// embedTogether is evaluate for plain texts and the program's own embedder, which may send a request for each call.
func embedTogether(c *stmt.Call, v *stmt.View, group []query) (totals []stmt.Total, ok bool, err error) {
	var texts []string
	for _, q := range group {
		if t := q.sum.Terms[0]; len(q.sum.Terms) == 1 && t.IsText && t.Weight == 1 && t.Using.Text == "" {
			texts = append(texts, t.Text)
		}
	}
	if len(texts) < len(group) {
		return nil, false, nil
	}
	embedder, err := c.EmbedderFor(v, syntax.Word{})
	if err != nil || embedder.Words != nil {
		return nil, false, err
	}
	vectors, err := embedder.Embed(c.Ctx, texts)
	totals = make([]stmt.Total, len(vectors))
	for i, vector := range vectors {
		if solve.Length(vector) > 0 {
			totals[i].Vector = vector
		}
	}
	return totals, true, err
}
