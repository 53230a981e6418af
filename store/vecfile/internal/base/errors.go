package base

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// The classes of error. Package vecfile documents them.
var (
	ErrFormat     = errors.New("unsupported format")
	ErrMalformed  = errors.New("malformed vector file")
	ErrLimit      = errors.New("vector file exceeds a limit")
	ErrMember     = errors.New("member missing or ambiguous")
	ErrEmpty      = errors.New("no vectors")
	ErrUnwritable = errors.New("format cannot hold the model")
)

// Errorf returns an error that matches class under errors.Is. "%.0w" leaves the text of class out.
func Errorf(class error, format string, args ...any) error {
	return fmt.Errorf("%.0w%s", class, fmt.Sprintf(format, args...))
}

// Malformed returns an [ErrMalformed].
func Malformed(format string, args ...any) error {
	return Errorf(ErrMalformed, format, args...)
}

// CutShort turns the end of the input in the middle of what into an [ErrMalformed].
func CutShort(err error, what string) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return Malformed("the file ends in the middle of %s", what)
	}
	return err
}

// Excerpt quotes text from a file for a message, shortened and without control characters.
func Excerpt[T string | []byte](text T) string {
	const longest = 60
	if len(text) > longest {
		return strconv.Quote(string(text[:longest])) + "..."
	}
	return strconv.Quote(string(text))
}

// Plural returns n and the noun, as in "2 rows".
func Plural[T int | int64](n T, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// ErrNoVectors is the [ErrEmpty] for a file with no rows.
var ErrNoVectors = Errorf(ErrEmpty, "the file has no vectors")

// ListNames quotes the first few names for a message.
func ListNames(names []string) string {
	const most = 12
	if len(names) == 0 {
		return "nothing"
	}
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%q", name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}

// WordCountError reports a word list that does not match its array.
func WordCountError(words int, rows int64) error {
	return Malformed("it has %s, but the array has %s", Plural(words, "word"), Plural(rows, "row"))
}

// The limits. The first five are those of package store, and the rest stop endless input early.
const (
	MaxDimensions    = 16_384
	MaxWordBytes     = 1_024
	MaxRows          = 100_000_000
	MaxFields        = 256
	MaxNameBytes     = 100
	MaxLineBytes     = 1 << 20 // 64 bytes for each of MaxDimensions numbers
	MaxNesting       = 4
	MaxUnpackedBytes = 128 << 30
)

// CheckDimensions returns an error unless vectors can have this width.
func CheckDimensions(dimensions int64) error {
	if dimensions < 1 {
		return Malformed("vectors have %d dimensions", dimensions)
	}
	if dimensions > MaxDimensions {
		return Errorf(ErrLimit, "vectors have %d dimensions; the limit is %d", dimensions, MaxDimensions)
	}
	return nil
}

// LongWordError reports a word that exceeds [MaxWordBytes].
func LongWordError() error {
	return Errorf(ErrLimit, "a word is longer than the limit of %d bytes", MaxWordBytes)
}

var (
	markupStart = regexp.MustCompile(`(?i)^\s*<(!doctype|!--|html|head|body|\?xml)`)
	lfsStart    = regexp.MustCompile(`^version https://git-lfs\.`)
)

// Refusal returns an [ErrFormat] that names the kind of file and what to do instead.
func Refusal(name, alternative string) error {
	return Errorf(ErrFormat, "this is %s, which cannot be imported; %s", name, alternative)
}

// RefuseText returns an error if head starts a known text of another kind. The
// first word of a vector file could look the same, so call this only once reading it as vectors has failed.
func RefuseText(head []byte) error {
	switch {
	case markupStart.Match(head):
		return Refusal("an HTML or XML page",
			"the download probably gave an error or sign-in page, so fetch the file by its direct address")
	case lfsStart.Match(head):
		return Refusal("a Git LFS pointer", "run git lfs pull to fetch the real file")
	case bytes.Count(head, []byte{0})*200 > len(head):
		return Errorf(ErrFormat, "this is a binary file in no known vector format; it starts with %s",
			Excerpt(head[:min(len(head), 16)]))
	}
	return nil
}
