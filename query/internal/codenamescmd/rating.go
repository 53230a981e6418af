package codenamescmd

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
)

// rate returns a table of the clue, which is empty if there is nothing to judge by.
func rateOnBoard(c *stmt.Call, b *board, by codenames.Side, word syntax.Word, n int) (*stmt.Result, error) {
	unrated := clueTable(nil, nil, true)
	unrated.Brief = &stmt.Result{}
	term, err := resolveClue(c, b.view, word)
	if err != nil {
		return nil, err
	}
	if term.Vector == nil {
		c.Warn("%q is not in model %s, so it cannot be rated or guessed at", word.Text, c.Model())
	}
	if term.Vector == nil || b.saved.Keyless {
		return unrated, nil
	}
	if err := checkLacking(c, b); err != nil {
		return nil, err
	}
	req, _ := b.Request(by)
	if countSide(req.Cards, codenames.Team) == 0 {
		return unrated, nil
	}
	return rateClue(c, b.view, req, term, n, by)
}

// rateClue returns a table of a person's clue, and warns if it is a bad one. The request's
// sides are as the team that gives it sees them.
func rateClue(c *stmt.Call, v *stmt.View, req codenames.Request, word solve.Term, n int, by codenames.Side) (*stmt.Result, error) {
	clue, err := newHuman(c).Rate(v.Space, req, word, n)
	if err != nil {
		return nil, err
	}
	if danger := dangerOf(req.Cards, by, clue); danger != "" {
		c.Warn("%s is dangerous: %s", saidAs(word.Typed, n), danger)
	} else if len(clue.Targets) > 0 && isLongShot(clue) {
		c.Warn("%s is a long shot", saidAs(word.Typed, n))
	}
	return clueTable(req.Cards, []codenames.Clue{clue}, true), nil
}

// dangerOf names the worst card that a guesser may well prefer to a target, with its side
// as the board has it.
func dangerOf(cards []codenames.Card, by codenames.Side, clue codenames.Clue) string {
	miss, odds := likeliestMiss(cards, clue), clue.Probabilities
	if len(clue.Targets) == 0 || miss < 0 {
		return ""
	}
	weakest := slices.MinFunc(clue.Targets, func(a, b int) int { return cmp.Compare(odds[a], odds[b]) })
	compare := func(card int, how string) string {
		side := cards[card].Side
		if by == codenames.Opponent {
			side = side.Other()
		}
		return fmt.Sprintf("%s (%s) is %s %s", cards[card].Typed, side, how, cards[weakest].Typed)
	}
	assassin := likeliestCard(clue, func(card int) bool { return cards[card].Side == codenames.Assassin })
	switch {
	case assassin >= 0 && odds[assassin] >= odds[weakest]:
		return compare(assassin, "a likelier pick than")
	case odds[miss] >= odds[weakest]:
		return compare(miss, "a likelier pick than")
	case assassin >= 0 && odds[assassin] >= odds[weakest]/3: // It costs the game, so it counts from further off.
		return compare(assassin, "nearly as likely a pick as")
	}
	return ""
}
