package query

import (
	"fmt"
	"slices"

	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

var insertStatement = statement{
	verb: "INSERT", parse: parseInsert,
	help: help{
		summary: "Add words to the model in use, or overwrite them.",
		syntax:  "INSERT word [0.1, 0.2, …] | word AS sum, …",
		about: "A vector is stored as it is written; `AS` stores a sum of unit vectors (`HELP SUMS`). A new word takes the next " +
			"rank and an old one keeps its own. All the words are written or none, and they are on disk when the statement returns.",
		examples: []string{
			"INSERT royalty AS (king + queen)",
			"CREATE MODEL rgb DIMENSIONS 3; INSERT red [1, 0, 0], 'sky blue' [0.5, 0.8, 0.9]",
		},
		fields: "No rows. Summary: `model`, `inserted` (new words), `overwritten`.",
	},
}

type insertion struct {
	word   syntax.Word
	vector []float32 // or else the sum
	sum    syntax.Sum
}

// insert = word (literal | "AS" sum) { "," … }
func parseInsert(p *syntax.Parser) action {
	if p.Peek().Is("INTO") && p.PeekSecond().Kind == syntax.Bare && !p.PeekSecond().Is("AS") {
		p.FailAt(p.Peek().Span, "INSERT writes to the model in use: USE model; INSERT word [0.1, 0.2, 0.3]")
	}
	var insertions []insertion
	for more := true; more; more = p.Accept(",") {
		in := insertion{word: p.Word("a word")}
		if p.Accept("AS") {
			in.sum = p.Sum()
		} else {
			in.vector, in.sum.Span = p.Literal()
		}
		insertions = append(insertions, in)
	}
	return func(c *call) (*Result, error) { return insert(c, insertions) }
}

func insert(c *call, insertions []insertion) (*Result, error) {
	v, err := c.current()
	if err != nil {
		return nil, err
	}
	added := map[string]bool{}
	err = c.store.Model(c.model).Batch(c.ctx, func(b *store.Batch) error {
		for _, in := range insertions {
			if in.vector == nil {
				t, err := c.add(v, in.sum)
				if err != nil {
					return err
				}
				in.vector = t.vector
			}
			if err := v.checkWidth(in.vector, in.sum.Span); err != nil {
				return err
			}
			if solve.Length(in.vector) == 0 {
				c.warn("%.60q has a zero vector, so no search will find it", in.word.Text)
			}
			if v.vector(in.word.Text) == nil {
				added[in.word.Text] = true
			}
			b.Put(in.word.Text, in.vector)
		}
		return nil
	})
	if err != nil {
		return nil, c.explainSpare(err)
	}
	overwritten := len(insertions) - len(added)
	result := &Result{Summary: Fields{{"model", c.model}, {"inserted", len(added)}, {"overwritten", overwritten}}}
	result.Message = "Inserted " + counted(len(insertions), "word") + "."
	if overwritten > 0 {
		result.Message = fmt.Sprintf("Inserted %s and overwrote %d.", counted(len(added), "new word"), overwritten)
	}
	return result, nil
}

var getStatement = statement{
	verb: "GET", parse: parseKeys(get),
	help: help{
		summary:  "Show the vectors of words.",
		syntax:   "GET word, …",
		about:    "Keys are exact: `Apple` is not `apple`.",
		examples: []string{"GET king"},
		fields:   "Rows: `word`, `rank`, `vector`.",
	},
}

var deleteStatement = statement{
	verb: "DELETE", parse: parseKeys(remove),
	help: help{
		summary:  "Remove words from the model in use.",
		syntax:   "DELETE word, …",
		about:    "Keys are exact. If one is missing, none is removed. The other words keep their ranks.",
		examples: []string{"INSERT scratchword AS cat; DELETE scratchword"},
		fields:   "No rows. Summary: `model`, `deleted`.",
	},
}

// keys = word { "," word } | list
//
// The action that it returns runs use only if the model has every key.
func parseKeys(use func(c *call, v *view, keys []string) (*Result, error)) func(*syntax.Parser) action {
	return func(p *syntax.Parser) action {
		if (p.Peek().Is("FROM") || p.Peek().Is("WHERE")) && p.PeekSecond().Kind == syntax.Bare {
			p.FailAt(p.Peek().Span, "this statement takes just words with commas between them, and acts on the model in use")
		}
		var words []syntax.Word
		if p.Peek().Is("(") {
			words = p.List(syntax.WordSlot)
		} else {
			for more := true; more; more = p.Accept(",") {
				words = append(words, p.Word(syntax.WordSlot))
			}
		}
		return func(c *call) (*Result, error) {
			v, err := c.current()
			if err != nil {
				return nil, err
			}
			missing := slices.DeleteFunc(slices.Clone(words), func(w syntax.Word) bool { return v.vector(w.Text) != nil })
			if len(missing) > 0 {
				return nil, v.unknownWords(missing...)
			}
			return use(c, v, syntax.Texts(words))
		}
	}
}

func get(_ *call, v *view, keys []string) (*Result, error) {
	result := newResult("word", "rank", "vector")
	for _, key := range keys {
		entry, _ := v.Get(key)
		result.add(entry.Word, entry.Rank, entry.Vector)
	}
	return result, nil
}

func remove(c *call, _ *view, keys []string) (*Result, error) {
	slices.Sort(keys)
	keys = slices.Compact(keys)
	err := c.store.Model(c.model).Batch(c.ctx, func(b *store.Batch) error {
		for _, key := range keys {
			b.Delete(key)
		}
		return nil
	})
	if err != nil {
		return nil, c.explainSpare(err)
	}
	return &Result{
		Message: "Deleted " + counted(len(keys), "word") + ".",
		Summary: Fields{{"model", c.model}, {"deleted", len(keys)}},
	}, nil
}
