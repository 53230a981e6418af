package codenamescmd

import (
	"fmt"
	"strings"

	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/solve/codenames"
)

// layOut makes a new board the game, and shows it.
func layOut(c *stmt.Call, b *board, verb string) (*stmt.Result, error) {
	if err := checkNewCards(c, b, b.words()...); err != nil {
		return nil, err
	}
	warnOfReplacing(c)
	return b.drawn(b.countCards()), codenamesGame.Save(c.Games, b.saved, verb)
}

func warnOfReplacing(c *stmt.Call) {
	if !c.Interactive {
		return
	}
	if old := peekAtBoard(c); old != nil && len(old.saved.Moves) > 0 && !old.over() {
		c.Warn("this replaces a game that was not over; UNDO brings that back")
	}
}

// countCards counts a new board's cards, so that a missing one is noticed.
func (b *board) countCards() string {
	text := prose.Count(len(b.Cards), "card")
	if b.saved.Keyless {
		text += ", with no key"
	} else {
		var counts []string
		for side := codenames.Team; side <= codenames.Assassin; side++ {
			counts = append(counts, fmt.Sprint(countSide(b.Cards, side), " ", side))
		}
		text += ": " + strings.Join(counts, ", ")
	}
	if b.saved.Seed != nil {
		text += fmt.Sprintf(" (seed %d)", *b.saved.Seed)
	}
	if b.saved.Colour != "" {
		text += ". Your team is " + b.saved.Colour
	}
	return text + "."
}

var dropBoardStatement = stmt.Statement{
	Verb: "DROP BOARD", Parse: stmt.Fixed(dropBoard),
	Help: stmt.Help{
		Summary:  "Put the game of Codenames away.",
		Syntax:   "DROP BOARD",
		Examples: []string{"DEAL", "DROP BOARD"},
		Fields:   "No rows. Summary: `dropped`, false if there was no board.",
	},
}

func dropBoard(c *stmt.Call) (*stmt.Result, error) {
	saved, err := codenamesGame.Load(c.Games)
	result := &stmt.Result{Message: "There is no board.", Summary: stmt.Named("dropped", saved != nil)}
	if saved == nil {
		return result, err
	}
	result.Message = "Put the board away."
	return result, codenamesGame.Save(c.Games, nil, "DROP BOARD")
}
