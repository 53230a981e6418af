// Package prompt reads lines from a person: through go-prompt, with editing,
// completion and history, or plainly where the terminal allows no more.
package prompt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// ErrInterrupted is returned when Ctrl-C abandons a line.
var ErrInterrupted = errors.New("interrupted")

// A Reader reads lines. Between calls the terminal is as it was found.
type Reader interface {
	// ReadLine returns io.EOF at the end of input, and the context's cause if that
	// ends first.
	ReadLine(context.Context, Request) (Line, error)
}

// A Request says how to ask for a line.
type Request struct {
	Prompt string
	// History holds the entries that the arrow keys recall, oldest first.
	History []string
	// Complete, unless nil, offers replacements for before[start:], where before
	// is the line up to the cursor.
	Complete func(before string) (start int, choices []Choice)
}

// A Choice is a completion.
type Choice struct{ Text, Description string }

// A Line is what was entered.
type Line struct {
	// Text has no final line break. An entry recalled from history may have inner ones.
	Text string
	// More is whether the line was pasted along with the next one.
	More bool
}

// New returns a Reader that edits lines typed on the terminal in, and draws on
// the terminal out. Where go-prompt cannot run, it returns a plain one.
func New(in, out *os.File, colour bool) Reader {
	if !canEdit() {
		return NewPlain(in, out)
	}
	return newEditor(in, out, colour)
}

// NewPlain returns a Reader that leaves editing to the terminal, if r is one,
// and writes its prompts to w.
func NewPlain(r io.Reader, w io.Writer) Reader { return &plain{in: input{r: r}, out: w} }

type plain struct {
	in  input
	out io.Writer
}

func (p *plain) ReadLine(ctx context.Context, req Request) (Line, error) {
	if len(p.in.unread) == 0 {
		fmt.Fprint(p.out, req.Prompt)
	}
	if err := p.awaitLine(ctx); err != nil {
		p.in.unread = nil
		fmt.Fprintln(p.out)
		return Line{}, err
	}
	text := p.in.take(bytes.IndexByte(p.in.unread, '\n') + 1)
	return Line{Text: strings.TrimSuffix(text, "\n"), More: len(p.in.unread) > 0}, nil
}

// awaitLine reads until a whole line is buffered, along with the rest of any paste.
func (p *plain) awaitLine(ctx context.Context) error {
	for bytes.IndexByte(p.in.unread, '\n') < 0 {
		err := p.in.fill(ctx)
		switch {
		case errors.Is(err, io.EOF) && len(p.in.unread) > 0:
			p.in.unread = append(p.in.unread, '\n')
		case err != nil:
			return err
		default:
			p.in.fillWithPaste(ctx)
			p.in.unread = []byte(normaliseNewlines(string(p.in.unread)))
		}
	}
	return nil
}
