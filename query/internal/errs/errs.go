// Package errs gives every failure of a statement a code, a message and a place in the text.
package errs

import (
	"fmt"

	"github.com/cluedb/cluedb/query/internal/syntax"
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
	CodeRestricted   = "restricted"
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

// Invalid returns the error for a well-formed statement that asks for something impossible.
func Invalid(format string, args ...any) *Error {
	return &Error{Code: CodeInvalid, Message: fmt.Sprintf(format, args...)}
}

// InvalidAt is [Invalid] for a part of the statement.
func InvalidAt(span syntax.Span, format string, args ...any) *Error {
	return At(span, Invalid(format, args...))
}

// Limit returns the error for going past a stated limit.
func Limit(format string, args ...any) *Error {
	return &Error{Code: CodeLimit, Message: fmt.Sprintf(format, args...)}
}

// Because gives an error a cause for [errors.Is], which its message need not repeat.
func Because(cause error, e *Error) *Error {
	e.Err = cause
	return e
}

// At points an error at a part of the statement, unless it points at one already.
func At(span syntax.Span, e *Error) *Error {
	if e.span == nil && span.End > 0 {
		e.span = &span
	}
	return e
}

// Blame is [At] for any error, or nil.
func Blame(span syntax.Span, err error) error {
	if err == nil {
		return nil
	}
	return At(span, Classify(err))
}
