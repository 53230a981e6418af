package errs

import (
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/cluedb/cluedb/query/internal/syntax"
)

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
