// Package host is the only way from a statement to files, the network and the environment,
// so a session is restricted here and nowhere else. A test holds the other packages to that.
package host

import (
	"io"

	"github.com/cluedb/cluedb/query/internal/errs"
)

// A Host is what the program that runs a session lets its statements reach.
type Host struct {
	// NoFiles refuses every file that a statement names, and NoNetwork every request.
	NoFiles, NoNetwork bool
	// Stdin is what STDIN stands for, or nil.
	Stdin io.Reader
	// Stdout is what STDOUT stands for, or nil.
	Stdout io.Writer
	// DataDir is the folder for games and downloads, or empty. The program chose it and
	// no statement can, so NoFiles does not apply to it.
	DataDir string
}

// Refusal returns the error for something that the session may not do. It depends on
// nothing but what was asked, so it cannot tell whether a file or a model exists.
func Refusal(what string) *errs.Error {
	return &errs.Error{Code: errs.CodeRestricted, Message: "this session is restricted, and cannot " + what}
}
