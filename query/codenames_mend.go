package query

import (
	"fmt"

	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
)

var moveStatement = statement{
	verb: "MOVE", parse: parseMove,
	help: help{
		summary:  "Correct a card's side.",
		syntax:   "MOVE card TO TEAM|OPPONENT|NEUTRAL|ASSASSIN|RED|BLUE",
		about:    "It also mends a covered card, and so can reopen a game that a mistake ended.",
		examples: []string{"BOARD FROM 'board.txt' AS RED", "MOVE bear TO NEUTRAL"},
		fields:   boardFields + ".",
	},
}

// move = card "TO" side
func parseMove(p *syntax.Parser) action {
	word := parseCard(p, syntax.CardSlot, "TO")
	p.Require("TO")
	to := parseSide(p, boardSideKeywords)
	return func(c *call) (*Result, error) {
		b, place, err := c.cardToMend(word)
		if err != nil {
			return nil, err
		}
		side, err := b.saved.side(to)
		if err != nil {
			return nil, err
		}
		card := &b.saved.Cards[place]
		switch card.Side {
		case "":
			return nil, invalidAt(word.Span, "this board has no key; REVEAL %s AS %s covers the card", syntax.QuoteIfNeeded(card.Word), p.Source(to.Span))
		case side.String():
			return b.told(fmt.Sprintf("%s is %s already.", card.Word, whose(side))), nil
		}
		if card.Side, b.saved.Seed = side.String(), nil; b.saved.lacksTeam() {
			return nil, errNoTeam()
		}
		return replayBoard(b.saved, b.view).told(fmt.Sprintf("%s is now %s.", card.Word, whose(side))),
			codenamesGame.save(c, b.saved, "MOVE "+card.Word)
	}
}

func (c *call) cardToMend(word syntax.Word) (b *board, place int, err error) {
	v, err := c.current()
	if err != nil {
		return nil, 0, err
	}
	if b, err = c.board(v); err != nil {
		return nil, 0, err
	}
	if b.role() != "" {
		return nil, 0, invalid("the cards cannot be changed in a game against the computer")
	}
	places, err := b.find(word)
	if err != nil {
		return nil, 0, err
	}
	return b, places[0], nil
}

var renameStatement = statement{
	verb: "RENAME", parse: parseRename,
	help: help{
		summary:  "Correct a card's spelling.",
		syntax:   "RENAME card TO word",
		about:    "For a card that the model lacks, rename it to a word that means the same.",
		examples: []string{"BOARD TEAM (drama, stell) OPPONENT (bear)", "RENAME stell TO steel"},
		fields:   boardFields + ".",
	},
}

// rename = card "TO" card
func parseRename(p *syntax.Parser) action {
	word := parseCard(p, syntax.CardSlot, "TO")
	p.Require("TO")
	to := parseCard(p, syntax.WordSlot, "")
	return func(c *call) (*Result, error) {
		b, place, err := c.cardToMend(word)
		if err != nil {
			return nil, err
		}
		if err := checkCardName(to); err != nil {
			return nil, err
		}
		for i, card := range b.Cards {
			if i != place && solve.Fold(card.Typed) == solve.Fold(to.Text) {
				return nil, invalidAt(to.Span, "%q is on the board already", card.Typed)
			}
		}
		old := b.Cards[place].Typed
		b.saved.Cards[place].Word, b.saved.Seed = to.Text, nil
		b = replayBoard(b.saved, b.view)
		if err := c.admit(b, to.Text); err != nil {
			return nil, blame(to.Span, err)
		}
		return b.told(fmt.Sprintf("%s is now %s.", old, to.Text)), codenamesGame.save(c, b.saved, "RENAME "+old)
	}
}
