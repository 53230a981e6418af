package vecfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
	"unicode/utf8"
)

// Options adjusts how a file is read. The zero value reads all of it.
type Options struct {
	// Member names the file to read in a zip archive or a directory, the word
	// list of a NumPy array, or the tensor in a safetensors file.
	Member string
	// Language keeps only the keys "/c/LANGUAGE/word" of a ConceptNet file, and
	// strips them to the word.
	Language string
	// Limit is the most rows to return; 0 means all.
	Limit int
	// Progress, if set, is told how many bytes of input have been consumed. The
	// total is -1 if it is unknown. It runs on the caller's goroutine.
	Progress func(done, total int64)
}

// A decoder yields the rows of one format, all of one width.
type decoder interface {
	// next returns io.EOF after the last row. Its other errors say where they are.
	next() (word string, vector []float32, err error)
	// position says where the latest row is, as in "line 7".
	position() string
}

// Reader reads the rows of a vector file. It is not safe for concurrent use.
type Reader struct {
	job      *job
	format   Format
	decoder  decoder
	language languageFilter
	limit    int

	decoded, returned int
	invalidWords      int
	firstInvalidWord  string
	err               error
}

// Open reads the file, pipe or directory at path. Cancelling ctx ends this call
// and any later Read. The caller must close the Reader.
func Open(ctx context.Context, path string, opts Options) (*Reader, error) {
	return newReader(ctx, opts, func(j *job) (Format, decoder, error) { return j.decodePath(path) })
}

// NewReader is like Open for a stream, which it does not close. Formats that
// need random access are first copied to a temporary file.
func NewReader(ctx context.Context, r io.Reader, opts Options) (*Reader, error) {
	return newReader(ctx, opts, func(j *job) (Format, decoder, error) { return j.decode(j.streamInput(r)) })
}

func newReader(ctx context.Context, opts Options, decode func(*job) (Format, decoder, error)) (*Reader, error) {
	if opts.Limit < 0 {
		return nil, errorf(fs.ErrInvalid, "the row limit %d is negative", opts.Limit)
	}
	j := newJob(ctx, opts)
	format, rows, err := decode(j)
	if err == nil && j.member != "" {
		err = errorf(ErrMember, "MEMBER %s names nothing in this %s file", excerpt(j.member), format)
	}
	if err != nil {
		_ = j.close() // The first error is the one to report.
		return nil, err
	}
	return &Reader{job: j, format: format, decoder: rows, language: newLanguageFilter(opts.Language), limit: opts.Limit}, nil
}

// Read returns the next row, or io.EOF after the last. Every vector is finite
// and of the same width, and is valid until the next call. After an error, Read
// keeps returning it.
func (r *Reader) Read() (word string, vector []float32, err error) {
	if r.err != nil {
		return "", nil, r.err
	}
	word, vector, err = r.nextKept()
	if errors.Is(err, io.EOF) {
		err = r.finish()
	}
	if err != nil {
		r.err = err
		return "", nil, err
	}
	r.returned++
	if !utf8.ValidString(word) {
		if r.invalidWords++; r.invalidWords == 1 {
			r.firstInvalidWord = fmt.Sprintf("%s at %s", excerpt(word), r.decoder.position())
		}
	}
	return word, vector, nil
}

// Format returns the format that was detected.
func (r *Reader) Format() Format { return r.format }

// ByFrequency reports whether files of this format conventionally list common
// words first.
func (r *Reader) ByFrequency() bool {
	return slices.Contains([]Format{Word2Vec, Word2VecBinary, GloVe, FastText}, r.format)
}

// Warnings describes what was odd about the file. The list is complete once
// Read has returned io.EOF.
func (r *Reader) Warnings() []string { return slices.Clone(r.job.warnings) }

// Close releases the Reader's files and goroutines.
func (r *Reader) Close() error {
	r.err = fs.ErrClosed
	return r.job.close()
}

func (r *Reader) nextKept() (string, []float32, error) {
	for r.limit == 0 || r.returned < r.limit {
		if err := r.job.ctx.Err(); err != nil {
			return "", nil, err
		}
		key, vector, err := r.decoder.next()
		if err != nil {
			return "", nil, err
		}
		r.job.meter.report()
		if r.decoded++; r.decoded > maxRows {
			return "", nil, errorf(ErrLimit, "the file has more than the limit of %d rows", maxRows)
		}
		if err := checkRow(key, vector); err != nil {
			return "", nil, fmt.Errorf("%s: %w", r.decoder.position(), err)
		}
		if word, ok := r.language.keep(key); ok {
			return word, vector, nil
		}
	}
	return "", nil, io.EOF
}

// finish returns io.EOF if the file ended well.
func (r *Reader) finish() error {
	switch {
	case r.decoded == 0:
		return errNoVectors
	case r.returned == 0:
		return r.language.noMatchError()
	}
	if r.limit == 0 || r.returned < r.limit {
		if err := r.job.verifyChecksums(); err != nil {
			return err
		}
		if promised := r.job.promisedRows; promised >= 0 && promised != int64(r.decoded) {
			r.job.warn("the header promises %s, but the file has %d", plural(promised, "row"), r.decoded)
		}
	}
	if r.invalidWords > 0 {
		r.job.warn("kept the bytes of %s with invalid UTF-8 (cut short, or in a legacy encoding; in a spreadsheet, save as \"CSV UTF-8\"), first %s",
			plural(r.invalidWords, "word"), r.firstInvalidWord)
	}
	if hint := r.language.hint(r.decoded); hint != "" {
		r.job.warn("%s", hint)
	}
	r.job.meter.finish()
	return io.EOF
}

var errNoVectors = errorf(ErrEmpty, "the file has no vectors")

func checkRow(word string, vector []float32) error {
	if word == "" {
		return malformed("the word is empty")
	}
	if len(word) > maxWordBytes {
		return longWordError()
	}
	const exponentBits = 0x7f800000 // all set in NaN and the infinities
	for i, value := range vector {
		if math.Float32bits(value)&exponentBits == exponentBits {
			return malformed("number %d of %s is %v, not a finite float32", i+1, excerpt(word), value)
		}
	}
	return nil
}
