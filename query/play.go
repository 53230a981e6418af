package query

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/cluedb/cluedb/query/internal/syntax"
)

// A play is a game that PLAY began, in which a person types moves rather than
// statements. Each move stands for a statement, so a script can play as well.
type play interface {
	// prompt says what is asked of the person, or nothing once the game is over.
	prompt(c *call) string
	// statement returns what a line stands for, or false if it is no move. A
	// line that starts with "/" is a move only if it is one of the game's commands.
	statement(c *call, line string) (string, bool)
	// moves returns whole lines for Tab to offer.
	moves(c *call) []Completion
}

const leavePlay = "/quit"

// A player goes on typing commands when the game has ended: the move to undo is often
// the last. afterPlay holds those that are no statement as they stand.
var (
	slashCommand = regexp.MustCompile(`^/\pL`)
	afterPlay    = map[string]string{"/board": "SHOW BOARD", "/guesses": "SHOW GUESSES"}
)

// Playing returns what to ask of a person in a game that PLAY began, or nothing
// if none goes on.
func (s *Session) Playing(ctx context.Context) string {
	if s.play == nil {
		return ""
	}
	asking := s.play.prompt(&call{Session: s, ctx: ctx})
	if asking == "" {
		s.play = nil
	}
	return asking
}

// Move returns the statements that a typed line stands for. While
// [Session.Playing], "/quit" leaves the game for later, and any statement may follow
// a "/". At other times a line stands for itself, without such a "/".
func (s *Session) Move(ctx context.Context, line string) string {
	move := strings.TrimFunc(line, syntax.IsSpace)
	if s.play == nil && slashCommand.MatchString(move) {
		return cmp.Or(afterPlay[strings.ToLower(move)], move[1:])
	}
	if s.play == nil || move == "" {
		return line
	}
	if strings.EqualFold(move, leavePlay) {
		s.play = nil
		return ""
	}
	if statement, ok := s.play.statement(&call{Session: s, ctx: ctx}, move); ok {
		return statement
	}
	return strings.TrimPrefix(move, "/")
}

func (s *Session) completeMove(ctx context.Context, before string) (start int, completions []Completion) {
	// A move can be a list, of which the last item is being typed.
	if comma := strings.LastIndexByte(before, ','); comma >= 0 && before[0] != '/' {
		start = len(before) - len(strings.TrimLeft(before[comma+1:], " "))
	}
	c := &completer{call: &call{Session: s, ctx: ctx}, typed: before[start:]}
	for _, move := range append(s.play.moves(c.call), Completion{leavePlay, "Leave the game for later."}) {
		if c.matches(move.Text) {
			c.offer(move.Text, move.Description)
		}
	}
	if statement, ok := strings.CutPrefix(before, "/"); ok && len(c.found) == 0 {
		start, completions = s.completeStatement(ctx, statement)
		return start + 1, completions
	}
	return start, c.found
}
