package query

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
)

const leavePlay = "/quit"

// Commands such as /undo keep working after the game has ended. Most are a statement
// behind a slash, and afterPlay holds the others.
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
	asking := s.play.Prompt(s.newCall(ctx))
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
	if statement, ok := s.play.Statement(s.newCall(ctx), move, lang.isVerb); ok {
		return statement
	}
	return strings.TrimPrefix(move, "/")
}

func (s *Session) completeMove(ctx context.Context, before string) (start int, completions []Completion) {
	// A move can be a list, of which the last item is being typed.
	if comma := strings.LastIndexByte(before, ','); comma >= 0 && before[0] != '/' {
		start = len(before) - len(strings.TrimLeft(before[comma+1:], " "))
	}
	c := &stmt.Completer{Typed: before[start:]}
	leave := Completion{Text: leavePlay, Description: "Leave the game for later."}
	for _, move := range append(s.play.Moves(s.newCall(ctx)), leave) {
		if c.Matches(move.Text) {
			c.Offer(move.Text, move.Description)
		}
	}
	if statement, ok := strings.CutPrefix(before, "/"); ok && len(c.Found) == 0 {
		start, completions = s.completeStatement(ctx, statement)
		return start + 1, completions
	}
	return start, c.Found
}
