package codenamescmd

import (
	"fmt"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
)

var moveStatement = stmt.Statement{
	Verb: "MOVE", Parse: parseMove,
	Help: stmt.Help{
		Summary:  "Correct a card's side.",
		Syntax:   "MOVE card TO TEAM|OPPONENT|NEUTRAL|ASSASSIN|RED|BLUE",
		About:    "It also corrects a covered card, and so can reopen a game that a mistake ended.",
		Examples: []string{"BOARD FROM 'board.txt' AS RED", "MOVE bear TO NEUTRAL"},
		Fields:   boardFields + ".",
	},
}

// move = card "TO" side
func parseMove(p *syntax.Parser) stmt.Action {
	word := parseCard(p, syntax.CardSlot, "TO")
	p.Require("TO")
	to := parseSide(p, boardSideKeywords)
	return func(c *stmt.Call) (*stmt.Result, error) {
		b, index, err := cardToEdit(c, word)
		if err != nil {
			return nil, err
		}
		side, err := b.saved.side(to)
		if err != nil {
			return nil, err
		}
		card := &b.saved.Cards[index]
		switch card.Side {
		case "":
			return nil, errs.InvalidAt(word.Span, "this board has no key; REVEAL %s AS %s covers the card",
				syntax.QuoteIfNeeded(card.Word), p.Source(to.Span))
		case side.String():
			return b.told(fmt.Sprintf("%s is %s already.", card.Word, whose(side))), nil
		}
		card.Side, b.saved.Seed = side.String(), nil
		if b.saved.lacksTeam() {
			return nil, errNoTeam()
		}
		return replayBoard(b.saved, b.view).told(fmt.Sprintf("%s is now %s.", card.Word, whose(side))),
			codenamesGame.Save(c.Games, b.saved, "MOVE "+card.Word)
	}
}

func cardToEdit(c *stmt.Call, word syntax.Word) (b *board, index int, err error) {
	v, err := c.Current()
	if err != nil {
		return nil, 0, err
	}
	if b, err = loadBoard(c, v); err != nil {
		return nil, 0, err
	}
	if b.role() != "" {
		return nil, 0, errs.Invalid("the cards cannot be changed in a game against the computer")
	}
	indexes, err := b.find(word)
	if err != nil {
		return nil, 0, err
	}
	return b, indexes[0], nil
}

var renameStatement = stmt.Statement{
	Verb: "RENAME", Parse: parseRename,
	Help: stmt.Help{
		Summary:  "Correct a card's spelling.",
		Syntax:   "RENAME card TO word",
		About:    "For a card that the model lacks, rename it to a word that means the same.",
		Examples: []string{"BOARD TEAM (drama, stell) OPPONENT (bear)", "RENAME stell TO steel"},
		Fields:   boardFields + ".",
	},
}

// rename = card "TO" card
func parseRename(p *syntax.Parser) stmt.Action {
	word := parseCard(p, syntax.CardSlot, "TO")
	p.Require("TO")
	to := parseCard(p, syntax.WordSlot, "")
	return func(c *stmt.Call) (*stmt.Result, error) {
		b, index, err := cardToEdit(c, word)
		if err != nil {
			return nil, err
		}
		if err := checkCardName(to); err != nil {
			return nil, err
		}
		for i, card := range b.Cards {
			if i != index && solve.Fold(card.Typed) == solve.Fold(to.Text) {
				return nil, errs.InvalidAt(to.Span, "%q is on the board already", card.Typed)
			}
		}
		old := b.Cards[index].Typed
		b.saved.Cards[index].Word, b.saved.Seed = to.Text, nil
		b = replayBoard(b.saved, b.view)
		if err := checkNewCards(c, b, to.Text); err != nil {
			return nil, errs.Blame(to.Span, err)
		}
		return b.told(fmt.Sprintf("%s is now %s.", old, to.Text)), codenamesGame.Save(c.Games, b.saved, "RENAME "+old)
	}
}
