package prompt

import (
	"fmt"
	"os"
	"strings"

	goprompt "github.com/c-bata/go-prompt"
	"golang.org/x/term"

	"github.com/cluedb/cluedb/shell/internal/display"
)

// go-prompt loses its cursor on a control character, so its buffer holds each
// as the matching symbol of Unicode's Control Pictures, such as ␉ for a tab.
const controlPictures = 0x2400

func toBuffer(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r < ' ':
			return controlPictures + r
		case r == 0x7f:
			return '␡'
		}
		return r
	}, s)
}

func fromBuffer(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case controlPictures <= r && r < controlPictures+' ':
			return r - controlPictures
		case r == '␡':
			return 0x7f
		}
		return r
	}, s)
}

// A screen wraps go-prompt's writer, to draw on standard output or standard error,
// to turn colour off if asked, and to leave the window's title alone.
type screen struct {
	goprompt.ConsoleWriter
	file   *os.File
	colour bool
}

func newScreen(file *os.File, colour bool) *screen {
	writer := goprompt.NewStdoutWriter()
	if file == os.Stderr {
		writer = goprompt.NewStderrWriter()
	}
	return &screen{ConsoleWriter: writer, file: file, colour: colour}
}

// size returns the terminal's size, or 80 by 24 if it reports none.
func (s *screen) size() (columns, rows int) {
	const minColumns = 4 // that go-prompt draws in
	columns, rows, err := term.GetSize(int(s.file.Fd()))
	if err != nil || columns == 0 {
		return 80, 24
	}
	return max(columns, minColumns), rows
}

// send writes directly, bypassing go-prompt's buffer.
func (s *screen) send(text string) { fmt.Fprint(s.file, text) }

func (s *screen) WriteStr(text string) { s.WriteRawStr(visible(text)) }

// WriteRaw adds the carriage return that a terminal in raw mode does not.
func (s *screen) WriteRaw(data []byte) {
	s.WriteRawStr(strings.ReplaceAll(string(data), "\n", "\r\n"))
}

func (s *screen) ClearTitle() {}

// SetColor keeps bold type without colour, as it marks the chosen completion.
func (s *screen) SetColor(foreground, background goprompt.Color, bold bool) {
	switch {
	case s.colour:
		s.ConsoleWriter.SetColor(foreground, background, bold)
	case bold:
		s.WriteRawStr("\x1b[1m")
	default:
		s.WriteRawStr("\x1b[0m")
	}
}

// visible returns how text from the buffer is drawn, at the width that go-prompt expects.
func visible(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == controlPictures+'\t':
			return ' '
		case r == controlPictures+'\n':
			return '↵'
		case r != '\n' && display.Unsafe(r):
			return -1
		}
		return r
	}, text)
	return strings.ReplaceAll(text, "\n", "\r\n")
}
