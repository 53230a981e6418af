package stmt

import (
	"io"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/query/internal/textfile"
)

// An Input is a file that a statement names, or standard input.
type Input struct {
	syntax.Word
	Stdin bool
}

// ParseInput parses
//
//	input = "STDIN" | file
func ParseInput(p *syntax.Parser) Input {
	span := p.Peek().Span
	if p.Accept("STDIN") {
		return Input{syntax.Word{Text: "standard input", Span: span}, true}
	}
	return Input{Word: p.Word(syntax.FileSlot)}
}

// Open opens an input for reading.
func (c *Call) Open(in Input) (io.ReadCloser, error) {
	switch {
	case !in.Stdin:
		return c.Host.Open(in.Word)
	case c.Host.Stdin == nil:
		return nil, errs.InvalidAt(in.Span,
			"standard input is taken by the statements; pipe the data in and give the statements with -c")
	}
	return io.NopCloser(c.Host.Stdin), nil
}

// ReadText reads the whole of a small text file.
func (c *Call) ReadText(in Input) (string, error) {
	r, err := c.Open(in)
	if err != nil {
		return "", err
	}
	defer r.Close()
	text, err := textfile.Read(r)
	if err != nil {
		return "", errs.InFile(in.Word, err)
	}
	return text, nil
}
