package vecfile

import (
	"bufio"
	"context"
	"io"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/cluedb/cluedb/store/atomicfile"
	"github.com/cluedb/cluedb/store/vecfile/internal/base"
	"github.com/cluedb/cluedb/store/vecfile/internal/tensor"
	"github.com/cluedb/cluedb/store/vecfile/internal/text"
)

// Model is what WriteFile writes. If it has the methods Columns and Entries of a [store.Snapshot], the formats that
// hold fields keep them.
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

// WriteFile writes m to path, compressed if that ends in ".gz" or ".zst", and returns the paths that it wrote: NumPy
// adds a word list. If it fails, existing files are as they were. It does not replace a read-only file, and writes
// directly to a pipe or device. The Coder format needs m to have the method
//
//	WriteCoderGraph(ctx context.Context, w io.Writer) error
func WriteFile(ctx context.Context, path string, format Format, m Model) (written []string, err error) {
	if format == NumPy {
		return writeNumPy(ctx, path, m)
	}
	write, err := prepare(ctx, format, m)
	if err != nil {
		return nil, err
	}
	if err := replaceFile(path, compressing(path, write)); err != nil {
		return nil, err
	}
	return []string{path}, nil
}

// Write is like [WriteFile] for a stream, which it does not compress. It cannot write NumPy, which is two files.
// If it fails, some rows may have been written.
func Write(ctx context.Context, w io.Writer, format Format, m Model) error {
	write, err := prepare(ctx, format, m)
	if err != nil {
		return err
	}
	return write(w)
}

var errTwoFiles = base.Errorf(ErrUnwritable,
	"the npy format is two files, an array and a word list, so it cannot go to a stream, pipe or device")

// prepare makes the checks that need no output, and returns the function that writes m as one file.
func prepare(ctx context.Context, format Format, m Model) (write func(io.Writer) error, err error) {
	switch {
	case !slices.Contains(WritableFormats(), format):
		return nil, unwritableFormatError(string(format))
	case format == NumPy:
		return nil, errTwoFiles
	case format == Coder:
		graph, ok := m.(graphModel)
		if !ok {
			return nil, base.Errorf(ErrUnwritable, "the coder format needs a graph, and this model has none")
		}
		return func(w io.Writer) error { return graph.WriteCoderGraph(ctx, w) }, nil
	}
	s := newSource(format, m)
	if err := checkStartReadsBack(ctx, format, s); err != nil {
		return nil, err
	}
	return func(w io.Writer) error { return writeRows(ctx, w, format, s) }, nil
}

// replaceFile is atomicfile.Write, but for a read-only file, which renaming another over it would not respect.
func replaceFile(path string, write func(io.Writer) error) error {
	info, err := os.Stat(path)
	if err == nil && info.Mode().IsRegular() && info.Mode().Perm()&0o200 == 0 && !atomicfile.IsStream(path) {
		readOnly := base.Errorf(fs.ErrPermission, "the file is read-only, so it was not replaced")
		return &fs.PathError{Op: "write", Path: path, Err: readOnly}
	}
	return atomicfile.Write(path, write)
}

