package codenamescmd

import (
	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
)

// cards looks up a list of cards for each side, and makes sure that no card is on
// two. keywords names the lists, for messages. An unknown card is left out with a
// warning and returned as lacking, unless it is a target or an assassin.
func lookUpCards(c *stmt.Call, v *stmt.View, lists [][]syntax.Word, keywords []string) (cards []codenames.Card, lacking []syntax.Word, err error) {
	type identity struct{ spelling, key string }
	var needed []syntax.Word
	sides := map[identity]codenames.Side{}
	for i, list := range lists {
		side := codenames.Side(i)
		for _, word := range list {
			term, known := v.Recognize(word.Text)
			id := identity{spelling: solve.Fold(word.Text)}
			if known {
				id.key = term.Keys[0]
				if err := c.Accept(word, term); err != nil {
					return nil, nil, err
				}
			}
			first, seen := sides[id]
			sides[id] = side
			switch {
			case seen && first != side:
				return nil, nil, errs.InvalidAt(word.Span, "%.60q is in both %s and %s; a card has one side", word.Text, keywords[first], keywords[side])
			case seen:
				c.Warn("%q is listed twice, and counts once", word.Text)
			case known:
				cards = append(cards, codenames.Card{Term: term, Side: side})
			case side == codenames.Team, side == codenames.Assassin:
				needed = append(needed, word)
			default:
				lacking = append(lacking, word)
			}
		}
	}
	if len(needed) > 0 {
		return nil, nil, v.UnknownWords(append(needed, lacking...)...)
	}
	if len(lacking) > 0 {
		c.Warn("%s; such a card is left out", withSuggestions(v.UnknownWords(lacking...), len(lacking)))
	}
	return cards, lacking, nil
}

func termsOf(cards []codenames.Card) []solve.Term {
	terms := make([]solve.Term, len(cards))
	for i, card := range cards {
		terms[i] = card.Term
	}
	return terms
}

func countSide(cards []codenames.Card, side codenames.Side) (n int) {
	for _, card := range cards {
		if card.Side == side {
			n++
		}
	}
	return n
}
