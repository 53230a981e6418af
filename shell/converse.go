package shell

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/cluedb/cluedb/query"
	"github.com/cluedb/cluedb/shell/internal/display"
	"github.com/cluedb/cluedb/shell/internal/prompt"
)

const banner = `cluedb %s. Tab completes, Ctrl-D leaves. Try:
  CLUE FOR (drama, musical) AVOID (afternoon)
  NEAR king - man + woman
  HELP
`

// converse runs the prompt until the person leaves.
func (s *shell) converse() error {
	lines, screen := newLineReader()
	fmt.Fprintf(screen, banner, s.opts.Version)
	s.recallGame(screen)
	history, err := prompt.LoadHistory(s.historyPath())
	s.warnOfHistory(err)
	for s.signals.ctx.Err() == nil {
		entry, err := s.readEntry(lines, history.Entries())
		switch {
		case errors.Is(err, prompt.ErrInterrupted):
			continue
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		s.warnOfHistory(history.Add(entry))
		if err := s.runEntry(entry); err != nil && !errors.Is(err, errReported) {
			return err
		}
	}
	return nil
}

// recallGame tells of a board that was left unfinished.
func (s *shell) recallGame(screen io.Writer) {
	switch board, err := s.session.Exec(s.signals.ctx, "SHOW BOARD"); {
	case err != nil, board.Summary.Get("winner") != nil, s.session.Playing(s.signals.ctx) != "":
	case board.Summary.Get("role") != nil:
		fmt.Fprintln(screen, "Your game of Codenames is kept. PLAY CODENAMES goes on with it.")
	default:
		fmt.Fprintln(screen, "Your game of Codenames is kept. SHOW BOARD draws it.")
	}
}

// readEntry reads lines up to the end of a statement, or of a paste.
func (s *shell) readEntry(lines prompt.Reader, history []string) (string, error) {
	ctx, done := s.signals.interruptible()
	defer done()

	var entry strings.Builder
	request := prompt.Request{Prompt: display.Shorten(display.Escape(s.session.Model()), 24) + "> ", History: history}
	request.Complete = func(before string) (int, []prompt.Choice) {
		start, completions := s.session.Complete(ctx, entry.String()+before)
		return start - entry.Len(), choicesOf(completions)
	}
	if asking := s.session.Playing(ctx); asking != "" {
		// In a game that PLAY began, each line is a move.
		request.Prompt = display.Escape(asking) + "> "
		line, err := lines.ReadLine(ctx, request)
		return line.Text, err
	}
	continuation := fmt.Sprintf("%*s", display.Width(request.Prompt), "...> ")
	for awaited := false; ; {
		line, err := lines.ReadLine(ctx, request)
		if err != nil {
			return "", err
		}
		// What is pasted for a waiting PASTE is all its data, though a page has blank lines.
		if awaited && line.More && strings.TrimSpace(line.Text) == "" {
			continue
		}
		awaited = awaited || !line.More
		entry.WriteString(line.Text + "\n")
		if !line.More && !query.Incomplete(entry.String()) {
			return strings.TrimSuffix(entry.String(), "\n"), nil
		}
		request.Prompt = continuation
	}
}

func choicesOf(completions []query.Completion) []prompt.Choice {
	choices := make([]prompt.Choice, len(completions))
	for i, completion := range completions {
		choices[i] = prompt.Choice(completion)
	}
	return choices
}

func (s *shell) runEntry(entry string) error {
	ctx, done := s.signals.interruptible()
	defer done()
	err := s.runStatements(ctx, strings.NewReader(s.session.Move(ctx, entry)+"\n"), "")
	s.failed = false // the person has seen it, so it is no concern of the exit code
	return err
}

func (s *shell) historyPath() string {
	if s.opts.Session.DataDir == "" {
		return ""
	}
	return filepath.Join(s.opts.Session.DataDir, "history")
}

func (s *shell) warnOfHistory(err error) {
	if err != nil {
		newPrinter(s.session.Format()).Warn("the history will not be kept: " + err.Error())
	}
}

// newLineReader reads from the terminal, and draws on whichever output is still
// that terminal.
func newLineReader() (prompt.Reader, io.Writer) {
	for _, screen := range []*os.File{os.Stdout, os.Stderr} {
		switch device := deviceOf(screen); {
		case device.Dumb:
			return prompt.NewPlain(os.Stdin, screen), screen
		case device.Width > 0:
			return prompt.New(os.Stdin, screen, device.Colour), screen
		}
	}
	return prompt.NewPlain(os.Stdin, io.Discard), io.Discard
}
