package vecfile

import (
	"context"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/cluedb/cluedb/store/atomicfile"
)

// Model is what WriteFile writes.
type Model interface {
	Len() int
	Dimensions() int
	// All yields the rows in order. It may be ranged over more than once.
	All() iter.Seq2[string, []float32]
}

// graphModel is a Model that can be written in the Coder format.
type graphModel interface {
	WriteCoderGraph(ctx context.Context, w io.Writer) error
}

// WriteFile writes m to path, compressed if that ends in ".gz" or ".zst", and
// returns the paths that it wrote: NumPy adds a word list. If it fails, existing
// files are as they were. The Coder format needs m to have the method
//
//	WriteCoderGraph(ctx context.Context, w io.Writer) error
func WriteFile(ctx context.Context, path string, format Format, m Model) (written []string, err error) {
	if !slices.Contains(WritableFormats(), format) {
		return nil, unwritableFormatError(string(format))
	}
	var write func(io.Writer) error
	switch format {
	case NumPy:
		return writeNumPy(ctx, path, m)
	case Coder:
		graph, ok := m.(graphModel)
		if !ok {
			return nil, errorf(ErrUnwritable, "the coder format needs a graph, and this model has none")
		}
		write = func(w io.Writer) error { return graph.WriteCoderGraph(ctx, w) }
	default:
		if err := checkStartReadsBack(ctx, format, m); err != nil {
			return nil, err
		}
		write = func(w io.Writer) error { return writeRows(ctx, w, format, m) }
	}
	if err := atomicfile.Write(path, compressing(path, write)); err != nil {
		return nil, err
	}
	return []string{path}, nil
}

// compressing returns write behind the compression that path's extension asks for.
func compressing(path string, write func(io.Writer) error) func(io.Writer) error {
	return func(w io.Writer) (err error) {
		var compressor io.WriteCloser
		switch strings.ToLower(filepath.Ext(path)) {
		case ".gz":
			compressor = gzip.NewWriter(w)
		case ".zst":
			if compressor, err = zstd.NewWriter(w); err != nil {
				return err
			}
		default:
			return write(w)
		}
		if err := write(compressor); err != nil {
			_ = compressor.Close() // The first error is the one to report.
			return err
		}
		return compressor.Close()
	}
}

func writeRows(ctx context.Context, w io.Writer, format Format, m Model) error {
	if err := checkDimensions(int64(m.Dimensions())); err != nil {
		return errorf(ErrUnwritable, "%v", err)
	}
	e := encoders[format]
	var buffer []byte
	if e.appendHeader != nil {
		buffer = e.appendHeader(buffer, m.Len(), m.Dimensions())
	}
	rows := 0
	for word, vector := range m.All() {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := checkWritable(format, word, vector, m.Dimensions()); err != nil {
			return err
		}
		rows++
		if buffer = e.appendRow(buffer, word, vector); len(buffer) >= readSize {
			if _, err := w.Write(buffer); err != nil {
				return err
			}
			buffer = buffer[:0]
		}
	}
	if rows != m.Len() {
		return errorf(ErrUnwritable, "the model has a length of %d but yields %s", m.Len(), plural(rows, "row"))
	}
	_, err := w.Write(buffer)
	return err
}

func checkWritable(format Format, word string, vector []float32, dimensions int) error {
	if len(vector) != dimensions {
		return errorf(ErrUnwritable, "%s has %s in a model of %d dimensions", excerpt(word), plural(len(vector), "number"), dimensions)
	}
	if err := checkRow(word, vector); err != nil {
		return errorf(ErrUnwritable, "%v", err)
	}
	if holds := encoders[format].holds; holds != nil && !holds(word) {
		return unwritableWordError(format, word)
	}
	return nil
}

func unwritableWordError(format Format, word string) error {
	others := string(JSONLines)
	if format != CSV && encoders[CSV].holds(word) {
		others = string(CSV) + " or " + others
	}
	return errorf(ErrUnwritable, "the %s format cannot hold the word %s; use %s, which can", format, excerpt(word), others)
}

// checkStartReadsBack reads m's first rows back, since a file is recognised by
// them: a first word may look like a byte order mark, a header or another format.
func checkStartReadsBack(ctx context.Context, format Format, m Model) error {
	start := firstRows{m, min(m.Len(), sampleLines)}
	var file strings.Builder
	if err := writeRows(ctx, &file, format, start); err != nil {
		return err
	}
	r, err := NewReader(ctx, strings.NewReader(file.String()), Options{})
	if err == nil {
		defer r.Close()
	}
	for word, vector := range start.All() {
		var readWord string
		var readVector []float32
		if err == nil {
			readWord, readVector, err = r.Read()
		}
		if readWord != word || !slices.Equal(readVector, vector) {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			return unwritableWordError(format, word)
		}
	}
	return nil
}

// firstRows is a Model cut short.
type firstRows struct {
	Model
	rows int
}

func (m firstRows) Len() int { return m.rows }

func (m firstRows) All() iter.Seq2[string, []float32] {
	return func(yield func(string, []float32) bool) {
		left := m.rows
		for word, vector := range m.Model.All() {
			if left--; left < 0 || !yield(word, vector) {
				return
			}
		}
	}
}
