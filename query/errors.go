package query

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"unicode/utf8"

	"github.com/cluedb/cluedb/query/internal/boardfile"
	"github.com/cluedb/cluedb/query/internal/expr"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/query/internal/textfile"
	"github.com/cluedb/cluedb/solve/llm"
	"github.com/cluedb/cluedb/solve/semantle"
	"github.com/cluedb/cluedb/store"
	"github.com/cluedb/cluedb/store/vecfile"
)

// The values of [Error.Code]. HELP ERRORS says when each occurs.
const (
	CodeSyntax       = "syntax"
	CodeUnknownWord  = "unknown_word"
	CodeUnknownModel = "unknown_model"
	CodeModelExists  = "model_exists"
	CodeInvalid      = "invalid"
	CodeLimit        = "limit"
	CodeFile         = "file"
	CodeNetwork      = "network"
	CodeCorrupt      = "corrupt"
	CodeBusy         = "busy"
	CodeReadOnly     = "read_only"
	CodeDiskFull     = "disk_full"
	CodeCancelled    = "cancelled"
	CodeInternal     = "internal"
)

// An Error says why a statement failed, and where.
type Error struct {
	Code    string
	Message string
	// Line and Column count from 1, in runes. Length is how many runes are at
	// fault on that line, whose text is SourceLine.
	Line, Column, Length int
	SourceLine           string
	// Suggestions are what a misspelling may have been meant to be.
	Suggestions []string
	// Err is the cause, such as [store.ErrNoModel], or nil.
	Err error

	span *syntax.Span
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

func invalid(format string, args ...any) *Error {
	return &Error{Code: CodeInvalid, Message: fmt.Sprintf(format, args...)}
}

func invalidAt(span syntax.Span, format string, args ...any) *Error {
	return invalid(format, args...).at(span)
}

func pastLimit(format string, args ...any) *Error {
	return &Error{Code: CodeLimit, Message: fmt.Sprintf(format, args...)}
}

// because gives the error a cause for [errors.Is], which its message need not repeat.
func (e *Error) because(cause error) *Error {
	e.Err = cause
	return e
}

// at blames a part of the statement, unless another is blamed already.
func (e *Error) at(span syntax.Span) *Error {
	if e.span == nil && span.End > 0 {
		e.span = &span
	}
	return e
}

// blame is [Error.at] for any error, or nil.
func blame(span syntax.Span, err error) error {
	if err == nil {
		return nil
	}
	return Classify(err).at(span)
}

var errorClasses = []struct {
	code   string
	causes []error
}{
	{CodeNetwork, []error{llm.ErrRequest}}, // First, as its cause may be a deadline of its own.
	{CodeCancelled, []error{context.Canceled, context.DeadlineExceeded}},
	{CodeUnknownWord, []error{store.ErrNotFound}},
	{CodeUnknownModel, []error{store.ErrNoModel}},
	{CodeModelExists, []error{store.ErrModelExists}},
	{CodeCorrupt, []error{store.ErrCorrupt, store.ErrNewerFormat}},
	{CodeBusy, []error{store.ErrBusy}},
	{CodeReadOnly, []error{store.ErrReadOnly}},
	{CodeDiskFull, []error{store.ErrDiskFull}},
	{CodeLimit, []error{vecfile.ErrLimit, textfile.ErrTooLarge, boardfile.ErrTooLarge, semantle.ErrTooLong}},
	{CodeFile, []error{
		vecfile.ErrFormat, vecfile.ErrMalformed, vecfile.ErrMember, vecfile.ErrEmpty, vecfile.ErrUnwritable, textfile.ErrBinary,
	}},
}

// Classify returns err, such as one from opening a store, as an [*Error] with the
// code that a statement would give it.
func Classify(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if e, ok := errors.AsType[*expr.Error](err); ok {
		return placed(CodeInvalid, (*syntax.Error)(e))
	}
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		return placed(CodeSyntax, e)
	}
	e := &Error{Code: codeOf(err), Message: err.Error(), Err: err}
	switch {
	case errors.Is(err, context.Canceled):
		e.Message = "cancelled"
	case errors.Is(err, store.ErrNoIndex):
		e.Message += "; REINDEX builds one, and SET engine auto does without"
	}
	return e
}

// blameEncoding adds the likely cause to an error in text that is not UTF-8. Such
// text is not refused outright, as a model's words may be in any encoding.
func (e *Error) blameEncoding(text string) *Error {
	if (e.Code == CodeSyntax || e.Code == CodeUnknownWord) && (!utf8.ValidString(text) || strings.Contains(text, "\x00")) {
		e.Message += "; the statement is not UTF-8 text, so save the script as that"
	}
	return e
}

func placed(code string, e *syntax.Error) *Error {
	if e.Limit {
		code = CodeLimit
	}
	return &Error{Code: code, Message: e.Message, Suggestions: e.Suggestions, span: &e.Span}
}

func codeOf(err error) string {
	for _, class := range errorClasses {
		for _, cause := range class.causes {
			if errors.Is(err, cause) {
				return class.code
			}
		}
	}
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return CodeFile
	}
	return CodeInvalid
}

// locate turns the error's span, or the statement's verb if it has none, into a
// place in the script.
func (e *Error) locate(src Source) *Error {
	span := syntax.Scan(src.Text, 0).Span
	if e.span != nil {
		span = *e.span
	}
	at := position{src.Line, src.Column}.after(src.Text[:span.Start])
	e.Line, e.Column = at.line, at.column
	if e.span == nil {
		return e
	}
	start := strings.LastIndexAny(src.Text[:span.Start], "\r\n") + 1
	end := len(src.Text)
	if n := strings.IndexAny(src.Text[span.Start:], "\r\n"); n >= 0 {
		end = span.Start + n
	}
	e.SourceLine, e.Length = src.Text[start:end], utf8.RuneCountInString(src.Text[span.Start:min(span.End, end)])
	if start == 0 {
		e.SourceLine = strings.Repeat(" ", max(src.Column-1, 0)) + e.SourceLine
	}
	return e
}
