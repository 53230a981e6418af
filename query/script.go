package query

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store/plaintext"
)

// A Source is the text of one statement, and where in its script it starts.
type Source struct {
	Text         string
	Line, Column int
}

func (src Source) locate(e *Error) *Error {
	return errs.Locate(e, src.Text, errs.Position{Line: src.Line, Column: src.Column})
}

// A Script splits a stream into statements. It reads no further than it must, so
// a program on a pipe gets its answer as soon as it has sent a ";".
type Script struct {
	input   io.Reader
	chunk   []byte
	readErr error

	text string // what is read and not yet returned
	at   errs.Position
	// skipping is set while the rest of an overlong statement is thrown away.
	skipping bool
}

// NewScript returns a script that reads r, in UTF-8, UTF-16 or UTF-32.
func NewScript(r io.Reader) *Script {
	return &Script{input: r, at: errs.Position{Line: 1, Column: 1}}
}

// Next returns the next statement, or [io.EOF] after the last. A statement ends at
// ";", at the end of the input or, once complete, before a line that starts with
// a verb. An [*Error] means that a statement was too long; the script goes on after it.
func (s *Script) Next() (Source, error) {
	for s.skipToStatement() {
		end, ok := s.findEnd()
		src := Source{s.text[:end], s.at.Line, s.at.Column}
		s.consume(end)
		switch {
		case !ok && s.skipping:
		case !ok:
			s.skipping = true
			return Source{}, src.locate(errTooLong())
		case s.skipping:
			s.skipping = false
		case s.readErr != nil && !errors.Is(s.readErr, io.EOF) && s.text == "" && !strings.HasSuffix(src.Text, ";"):
			// The input broke off, and what came of this statement may mean something else.
		default:
			return src, nil
		}
	}
	return Source{}, s.readErr
}

func (s *Script) consume(n int) { s.at, s.text = s.at.After(s.text[:n]), s.text[n:] }

// read adds to the text, and reports false at the end of the input.
func (s *Script) read() bool {
	if s.chunk == nil {
		s.input, s.chunk = plaintext.NewReader(s.input), make([]byte, 64<<10)
	}
	// Each call has a long token scanned anew, so read on while nothing could end it.
	var more []byte
	for s.readErr == nil && (len(more) == 0 || len(s.text)+len(more) <= maxStatementBytes) {
		var n int
		n, s.readErr = s.input.Read(s.chunk)
		more = append(more, s.chunk[:n]...)
		if n > 0 && (len(s.text) < len(s.chunk) || bytes.ContainsAny(s.chunk[:n], ";\r\n")) {
			break
		}
	}
	s.text += string(more)
	return len(more) > 0
}

// skipToStatement drops spaces, comments and empty statements.
func (s *Script) skipToStatement() bool {
	for {
		switch token := syntax.Scan(s.text, 0); {
		case token.Is(";"):
			s.consume(token.End)
			s.skipping = false
			continue
		case token.Kind != syntax.End &&
			(token.End < len(s.text) || s.readErr != nil || len(s.text) > maxStatementBytes):
			s.consume(token.Start)
			return true
		case token.Kind == syntax.End:
			s.dropBlank()
		}
		if !s.read() && syntax.Scan(s.text, 0).Kind == syntax.End {
			return false
		}
	}
}

// dropBlank drops text that is only spaces and comments, but for what more input
// could continue: a comment on the last line, or the CR of a CRLF.
func (s *Script) dropBlank() {
	inComment := syntax.Scan(s.text+"x", 0).Kind == syntax.End
	s.consume(len(strings.TrimSuffix(s.text, "\r")))
	if inComment {
		s.text = "--"
	}
}

// findEnd returns the length of the statement that the text starts with, or false
// and how much of it to drop if it is too long.
func (s *Script) findEnd() (end int, ok bool) {
	// Each test of a line that starts with a verb parses the statement so far.
	testsLeft := 100
	var last syntax.Token
	for {
		token := syntax.Scan(s.text, last.End)
		switch {
		case token.End > maxStatementBytes:
			return max(last.End, min(token.End, maxStatementBytes/2)), false
		case token.Is(";"):
			return token.End, true
		case token.Is("PASTE") && token.End < len(s.text) && lang.startsPaste(s.text[:token.End]):
			return s.findEndOfPaste(token.End)
		case token.End == len(s.text) && s.read():
			continue // The token may go on.
		case token.Kind == syntax.End:
			return last.End, true
		case token.Kind == syntax.Unclosed:
			return token.End, true
		case testsLeft > 0 && s.mayStartStatement(last, token):
			testsLeft--
			if !isIncomplete(s.text[:last.End]) || !lang.tryParse(s.text[:token.End]).Viable() {
				return last.End, true
			}
		}
		last = token
	}
}

// findEndOfPaste is findEnd for a statement whose PASTE ends at the given offset.
func (s *Script) findEndOfPaste(from int) (end int, ok bool) {
	for len(s.text) <= maxStatementBytes {
		if start := nextLine(s.text, from); start >= 0 {
			if length := pasteLength(s.text[start:]); length >= 0 {
				return start + length, true
			}
		}
		if !s.read() {
			return len(s.text), true
		}
	}
	return maxStatementBytes / 2, false
}

func (s *Script) mayStartStatement(last, token syntax.Token) bool {
	return last.End > 0 && strings.ContainsAny(s.text[last.End:token.Start], "\r\n") && lang.isVerb(token) &&
		(last.Kind != syntax.Symbol || !strings.ContainsAny(last.Text, "(,+-"))
}

// Incomplete reports whether text stops in the middle of a statement, so that
// Enter should continue it rather than run it.
func Incomplete(text string) bool {
	var last Source
	for script := NewScript(strings.NewReader(text)); ; {
		src, err := script.Next()
		if err != nil {
			if _, pasted, ok := lang.cutPaste(last.Text); ok {
				return pasteLength(pasted) < 0
			}
			return last.Text != "" && isIncomplete(last.Text)
		}
		last = src
	}
}

func isIncomplete(statement string) bool {
	err := lang.tryParse(statement).Err()
	return err != nil && err.Incomplete
}
