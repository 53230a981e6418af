package query

import (
	"regexp"
	"strings"

	"github.com/cluedb/cluedb/query/internal/syntax"
)

// codenamesPlay reads the moves of a game whose state is all in the saved board.
type codenamesPlay struct{}

func (codenamesPlay) prompt(c *call) string {
	b := c.peekAtBoard()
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

func (codenamesPlay) statement(c *call, line string) (string, bool) {
	b := c.peekAtBoard()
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
		return "GIVE " + quoteMove(spoken[1]) + " " + spoken[2], true
	case isVerb(first) && (b.role() == spymasterRole || b.place(first.Text) < 0):
		return "", false
	case b.role() == spymasterRole:
		return "GIVE " + quoteMove(move), true
	}
	var cards []string
	for card := range strings.SplitSeq(strings.TrimRight(move, ",;"), ",") {
		cards = append(cards, quoteMove(strings.TrimSpace(card)))
	}
	return "REVEAL " + strings.Join(cards, ", "), true
}

// quoteMove makes one word of what was typed, in quotes or not.
func quoteMove(typed string) string { return syntax.QuoteIfNeeded(syntax.Unquote(typed)) }

func (codenamesPlay) moves(c *call) (moves []Completion) {
	if b := c.peekAtBoard(); b != nil && b.role() == operativeRole {
		for i, card := range b.Cards {
			if !b.Revealed[i] {
				moves = append(moves, Completion{Text: card.Typed})
			}
		}
		moves = append(moves, Completion{"pass", "End your turn."})
	}
	for _, command := range codenamesCommands {
		moves = append(moves, Completion{"/" + command.name, command.about})
	}
	return moves
}
