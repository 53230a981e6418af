// Package errs gives every failure of a statement a code, a message and a place in the text.
package errs

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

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

// MarshalJSON writes the object that the command prints under "error".
func (e *Error) MarshalJSON() ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(struct {
		Code        string   `json:"code"`
		Message     string   `json:"message"`
		Line        int      `json:"line"`
		Column      int      `json:"column"`
		Suggestions []string `json:"suggestions"`
	}{e.Code, e.Message, e.Line, e.Column, append([]string{}, e.Suggestions...)})
	return bytes.TrimSpace(b.Bytes()), err
}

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
		vecfile.ErrFormat, vecfile.ErrMalformed, vecfile.ErrMember,
		vecfile.ErrEmpty, vecfile.ErrUnwritable, textfile.ErrBinary,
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

// InFile blames a file that the statement names for an error, and makes sure that the message names it.
func InFile(file syntax.Word, err error) *Error {
	e := Classify(err)
	if e.Code == CodeInvalid && e.span == nil {
		e.Code = CodeFile
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok && e.Message == failed.Error() {
		e.Message = failed.Path + ": " + failed.Err.Error() // The name of the system call helps nobody.
	}
	_, name := filepath.Split(file.Text)
	if e.Code != CodeCancelled && e.Code != CodeRestricted && !namesFile(e.Message, name) {
		e.Message = file.Text + ": " + e.Message
	}
	return At(file.Span, e)
}

// namesFile reports whether a message has a file's name, other than as part of a word.
func namesFile(message, name string) bool {
	pattern := `(^|[\s"/\\])` + regexp.QuoteMeta(strings.ToValidUTF8(name, "\uFFFD")) + `($|[\s":,])`
	found, _ := regexp.MatchString(pattern, message) // A name too long to match is just said again.
	return found
}
