package errs

import (
	"strings"
	"unicode/utf8"

	"github.com/cluedb/cluedb/query/internal/syntax"
)

// A Position is a place in a script. Both numbers count from 1, and columns count runes.
type Position struct{ Line, Column int }

// After returns the position that follows text. A line ends in LF, CRLF or CR.
func (p Position) After(text string) Position {
	if last := strings.LastIndexAny(text, "\r\n"); last >= 0 {
		p.Line += strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
		p.Column, text = 1, text[last+1:]
	}
	p.Column += utf8.RuneCountInString(text)
	return p
}

// Locate fills in the line and column of an error in the statement text, which starts at
// the given position. An error that points at nothing is placed at the verb.
func Locate(e *Error, text string, from Position) *Error {
	// Text that is not UTF-8 is not refused outright, as a model's words may be in any encoding.
	binary := !utf8.ValidString(text) || strings.Contains(text, "\x00")
	if binary && (e.Code == CodeSyntax || e.Code == CodeUnknownWord) {
		e.Message += "; the statement is not UTF-8 text, so save the script as that"
	}
	span := syntax.Scan(text, 0).Span
	if e.span != nil {
		span = *e.span
	}
	at := from.After(text[:span.Start])
	e.Line, e.Column = at.Line, at.Column
	if e.span == nil {
		return e
	}
	start := strings.LastIndexAny(text[:span.Start], "\r\n") + 1
	end := len(text)
	if n := strings.IndexAny(text[span.Start:], "\r\n"); n >= 0 {
		end = span.Start + n
	}
	e.SourceLine, e.Length = text[start:end], utf8.RuneCountInString(text[span.Start:min(span.End, end)])
	if start == 0 {
		e.SourceLine = strings.Repeat(" ", max(from.Column-1, 0)) + e.SourceLine
	}
	return e
}
