package vecfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
	"github.com/cluedb/cluedb/store/vecfile/internal/record"
	"github.com/cluedb/cluedb/store/vecfile/internal/stream"
)

// Options adjusts how a file is read. The zero value reads all of it.
type Options struct {
	// Member names the file to read in a zip archive or a directory, the word
	// list of a NumPy array, or the tensor in a safetensors file.
	Member string
	// Language keeps only the keys "/c/LANGUAGE/word" of a ConceptNet file, and strips them to the word.
	Language string
	// Limit is the most rows to return; 0 means all.
	Limit int
	// Progress, if set, is told how many bytes of input have been consumed. The
	// total is -1 if it is unknown. It runs on the caller's goroutine.
	Progress func(done, total int64)

	// The rest name the columns of a CSV file or the properties of JSON Lines, in any case.

	// Key is the column of the keys.
	Key string
	// Vector is one column that holds a list of numbers, or several that hold a number each.
	Vector []string
	// Fields are the columns to keep as fields. Nil keeps all the others, and an empty slice none.
	Fields []string
	// Text is a column for the caller to embed. The file then needs no vectors, and Read returns none.
	Text string
	// AsText are fields that are text even if they look like numbers or booleans. The file need not have them.
	AsText []string
}

// Reader reads the rows of a vector file. It is not safe for concurrent use.
type Reader struct {
	job      *base.Job
	format   Format
	decoder  base.Decoder
	records  *record.Reader // nil unless the file has named columns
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
	return newReader(ctx, opts, func(j *base.Job) (Format, base.Decoder, error) { return stream.DecodePath(j, path) })
}

// NewReader is like Open for a stream, which it does not close. Formats that
// need random access are first copied to a temporary file.
func NewReader(ctx context.Context, r io.Reader, opts Options) (*Reader, error) {
	return newReader(ctx, opts, func(j *base.Job) (Format, base.Decoder, error) { return stream.DecodeStream(j, r) })
}

func newReader(ctx context.Context, opts Options, open func(*base.Job) (Format, base.Decoder, error)) (*Reader, error) {
	if opts.Limit < 0 {
		return nil, base.Errorf(fs.ErrInvalid, "the row limit %d is negative", opts.Limit)
	}
	if opts.Text != "" && len(opts.Vector) > 0 {
		return nil, base.Errorf(fs.ErrInvalid, "the vectors come from TEXT or from VECTOR, not both")
	}
	if slices.Contains(opts.Vector, "") || slices.Contains(opts.Fields, "") {
		return nil, base.Errorf(fs.ErrInvalid, "a column's name is empty")
	}
	j := base.NewJob(ctx, opts.Member, opts.Progress)
	j.Columns = base.Columns{
		Key: opts.Key, Vector: opts.Vector, Fields: opts.Fields, Text: opts.Text, AsText: opts.AsText,
	}
	format, rows, err := open(j)
	table, isTable := rows.(base.TableDecoder)
	isTable = isTable && len(table.Header().Names) > 0
	if err == nil && !isTable && len(j.Columns.Names()) > 0 {
		err = base.Errorf(ErrFormat, "KEY, VECTOR, FIELDS and TEXT need named columns, as in CSV with a header "+
			"or JSON Lines of objects, and this %s file has none", format)
	}
	if err == nil && j.Member != "" {
		err = base.Errorf(ErrMember, "MEMBER %s names nothing in this %s file", base.Excerpt(j.Member), format)
	}
	if err != nil {
		_ = j.Close() // The first error is the one to report.
		return nil, err
	}
	language := languageFilter{wanted: opts.Language, seen: map[string]bool{}}
	r := &Reader{job: j, format: format, decoder: rows, language: language, limit: opts.Limit}
	if isTable {
		r.records = record.NewReader(j, table, r.next)
	}
	return r, nil
}

// Read returns the next row, or io.EOF after the last. Every vector is finite and of the same width, and is valid until
// the next call. After an error, Read keeps returning it.
//
// A field has the kind of its whole column, so at the first row with a field Read takes in the rest of the file.
func (r *Reader) Read() (word string, vector []float32, err error) {
	if r.err != nil {
		return "", nil, r.err
	}
	if r.records != nil {
		word, vector, r.err = r.records.Next()
	} else {
		word, vector, r.err = r.next()
	}
	return word, vector, r.err
}

// next returns the next row without its fields.
func (r *Reader) next() (word string, vector []float32, err error) {
	word, vector, err = r.nextKept()
	if errors.Is(err, io.EOF) {
		err = r.finish()
	}
	if err != nil {
		return "", nil, err
	}
	r.returned++
	if !utf8.ValidString(word) {
		r.invalidWords++
		if r.invalidWords == 1 {
			r.firstInvalidWord = fmt.Sprintf("%s at %s", base.Excerpt(word), r.decoder.Position())
		}
	}
	return word, vector, nil
}

// Fields returns the fields of the row just read: strings, float64s and bools, with one kind for each name
// throughout the file. The map is valid until the next Read.
func (r *Reader) Fields() map[string]any {
	if r.records == nil {
		return nil
	}
	return r.records.Fields()
}

// FieldNames lists the fields in the file's order. The list is complete once Read has returned io.EOF.
func (r *Reader) FieldNames() []string {
	if r.records == nil {
		return nil
	}
	return r.records.FieldNames()
}

