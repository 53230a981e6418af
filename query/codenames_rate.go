package query

import (
	"fmt"

	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve/codenames"
)

// rate returns a table of the clue, which is empty if there is nothing to judge by.
func (c *call) rate(b *board, by codenames.Side, word syntax.Word, n int) (*Result, error) {
	unrated := clueTable(nil, nil, true)
	unrated.Brief = &Result{}
	term, err := c.resolveClue(b.view, word)
	if err != nil {
		return nil, err
	}
	if term.Vector == nil {
		c.warn("%q is not in model %s, so it cannot be rated or guessed at", word.Text, c.model)
	}
	if term.Vector == nil || b.saved.Keyless {
		return unrated, nil
	}
	if err := c.checkLacking(b); err != nil {
		return nil, err
	}
	req, _ := b.Request(by)
	if countSide(req.Cards, codenames.Team) == 0 {
		return unrated, nil
	}
	clue, err := c.human().Rate(b.view.Space, req, term, n)
	if err != nil {
		return nil, err
	}
	if danger := dangerOf(b.view, req.Cards, by, clue); danger != "" {
		c.warn("%s is dangerous: %s", saidAs(word.Text, n), danger)
	} else if len(clue.Targets) > 0 && clue.Chance < longShot {
		c.warn("%s is a long shot", saidAs(word.Text, n))
	}
	return clueTable(req.Cards, []codenames.Clue{clue}, true), nil
}

// dangerOf names the worst card that a guesser may well prefer to a target. The cards'
// sides are as the team that gives the clue sees them, but it names them as the board does.
func dangerOf(v *view, cards []codenames.Card, by codenames.Side, clue codenames.Clue) string {
	if len(clue.Targets) == 0 || clue.Danger < 0 {
		return ""
	}
	weakest := clue.Targets[len(clue.Targets)-1]
	compare := func(card int, how string) string {
		side := cards[card].Side
		if by == codenames.Opponent {
			side = side.Other()
		}
		return fmt.Sprintf("%s (%s, %s) is %s %s (%s)", cards[card].Typed, side, hundredths(clue.Similarities[card]),
			how, cards[weakest].Typed, hundredths(clue.Weakest()))
	}
	// The assassin costs the game, so it counts even when it is somewhat farther.
	reach, assassin := clue.Weakest()-float32(v.Profile().Deviation), -1
	for i, card := range cards {
		if card.Side == codenames.Assassin && clue.Similarities[i] >= reach {
			reach, assassin = clue.Similarities[i], i
		}
	}
	switch {
	case assassin >= 0 && reach >= clue.Weakest():
		return compare(assassin, "nearer than")
	case clue.Similarities[clue.Danger] >= clue.Weakest():
		return compare(clue.Danger, "nearer than")
	case assassin >= 0:
		return compare(assassin, "nearly as near as")
	}
	return ""
}
