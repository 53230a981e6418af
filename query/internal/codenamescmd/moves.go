package codenamescmd

import (
	"regexp"
	"strings"

	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
)

// codenamesPlay reads the moves of a game whose state is all in the saved board.
type codenamesPlay struct{}

func (codenamesPlay) Prompt(c *stmt.Call) string {
	b := peekAtBoard(c)
	if b == nil || b.role() == "" || b.over() {
		return ""
	}
	if current, ok := b.Current(); ok {
		return progressOf(current)
	}
	return "your clue"
}

var codenamesCommands = []struct{ name, statement, about string }{
	{"board", "SHOW BOARD", "Draw the board."},
	{"hint", "GUESS", "See what the computer would do."},
	{"pass", "PASS", "End your turn."},
	{"undo", "UNDO", "Take back your last move."},
	{"help", "HELP PLAY CODENAMES", "How to play."},
}

var spokenClue = regexp.MustCompile(`(?i)^(.*?)[\s,:]+(-?\d+|unlimited)\s*;?$`)

func (codenamesPlay) Statement(c *stmt.Call, line string, isVerb func(syntax.Token) bool) (string, bool) {
	b := peekAtBoard(c)
	if b == nil {
		return "", false
	}
	move, slashed := strings.CutPrefix(line, "/")
	// A card comes first, as it may be called "pass" or "check".
	if place := b.place(strings.TrimSuffix(move, ";")); !slashed && b.role() == operativeRole && place >= 0 && !b.Revealed[place] {
		return "REVEAL " + syntax.QuoteIfNeeded(b.Cards[place].Typed), true
	}
	for _, command := range codenamesCommands {
		if !strings.EqualFold(move, command.name) {
			continue
		}
		if command.name == "hint" && b.role() == spymasterRole {
			return "CLUE", true
		}
		return command.statement, true
	}
	spoken := spokenClue.FindStringSubmatch(move)
	switch first := syntax.Scan(move, 0); {
	case slashed, first.Kind == syntax.End:
		return "", false
	case b.role() == spymasterRole && spoken != nil && (!isVerb(first) || spoken[1] == first.Text):
		return "GIVE " + stmt.QuoteMove(spoken[1]) + " " + spoken[2], true
	case isVerb(first) && (b.role() == spymasterRole || b.place(first.Text) < 0):
		return "", false
	case b.role() == spymasterRole:
		return "GIVE " + stmt.QuoteMove(move), true
	}
	var cards []string
	for card := range strings.SplitSeq(strings.TrimRight(move, ",;"), ",") {
		cards = append(cards, stmt.QuoteMove(strings.TrimSpace(card)))
	}
	return "REVEAL " + strings.Join(cards, ", "), true
}

func (codenamesPlay) Moves(c *stmt.Call) (moves []stmt.Completion) {
	if b := peekAtBoard(c); b != nil && b.role() == operativeRole {
		for i, card := range b.Cards {
			if !b.Revealed[i] {
				moves = append(moves, stmt.Completion{Text: card.Typed})
			}
		}
		moves = append(moves, stmt.Completion{Text: "pass", Description: "End your turn."})
	}
	for _, command := range codenamesCommands {
		moves = append(moves, stmt.Completion{Text: "/" + command.name, Description: command.about})
	}
	return moves
}
