package prompt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
)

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

// awaitLine reads until a whole line is at hand, with all that was pasted along.
func (p *plain) awaitLine(ctx context.Context) error {
	for bytes.IndexByte(p.in.unread, '\n') < 0 {
		switch err := p.in.fill(ctx); {
		case errors.Is(err, io.EOF) && len(p.in.unread) > 0:
			p.in.unread = append(p.in.unread, '\n')
		case err != nil:
			return err
		default:
			p.in.fillWithPaste(ctx)
			p.in.unread = []byte(plainBreaks(string(p.in.unread)))
		}
	}
	return nil
}
