package errs

import (
	"context"
	"errors"
	"io/fs"

	"github.com/cluedb/cluedb/query/internal/boardfile"
	"github.com/cluedb/cluedb/query/internal/expr"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/query/internal/textfile"
	"github.com/cluedb/cluedb/solve/llm"
	"github.com/cluedb/cluedb/solve/semantle"
	"github.com/cluedb/cluedb/store"
	"github.com/cluedb/cluedb/store/vecfile"
)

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
