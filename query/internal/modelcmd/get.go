package modelcmd

import (
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
)

var getStatement = stmt.Statement{
	Verb: "GET", Parse: parseGet,
	Help: stmt.Help{
		Summary:  "Show the vectors and fields of words.",
		Syntax:   "GET word, …",
		About:    "Keys are exact: `Apple` is not `apple`.",
		Examples: []string{"GET king"},
		Fields:   "Rows: `word`, `rank`, `vector` and the model's fields.",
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
		if err != nil {
			return nil, err
		}
		result := stmt.NewResult("word", "rank", "vector")
		row := v.AddFieldColumns(result)
		// A statement can name a key a million times, and each row copies its vector.
		result.Stream = func(emit func([]any) error) error {
			for _, key := range keys {
				if err := c.Ctx.Err(); err != nil {
					return err
				}
				entry, _ := v.Get(key.Text)
				if err := emit(row(entry.Fields, entry.Word, entry.Rank, entry.Vector)); err != nil {
					return err
				}
			}
			return nil
		}
		return result, nil
	}
}

// acceptIf takes a phrase such as IF EXISTS. Its first word alone can be a key or a name.
func acceptIf(p *syntax.Parser, phrase string) bool {
	second := strings.Fields(phrase)[1]
	return p.Peek().Is("IF") && p.PeekSecond().Is(second) && p.AcceptOne(phrase) == 0
}
