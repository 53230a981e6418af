package syntax

import (
	"fmt"
	"strings"

	"github.com/cluedb/cluedb/query/internal/suggest"
)

// An Error is a fault at a place in the text.
type Error struct {
	Span
	Message     string
	Suggestions []string
	// Incomplete means that the text stopped short: more of it might make it valid.
	Incomplete bool
	// Limit means that the text is well formed, but too large.
	Limit bool
}

func (e *Error) Error() string { return e.Message }

// FailAt records an error, unless there is one already.
func (p *Parser) FailAt(span Span, format string, args ...any) {
	p.fail(&Error{Span: span, Message: fmt.Sprintf(format, args...)})
}

// TooLarge fails because the statement is past a limit.
func (p *Parser) TooLarge(format string, args ...any) {
	p.fail(&Error{Span: p.token.Span, Message: fmt.Sprintf(format, args...), Limit: true})
}

func (p *Parser) fail(err *Error) {
	if p.err == nil {
		p.err, p.token = err, Token{Span: Span{len(p.text), len(p.text)}}
	}
}

// Lacks fails because the statement is without a clause that it needs. Anything
// but its end is just unexpected.
func (p *Parser) Lacks(format string, args ...any) {
	atEnd := p.err == nil && (p.token.Kind == End || p.token.Is(";"))
	p.Unexpected()
	if atEnd {
		p.err.Message = fmt.Sprintf(format, args...)
	}
}

// Unexpected fails because the next token is none of those that were looked for.
// also lists more keywords that it may be a misspelling of.
func (p *Parser) Unexpected(also ...string) {
	if p.err != nil {
		return
	}
	var wanted, keywords []string
	for _, e := range p.expected {
		switch {
		case e.Slot != KeywordSlot:
			wanted = append(wanted, string(e.Slot))
		case Scan(e.Keyword, 0).Kind == Symbol:
			wanted = append(wanted, "'"+e.Keyword+"'")
		default:
			wanted, keywords = append(wanted, e.Keyword), append(keywords, e.Keyword)
		}
	}
	err := &Error{Span: p.token.Span}
	found := fmt.Sprintf("%.60q", p.token.Text)
	switch {
	case p.token.Kind == End || p.token.Is(";"):
		found, err.Incomplete = "the end of the statement", p.token.Kind == End
		err.Span = Span{p.lastEnd, p.lastEnd}
	case p.token.Kind == Bare:
		err.Suggestions = suggest.Keywords(p.token.Text, append(keywords, also...))
	}
	const mostToList = 14
	if len(wanted) == 0 || len(wanted) > mostToList {
		err.Message = "did not expect " + found + " here"
	} else {
		err.Message = fmt.Sprintf("expected %s, found %s", Either(wanted), found)
	}
	p.fail(err)
}

// Either lists choices as in "a, b or c".
func Either(choices []string) string {
	last := len(choices) - 1
	if last < 1 {
		return strings.Join(choices, "")
	}
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}
