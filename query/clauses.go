package query

import (
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/expr"
	"github.com/cluedb/cluedb/query/internal/suggest"
	"github.com/cluedb/cluedb/query/internal/syntax"
)

// This file holds the clauses that several statements share.

func flagClause(keywords string, set *bool) syntax.Clause {
	return syntax.Clause{Keywords: keywords, Parse: func() { *set = true }}
}

func countClause(p *syntax.Parser, keyword string, least int, count *int) syntax.Clause {
	return syntax.Clause{Keywords: keyword, Parse: func() { *count = p.Int(keyword, least, syntax.NoMost) }}
}

// maxSeed keeps a seed below the number that stands for any larger one.
const maxSeed = syntax.NoMost - 1

func seedClause(p *syntax.Parser, seed **int) syntax.Clause {
	return syntax.Clause{Keywords: "SEED", Parse: func() { *seed = new(p.Int("SEED", 0, maxSeed)) }}
}

func boundClause(p *syntax.Parser, keyword string, most float64, bound **float64) syntax.Clause {
	return syntax.Clause{Keywords: keyword, Parse: func() { *bound = new(p.Float(keyword, -most, most)) }}
}

func wordClause(p *syntax.Parser, keywords string, slot syntax.Slot, word *syntax.Word) syntax.Clause {
	return syntax.Clause{Keywords: keywords, Parse: func() {
		if *word = p.Word(slot); word.Text == "" {
			p.FailAt(word.Span, "expected %s, found empty quotes", slot)
		}
	}}
}

func listClause(p *syntax.Parser, keywords string, list *[]syntax.Word) syntax.Clause {
	return syntax.Clause{Keywords: keywords, Parse: func() { *list = parseWords(p) }}
}

func whereClause(p *syntax.Parser, condition **expr.Node) syntax.Clause {
	return syntax.Clause{Keywords: "WHERE", Parse: func() { *condition = expr.Parse(p) }}
}

// maxWords is the most words that a statement compares with one another.
const maxWords = 1000

// parseWords parses a list of words to look up. It is not nil, even if empty.
func parseWords(p *syntax.Parser) []syntax.Word {
	words := []syntax.Word{}
	p.Items(func() {
		if len(words) == maxWords {
			p.TooLarge("this list can hold at most %d words", maxWords)
		}
		words = append(words, p.Phrase(syntax.WordSlot))
	})
	return words
}

// optionalModel parses a model's name, if one is next.
func optionalModel(p *syntax.Parser) syntax.Word {
	if p.AtWord(syntax.ModelSlot) {
		return p.Word(syntax.ModelSlot)
	}
	return syntax.Word{}
}

// parseChoice parses one of some names, bare or quoted, in any case. Its error also
// lists the others: what the caller would have taken in their place.
func parseChoice(p *syntax.Parser, what string, names []string, others ...string) string {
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
