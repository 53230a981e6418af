package query

import "github.com/cluedb/cluedb/query/internal/errs"

// An Error says why a statement failed, and where. It has a Code and a Message. Line and
// Column count from 1, in runes, and Length runes of SourceLine are at fault. Suggestions
// are what a misspelling may have meant. Err, which Unwrap returns, is the cause, such as
// [store.ErrNoModel], or nil. It marshals to the object that the command prints under "error".
type Error = errs.Error

// The codes of an [Error]. HELP ERRORS says when each occurs.
const (
	CodeSyntax       = errs.CodeSyntax
	CodeUnknownWord  = errs.CodeUnknownWord
	CodeUnknownModel = errs.CodeUnknownModel
	CodeModelExists  = errs.CodeModelExists
	CodeInvalid      = errs.CodeInvalid
	CodeLimit        = errs.CodeLimit
	CodeFile         = errs.CodeFile
	CodeNetwork      = errs.CodeNetwork
	CodeCorrupt      = errs.CodeCorrupt
	CodeBusy         = errs.CodeBusy
	CodeReadOnly     = errs.CodeReadOnly
	CodeDiskFull     = errs.CodeDiskFull
	CodeRestricted   = errs.CodeRestricted
	CodeCancelled    = errs.CodeCancelled
	CodeInternal     = errs.CodeInternal
)

// Classify returns err, such as one from opening a store, as an [*Error] with the
// code that a statement would give it.
func Classify(err error) *Error { return errs.Classify(err) }