// compressing returns write behind the compression that path's extension asks for.
func compressing(path string, write func(io.Writer) error) func(io.Writer) error {
	return func(w io.Writer) (err error) {
		var compressor io.WriteCloser
		switch strings.ToLower(filepath.Ext(path)) {
		case ".gz":
			compressor = gzip.NewWriter(w)
		case ".zst":
			compressor, err = zstd.NewWriter(w)
			if err != nil {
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

func writeRows(ctx context.Context, w io.Writer, format Format, s source) error {
	if err := base.CheckDimensions(int64(s.dimensions)); err != nil {
		return base.Errorf(ErrUnwritable, "%v", err)
	}
	e := encoders[format]
	var buffer []byte
	if e.appendHeader != nil {
		buffer = e.appendHeader(buffer, s.rows, s.dimensions)
	}
	var appendFields fieldEncoder
	switch {
	case len(s.names) == 0:
	case format == CSV:
		buffer, appendFields = appendCSVNames(buffer, s.names), csvFields(s.names)
	default:
		appendFields = jsonFields(s.names)
	}
	rows := 0
	for entry := range s.entries {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := checkWritable(format, entry.Word, entry.Vector, s.dimensions); err != nil {
			return err
		}
		rows++
		start := len(buffer)
		buffer = e.appendRow(buffer, entry.Word, entry.Vector)
		if appendFields != nil {
			buffer = appendFields(buffer, entry.Fields)
		}
		if len(buffer)-start > base.MaxLineBytes {
			return base.Errorf(ErrUnwritable, "in the %s format, the record %s would pass the limit of %s for a row",
				format, base.Excerpt(entry.Word), humanize.IBytes(base.MaxLineBytes))
		}
		if len(buffer) >= base.ReadSize {
			if _, err := w.Write(buffer); err != nil {
				return err
			}
			buffer = buffer[:0]
		}
	}
	if rows != s.rows {
		return base.Errorf(ErrUnwritable, "the model has a length of %d but yields %s",
			s.rows, base.Plural(rows, "row"))
	}
	_, err := w.Write(buffer)
	return err
}

func checkWritable(format Format, word string, vector []float32, dimensions int) error {
	if len(vector) != dimensions {
		return base.Errorf(ErrUnwritable, "%s has %s in a model of %d dimensions",
			base.Excerpt(word), base.Plural(len(vector), "number"), dimensions)
	}
	if err := checkRow(word, vector); err != nil {
		return base.Errorf(ErrUnwritable, "%v", err)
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
	return base.Errorf(ErrUnwritable, "the %s format cannot hold the word %s; use %s, which can",
		format, base.Excerpt(word), others)
}

// checkStartReadsBack reads s's first rows back, since a file is recognised by
// them: a first word may look like a byte order mark, a header or another format.
func checkStartReadsBack(ctx context.Context, format Format, s source) error {
	start := s.first(text.SampleLines)
	var file strings.Builder
	if err := writeRows(ctx, &file, format, start); err != nil {
		return err
	}
	r, err := NewReader(ctx, strings.NewReader(file.String()), Options{})
	if err == nil {
		defer r.Close()
	}
	for entry := range start.entries {
		var word string
		var vector []float32
		if err == nil {
			word, vector, err = r.Read()
		}
		switch {
		case word == entry.Word && slices.Equal(vector, entry.Vector) && maps.Equal(r.Fields(), entry.Fields.Map()):
		case ctx.Err() != nil:
			return ctx.Err()
		case len(s.names) > 0:
			return base.Errorf(ErrUnwritable, "in the %s format, the record %s would not read back the same; "+
				"try another format, or BACKUP", format, base.Excerpt(entry.Word))
		default:
			return unwritableWordError(format, entry.Word)
		}
	}
	return nil
}

func writeNumPy(ctx context.Context, path string, m Model) ([]string, error) {
	if atomicfile.IsStream(path) {
		return nil, errTwoFiles
	}
	list, err := encodeWordList(m)
	if err != nil {
		return nil, err
	}
	array := base.TrimCompression(path)
	listPath := strings.TrimSuffix(array, filepath.Ext(array)) + tensor.WordListSuffix
	writeArray := compressing(path, func(w io.Writer) error { return writeRows(ctx, w, NumPy, newSource(NumPy, m)) })

	// Neither file is replaced until both are written out.
	err = replaceFile(path, func(w io.Writer) error {
		if err := writeArray(w); err != nil {
			return err
		}
		if buffered, ok := w.(*bufio.Writer); ok {
			if err := buffered.Flush(); err != nil {
				return err
			}
		}
		return replaceFile(listPath, func(w io.Writer) error {
			_, err := w.Write(list)
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	return []string{path, listPath}, nil
}

// encodeWordList returns m's words, one to a line, if they read back the same.
func encodeWordList(m Model) ([]byte, error) {
	var list []byte
	rows := 0
	for word := range m.All() {
		if strings.ContainsAny(word, "\r\n") || strings.Trim(word, " \x1a") != word {
			return nil, unwritableWordError(NumPy, word)
		}
		list = append(append(list, word...), '\n')
		rows++
	}
	readBack, _ := tensor.ParseWordList(list, int64(rows))
	for word := range m.All() {
		if len(readBack) == 0 || readBack[0] != word {
			return nil, unwritableWordError(NumPy, word)
		}
		readBack = readBack[1:]
	}
	return list, nil
}
