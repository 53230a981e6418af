package store

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cluedb/cluedb/index"
	"github.com/cluedb/cluedb/store/internal/fault"
)

// Limits, beyond which a call fails with [ErrInvalid].
const (
	MaxDimensions = 16384
	MaxWordBytes  = 1024
	MaxWords      = 100_000_000
	MaxNameBytes  = 100
	MaxModels     = 1000
	// MaxFields bounds the names of fields in a model, and MaxFieldBytes the fields of one record.
	MaxFields     = 256
	MaxFieldBytes = 512 << 10
)

var (
	// ErrNotFound is returned for a word that the model lacks.
	ErrNotFound = errors.New("no such word")
	// ErrNoModel is returned for a model that the store lacks.
	ErrNoModel = errors.New("no such model")
	// ErrModelExists is returned when a new model's name is taken.
	ErrModelExists = errors.New("model already exists")
	// ErrNoIndex is returned when a search must use a graph that the model lacks.
	ErrNoIndex = errors.New("the model has no index")
	// ErrInvalid is returned for an argument that is empty, malformed or past a limit.
	ErrInvalid = errors.New("invalid input")

	// ErrDimensions is returned for a vector of another width than the model's.
	ErrDimensions = index.ErrDimensions
	// ErrNotFinite is returned for a vector that holds NaN or an infinity.
	ErrNotFinite = index.ErrNotFinite
	// ErrZeroVector is returned for a search near a vector of zeros.
	ErrZeroVector = index.ErrZeroVector

	// ErrCorrupt is returned when stored data or a backup is damaged. The message says what to do.
	ErrCorrupt = fault.ErrCorrupt
	// ErrNewerFormat is returned for a store or backup from a later version.
	ErrNewerFormat = fault.ErrNewerFormat
	// ErrBusy is returned when another process holds the store past [Options.Wait].
	ErrBusy = fault.ErrBusy
	// ErrReadOnly is returned for a write to a store that is opened read-only, or whose files cannot be changed.
	ErrReadOnly = fault.ErrReadOnly
	// ErrDiskFull is returned for a write that the disk has no room for. The store is as it was.
	ErrDiskFull = fault.ErrDiskFull
	// ErrClosed is returned for a call after [Store.Close].
	ErrClosed = fault.ErrClosed
)

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}

func notFound(word string) error { return fmt.Errorf("%w: %q", ErrNotFound, word) }

func validateName(of, name string) error {
	if name == "" || len(name) > MaxNameBytes || !utf8.ValidString(name) ||
		strings.ContainsFunc(name, unicode.IsControl) {
		return invalid("%s's name is 1 to %d bytes of printable text, not %.120q", of, MaxNameBytes, name)
	}
	return nil
}

func validateWord(word string) error {
	if word == "" || len(word) > MaxWordBytes {
		return invalid("a word has 1 to %d bytes, and %.40q has %d", MaxWordBytes, word, len(word))
	}
	return nil
}

func validateDimensions(dims int) error {
	if dims < 1 || dims > MaxDimensions {
		return invalid("a model has 1 to %d dimensions, not %d", MaxDimensions, dims)
	}
	return nil
}

func validateSize(words int) error {
	if words > MaxWords {
		return invalid("a model holds at most %d words", MaxWords)
	}
	return nil
}