// Text returns what the row just read has in the column Options.Text, which is also one of its fields.
func (r *Reader) Text() string {
	if r.records == nil {
		return ""
	}
	return r.records.Text()
}

// NumbersRows reports whether the keys are just the rows' numbers, as under Options.Text in a
// file with no column of ids. It is known after the first Read.
func (r *Reader) NumbersRows() bool { return r.records != nil && r.records.NumbersRows() }

// Format returns the format that was detected.
func (r *Reader) Format() Format { return r.format }

// ByFrequency reports whether files of this format conventionally list common words first.
func (r *Reader) ByFrequency() bool {
	return slices.Contains([]Format{Word2Vec, Word2VecBinary, GloVe, FastText}, r.format)
}

// Warnings describes what was odd about the file. The list is complete once Read has returned io.EOF.
func (r *Reader) Warnings() []string { return slices.Clone(r.job.Warnings) }

// Close releases the Reader's files and goroutines.
func (r *Reader) Close() error {
	r.err = fs.ErrClosed
	return r.job.Close()
}

func (r *Reader) nextKept() (string, []float32, error) {
	for r.limit == 0 || r.returned < r.limit {
		if err := r.job.Ctx.Err(); err != nil {
			return "", nil, err
		}
		key, vector, err := r.decoder.Next()
		if err != nil {
			return "", nil, err
		}
		r.job.Meter.Report()
		r.decoded++
		if r.decoded > base.MaxRows {
			return "", nil, base.Errorf(ErrLimit, "the file has more than the limit of %d rows", base.MaxRows)
		}
		if err := checkRow(key, vector); err != nil {
			return "", nil, fmt.Errorf("%s: %w%s", r.decoder.Position(), err, r.keyHint(key))
		}
		if word, ok := r.language.keep(key); ok {
			return word, vector, nil
		}
	}
	return "", nil, io.EOF
}

// keyHint names the column that a key came from, if it cannot be one.
func (r *Reader) keyHint(key string) string {
	table, ok := r.decoder.(base.TableDecoder)
	if !ok || table.Header().Key == "" || key != "" && len(key) <= base.MaxWordBytes {
		return ""
	}
	return fmt.Sprintf("; the keys come from the column %s, and KEY chooses another", base.Excerpt(table.Header().Key))
}

// finish returns io.EOF if the file ended without an error.
func (r *Reader) finish() error {
	switch {
	case r.decoded == 0:
		return base.ErrNoVectors
	case r.returned == 0:
		return r.language.noMatchError()
	}
	if r.limit == 0 || r.returned < r.limit {
		if err := r.job.VerifyChecksums(); err != nil {
			return err
		}
		if promised := r.job.PromisedRows; promised >= 0 && promised != int64(r.decoded) {
			r.job.Warn("the header promises %s, but the file has %d", base.Plural(promised, "row"), r.decoded)
		}
	}
	if r.invalidWords > 0 {
		r.job.Warn("kept the bytes of %s with invalid UTF-8 (cut short, or in a legacy encoding; "+
			"in a spreadsheet, save as \"CSV UTF-8\"), first %s",
			base.Plural(r.invalidWords, "word"), r.firstInvalidWord)
	}
	if hint := r.language.hint(r.decoded); hint != "" {
		r.job.Warn("%s", hint)
	}
	r.job.Meter.Finish()
	return io.EOF
}

func checkRow(word string, vector []float32) error {
	if word == "" {
		return base.Malformed("the word is empty")
	}
	if len(word) > base.MaxWordBytes {
		return base.LongWordError()
	}
	const exponentBits = 0x7f800000 // all set in NaN and the infinities
	for i, value := range vector {
		if math.Float32bits(value)&exponentBits == exponentBits {
			return base.Malformed("number %d of %s is %v, not a finite float32", i+1, base.Excerpt(word), value)
		}
	}
	return nil
}

// languageFilter picks one language from ConceptNet keys such as "/c/en/cat".
type languageFilter struct {
	wanted string // "" keeps every key whole
	seen   map[string]bool
	tagged int
}

func (f *languageFilter) keep(key string) (word string, ok bool) {
	rest, tagged := strings.CutPrefix(key, "/c/")
	if !tagged {
		return key, f.wanted == ""
	}
	language, word, _ := strings.Cut(rest, "/")
	f.tagged++
	const maxLanguages = 100
	if len(f.seen) < maxLanguages && !f.seen[language] {
		f.seen[strings.Clone(language)] = true
	}
	if f.wanted == "" {
		return key, true
	}
	return word, word != "" && strings.EqualFold(language, f.wanted)
}

func (f *languageFilter) noMatchError() error {
	if f.tagged == 0 {
		return base.Errorf(ErrEmpty,
			"LANGUAGE picks keys such as /c/%s/cat, and this file has none; leave LANGUAGE out", f.wanted)
	}
	return base.Errorf(ErrEmpty, "no key is in the language %q; the file has %q",
		f.wanted, slices.Sorted(maps.Keys(f.seen)))
}

// hint suggests a language if none was chosen and most rows have one.
func (f *languageFilter) hint(rows int) string {
	if f.wanted != "" || f.tagged*2 <= rows {
		return ""
	}
	return "the keys have the form /c/en/cat; add LANGUAGE en to keep one language's words without the prefix"
}
