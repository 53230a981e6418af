package vecfile

import (
	"errors"
	"fmt"
	"io"
	"strconv"
)

// The classes of error, for errors.Is. Failures of the underlying file or
// reader, and of the context, are passed on as they are.
var (
	// ErrFormat means that the input is not a kind of file that this package
	// reads, or that a format's name is unknown.
	ErrFormat = errors.New("unsupported format")
	// ErrMalformed means that the input is damaged, cut short or ambiguous.
	ErrMalformed = errors.New("malformed vector file")
	// ErrLimit means that the input exceeds one of the package's limits.
	ErrLimit = errors.New("vector file exceeds a limit")
	// ErrMember means that a member, word list, tokenizer or tensor is missing,
	// or that there are several and Options.Member must choose.
	ErrMember = errors.New("member missing or ambiguous")
	// ErrEmpty means that the input has no vectors, or none in Options.Language.
	ErrEmpty = errors.New("no vectors")
	// ErrUnwritable means that the chosen format cannot hold the model.
	ErrUnwritable = errors.New("format cannot hold the model")
)

// classError belongs to a class without repeating the class's text.
type classError struct {
	class   error
	message string
}

func (e *classError) Error() string { return e.message }
func (e *classError) Unwrap() error { return e.class }

func errorf(class error, format string, args ...any) error {
	return &classError{class, fmt.Sprintf(format, args...)}
}

func malformed(format string, args ...any) error {
	return errorf(ErrMalformed, format, args...)
}

// cutShort turns the end of the input in the middle of what into a malformed file.
func cutShort(err error, what string) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return malformed("the file ends in the middle of %s", what)
	}
	return err
}

// excerpt quotes text from a file for a message, shortened and without control
// characters.
func excerpt[T string | []byte](text T) string {
	const longest = 60
	if len(text) > longest {
		return strconv.Quote(string(text[:longest])) + "..."
	}
	return strconv.Quote(string(text))
}

func plural[T int | int64](n T, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
