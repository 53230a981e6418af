package modelcmd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/expr"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

var insertStatement = stmt.Statement{
	Verb: "INSERT", Parse: parseInsert,
	Help: stmt.Help{
		Summary: "Add words to the model in use, or overwrite them.",
		Syntax:  "INSERT [IF NOT EXISTS] word [0.1, 0.2, …] | word AS sum [WITH (field = value, …)], …",
		About: "A vector is stored as it is written; `AS` stores a sum of unit vectors (`HELP SUMS`). A new word " +
			"takes the next rank and an old one keeps its own. `WITH` gives the record's fields, in place of any " +
			"that it had; without it they stay. `IF NOT EXISTS` skips the words that are there. All the words are " +
			"written or none, and they are on disk when the statement returns.",
		Examples: []string{
			"INSERT royalty AS (king + queen)",
			"CREATE MODEL rgb DIMENSIONS 3; INSERT red [1, 0, 0], 'sky blue' [0.5, 0.8, 0.9]",
			"INSERT IF NOT EXISTS green [0, 1, 0] WITH (hex = '#00ff00', nm = 530, warm = false)",
		},
		Fields: "No rows. Summary: `model`, `inserted` (new words), `overwritten`, and under `IF NOT EXISTS` " +
			"`skipped`.",
	},
}

type insertion struct {
	word   syntax.Word
	vector []float32 // or else the sum
	sum    syntax.Sum
	fields []assignment // nil without WITH
}

type assignment struct {
	field syntax.Word
	value *expr.Node
}

// assigned = name "="
func parseAssigned(p *syntax.Parser, earlier []assignment) syntax.Word {
	name := p.Peek()
	if name.Kind != syntax.Bare && name.Kind != syntax.Quoted {
		p.Expect("a field's name")
		p.Unexpected()
	}
	if slices.ContainsFunc(earlier, func(a assignment) bool { return strings.EqualFold(a.field.Text, name.Text) }) {
		p.FailAt(name.Span, "%.60q is given twice", name.Text)
	}
	if len(earlier) == store.MaxFields {
		p.TooLarge("a model has at most %d fields", store.MaxFields)
	}
	p.Next()
	p.Require("=")
	return syntax.Word{Text: name.Text, Span: name.Span}
}

// insert = [ "IF NOT EXISTS" ] word (literal | "AS" sum) [ "WITH" "(" assigned expression { "," … } ")" ] { "," … }
func parseInsert(p *syntax.Parser) stmt.Action {
	if p.Peek().Is("INTO") && p.PeekSecond().Kind == syntax.Bare && !p.PeekSecond().Is("AS") {
		p.FailAt(p.Peek().Span, "INSERT writes to the model in use: USE model; INSERT word [0.1, 0.2, 0.3]")
	}
	onlyNew := acceptIf(p, "IF NOT EXISTS")
	var insertions []insertion
	for more := true; more; more = p.Accept(",") {
		in := insertion{word: p.Word("a word")}
		if p.Accept("AS") {
			in.sum = p.Sum()
		} else {
			in.vector, in.sum.Span = p.Literal()
		}
		if p.Accept("WITH") {
			in.fields = []assignment{}
			p.Items(func() { in.fields = append(in.fields, assignment{parseAssigned(p, in.fields), expr.Parse(p)}) })
		}
		insertions = append(insertions, in)
	}
	return stmt.Writing(func(c *stmt.Call, st *store.Store) (*stmt.Result, error) {
		return insert(c, st, insertions, onlyNew)
	})
}

// record returns what to write. Its fields are nil if the statement gives none.
func (in insertion) record(c *stmt.Call, v *stmt.View, scope *expr.Scope) (store.Record, error) {
	r := store.Record{Key: in.word.Text, Vector: in.vector}
	if r.Vector == nil {
		total, err := c.Sum(v, in.sum)
		if err != nil {
			return r, err
		}
		r.Vector = total.Vector
	}
	if err := v.CheckWidth(r.Vector, in.sum.Span); err != nil {
		return r, err
	}
	if solve.Length(r.Vector) == 0 {
		c.Warn("%.60q has a zero vector, so no search will find it", r.Key)
	}
	if in.fields == nil {
		return r, nil
	}
	r.Fields = map[string]any{}
	for _, a := range in.fields {
		value, err := scope.Assignment(a.value, false)
		if err != nil {
			return r, err
		}
		r.Fields[scope.FieldFor(a.field.Text)] = value(expr.Row{})
	}
	return r, nil
}

func insert(c *stmt.Call, st *store.Store, insertions []insertion, onlyNew bool) (*stmt.Result, error) {
	v, err := c.Current()
	if err != nil {
		return nil, err
	}
	records, scope := make([]store.Record, len(insertions)), c.Scope(v)
	for i, in := range insertions {
		records[i], err = in.record(c, v, scope)
		if err := cmp.Or(err, c.Ctx.Err()); err != nil {
			return nil, err
		}
	}
	added := map[string]bool{}
	err = st.Model(c.Model()).Update(c.Ctx, func(before *store.Snapshot, b *store.Batch) error {
		for _, r := range records {
			_, exists := before.Get(r.Key)
			switch {
			case onlyNew && (exists || added[r.Key]):
			case r.Fields == nil:
				b.Put(r.Key, r.Vector)
			default:
				b.PutRecord(r)
			}
			if !exists {
				added[r.Key] = true
			}
		}
		return nil
	})
	if err != nil {
		return nil, c.ExplainSpare(err)
	}
	result := &stmt.Result{Message: "Inserted " + prose.Count(len(added), "word") + "."}
	others := len(records) - len(added)
	result.Note("model", c.Model(), "inserted", len(added))
	done := "overwrote"
	if onlyNew {
		result.Note("overwritten", 0, "skipped", others)
		done = "skipped"
	} else {
		result.Note("overwritten", others)
	}
	if others > 0 {
		result.Message = fmt.Sprintf("Inserted %s and %s %d.", prose.Count(len(added), "new word"), done, others)
	}
	return result, nil
}
