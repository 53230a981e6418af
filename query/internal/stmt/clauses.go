package stmt

import (
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/expr"
	"github.com/cluedb/cluedb/query/internal/suggest"
	"github.com/cluedb/cluedb/query/internal/syntax"
)

// FlagClause is keywords that stand alone.
func FlagClause(keywords string, set *bool) syntax.Clause {
	return syntax.Clause{Keywords: keywords, Parse: func() { *set = true }}
}

// CountClause is a keyword and a whole number.
func CountClause(p *syntax.Parser, keyword string, least int, count *int) syntax.Clause {
	return syntax.Clause{Keywords: keyword, Parse: func() { *count = p.Int(keyword, least, syntax.NoMost) }}
}

// MaxSeed is the largest seed. The parser reads any larger number as the one above it.
const MaxSeed = syntax.NoMost - 1

// SeedClause is SEED and a number.
func SeedClause(p *syntax.Parser, seed **int) syntax.Clause {
	return syntax.Clause{Keywords: "SEED", Parse: func() { *seed = new(p.Int("SEED", 0, MaxSeed)) }}
}

// BoundClause is a keyword and a number from -most to most.
func BoundClause(p *syntax.Parser, keyword string, most float64, bound **float64) syntax.Clause {
	return syntax.Clause{Keywords: keyword, Parse: func() { *bound = new(p.Float(keyword, -most, most)) }}
}

// WordClause is keywords and one word, which may not be empty.
func WordClause(p *syntax.Parser, keywords string, slot syntax.Slot, word *syntax.Word) syntax.Clause {
	return syntax.Clause{Keywords: keywords, Parse: func() {
		*word = p.Word(slot)
		if word.Text == "" {
			p.FailAt(word.Span, "expected %s, found empty quotes", slot)
		}
	}}
}

// ListClause is keywords and a list of words.
func ListClause(p *syntax.Parser, keywords string, list *[]syntax.Word) syntax.Clause {
	return syntax.Clause{Keywords: keywords, Parse: func() { *list = ParseWords(p) }}
}

// WhereClause is WHERE and a condition.
func WhereClause(p *syntax.Parser, condition **expr.Node) syntax.Clause {
	return syntax.Clause{Keywords: "WHERE", Parse: func() { *condition = expr.Parse(p) }}
}

// MaxWords is the most words that a statement compares with one another.
const MaxWords = 1000

// ParseWords parses a list of words to look up. It is not nil, even if empty.
func ParseWords(p *syntax.Parser) []syntax.Word {
	return ParseList(p, func() syntax.Word { return p.Phrase(syntax.WordSlot) })
}

// ParseList parses a list of at most MaxWords items. It is not nil, even if empty.
func ParseList[T any](p *syntax.Parser, parseItem func() T) []T {
	items := []T{}
	p.Items(func() {
		if len(items) == MaxWords {
			p.TooLarge("this list can hold at most %d words", MaxWords)
		}
		items = append(items, parseItem())
	})
	return items
}

// ParseChoice parses one of some names, bare or quoted, in any case. others describes what
// else the caller accepts, for the error.
func ParseChoice(p *syntax.Parser, what string, names []string, others ...string) string {
	token := p.Peek()
	switch i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, token.Text) }); {
	case i >= 0:
		p.Next()
		return names[i]
	case token.Kind != syntax.Bare && token.Kind != syntax.Quoted:
		p.RequireOne(names...)
	default:
		p.FailAt(token.Span, "%s is %s, not %.60q", what, syntax.Either(slices.Concat(names, others)), token.Text)
		p.Err().Suggestions = suggest.Among(token.Text, names)
	}
	return names[0]
}
