package stmt

import (
	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/host"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/query/internal/textfile"
)

// An Input is a file that a statement names, or standard input.
type Input = host.Input

// ParseInput parses
//
//	input = "STDIN" | file
func ParseInput(p *syntax.Parser) Input {
	span := p.Peek().Span
	if p.Accept("STDIN") {
		return Input{Word: syntax.Word{Text: "standard input", Span: span}, Stdin: true}
	}
	return Input{Word: p.Word(syntax.FileSlot)}
}

// ReadText reads the whole of a small text file.
func (c *Call) ReadText(in Input) (string, error) {
	r, err := c.Host.Open(in)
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
