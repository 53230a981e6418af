package modelcmd

import (
	"fmt"
	"slices"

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
		Syntax:  "INSERT word [0.1, 0.2, …] | word AS sum, …",
		About: "A vector is stored as it is written; `AS` stores a sum of unit vectors (`HELP SUMS`). A new word " +
			"takes the next rank and an old one keeps its own. All the words are written or none, and they are on " +
			"disk when the statement returns.",
		Examples: []string{
			"INSERT royalty AS (king + queen)",
			"CREATE MODEL rgb DIMENSIONS 3; INSERT red [1, 0, 0], 'sky blue' [0.5, 0.8, 0.9]",
		},
		Fields: "No rows. Summary: `model`, `inserted` (new words), `overwritten`.",
	},
}

type insertion struct {
	word   syntax.Word
	vector []float32 // or else the sum
	sum    syntax.Sum
}

// insert = word (literal | "AS" sum) { "," … }
func parseInsert(p *syntax.Parser) stmt.Action {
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
	return stmt.Writing(func(c *stmt.Call, st *store.Store) (*stmt.Result, error) { return insert(c, st, insertions) })
}

func insert(c *stmt.Call, st *store.Store, insertions []insertion) (*stmt.Result, error) {
	v, err := c.Current()
	if err != nil {
		return nil, err
	}
	added := map[string]bool{}
	err = st.Model(c.Model()).Batch(c.Ctx, func(b *store.Batch) error {
		for _, in := range insertions {
			if in.vector == nil {
				t, err := c.Sum(v, in.sum)
				if err != nil {
					return err
				}
				in.vector = t.Vector
			}
			if err := v.CheckWidth(in.vector, in.sum.Span); err != nil {
				return err
			}
			if solve.Length(in.vector) == 0 {
				c.Warn("%.60q has a zero vector, so no search will find it", in.word.Text)
			}
			if v.Vector(in.word.Text) == nil {
				added[in.word.Text] = true
			}
			b.Put(in.word.Text, in.vector)
		}
		return nil
	})
	if err != nil {
		return nil, c.ExplainSpare(err)
	}
	overwritten := len(insertions) - len(added)
	result := &stmt.Result{Summary: stmt.Named("model", c.Model(), "inserted", len(added), "overwritten", overwritten)}
	result.Message = "Inserted " + prose.Count(len(insertions), "word") + "."
	if overwritten > 0 {
		result.Message = fmt.Sprintf("Inserted %s and overwrote %d.", prose.Count(len(added), "new word"), overwritten)
	}
	return result, nil
}

var getStatement = stmt.Statement{
	Verb: "GET", Parse: parseGet,
	Help: stmt.Help{
		Summary:  "Show the vectors of words.",
		Syntax:   "GET word, …",
		About:    "Keys are exact: `Apple` is not `apple`.",
		Examples: []string{"GET king"},
		Fields:   "Rows: `word`, `rank`, `vector`.",
	},
}

var deleteStatement = stmt.Statement{
	Verb: "DELETE", Parse: parseDelete,
	Help: stmt.Help{
		Summary:  "Remove words from the model in use.",
		Syntax:   "DELETE word, …",
		About:    "Keys are exact. If one is missing, none is removed. The other words keep their ranks.",
		Examples: []string{"INSERT scratchword AS cat; DELETE scratchword"},
		Fields:   "No rows. Summary: `model`, `deleted`.",
	},
}

// keys = word { "," word } | list
func parseKeys(p *syntax.Parser) (words []syntax.Word) {
	if (p.Peek().Is("FROM") || p.Peek().Is("WHERE")) && p.PeekSecond().Kind == syntax.Bare {
		p.FailAt(p.Peek().Span,
			"this statement takes just words with commas between them, and acts on the model in use")
	}
	if p.Peek().Is("(") {
		return p.List(syntax.WordSlot)
	}
	for more := true; more; more = p.Accept(",") {
		words = append(words, p.Word(syntax.WordSlot))
	}
	return words
}

// modelWith returns the model in use, if it has every one of the keys.
func modelWith(c *stmt.Call, keys []syntax.Word) (*stmt.View, error) {
	v, err := c.Current()
	if err != nil {
		return nil, err
	}
	missing := slices.DeleteFunc(slices.Clone(keys), func(w syntax.Word) bool { return v.Vector(w.Text) != nil })
	if len(missing) > 0 {
		return nil, v.UnknownWords(missing...)
	}
	return v, nil
}

// get = keys
func parseGet(p *syntax.Parser) stmt.Action {
	keys := parseKeys(p)
	return func(c *stmt.Call) (*stmt.Result, error) {
		v, err := modelWith(c, keys)
		result := stmt.NewResult("word", "rank", "vector")
		// A statement can name a key a million times, and each row copies its vector.
		result.Stream = func(emit func([]any) error) error {
			for _, key := range keys {
				if err := c.Ctx.Err(); err != nil {
					return err
				}
				entry, _ := v.Get(key.Text)
				if err := emit([]any{entry.Word, entry.Rank, entry.Vector}); err != nil {
					return err
				}
			}
			return nil
		}
		return result, err
	}
}

// delete = keys
func parseDelete(p *syntax.Parser) stmt.Action {
	words := parseKeys(p)
	return stmt.Writing(func(c *stmt.Call, st *store.Store) (*stmt.Result, error) { return remove(c, st, words) })
}

func remove(c *stmt.Call, st *store.Store, words []syntax.Word) (*stmt.Result, error) {
	if _, err := modelWith(c, words); err != nil {
		return nil, err
	}
	keys := slices.Compact(slices.Sorted(slices.Values(syntax.Texts(words))))
	err := st.Model(c.Model()).Batch(c.Ctx, func(b *store.Batch) error {
		for _, key := range keys {
			b.Delete(key)
		}
		return nil
	})
	if err != nil {
		return nil, c.ExplainSpare(err)
	}
	return &stmt.Result{
		Message: "Deleted " + prose.Count(len(keys), "word") + ".",
		Summary: stmt.Named("model", c.Model(), "deleted", len(keys)),
	}, nil
}
