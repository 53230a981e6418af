package vecfile

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/cluedb/cluedb/store/atomicfile"
	"github.com/cluedb/cluedb/store/vecfile/internal/base"
	"github.com/cluedb/cluedb/store/vecfile/internal/tensor"
	"github.com/cluedb/cluedb/store/vecfile/internal/text"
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

// WriteFile writes m to path, compressed if that ends in ".gz" or ".zst", and returns the paths that it wrote: NumPy
// adds a word list. If it fails, existing files are as they were. The Coder format needs m to have the method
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
	if err := checkStartReadsBack(ctx, format, m); err != nil {
		return nil, err
	}
	return func(w io.Writer) error { return writeRows(ctx, w, format, m) }, nil
}

// replaceFile is atomicfile.Write, but for a read-only file, which renaming another over it would not respect.
func replaceFile(path string, write func(io.Writer) error) error {
	info, err := os.Stat(path)
	if err == nil && info.Mode().IsRegular() && info.Mode().Perm()&0o200 == 0 && !atomicfile.IsStream(path) {
		return &fs.PathError{Op: "replace read-only file", Path: path, Err: fs.ErrPermission}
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

func writeRows(ctx context.Context, w io.Writer, format Format, m Model) error {
	if err := base.CheckDimensions(int64(m.Dimensions())); err != nil {
		return base.Errorf(ErrUnwritable, "%v", err)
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
		buffer = e.appendRow(buffer, word, vector)
		if len(buffer) >= base.ReadSize {
			if _, err := w.Write(buffer); err != nil {
				return err
			}
			buffer = buffer[:0]
		}
	}
	if rows != m.Len() {
		return base.Errorf(ErrUnwritable, "the model has a length of %d but yields %s",
			m.Len(), base.Plural(rows, "row"))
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

// checkStartReadsBack reads m's first rows back, since a file is recognised by
// them: a first word may look like a byte order mark, a header or another format.
func checkStartReadsBack(ctx context.Context, format Format, m Model) error {
	start := firstRows{m, min(m.Len(), text.SampleLines)}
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
			left--
			if left < 0 || !yield(word, vector) {
				return
			}
		}
	}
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
	writeArray := compressing(path, func(w io.Writer) error { return writeRows(ctx, w, NumPy, m) })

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

func appendNpyHeader(b []byte, rows, dimensions int) []byte {
	const version, alignment = "\x01\x00", 64
	text := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d), }", rows, dimensions)
	unpadded := len(tensor.NpyMagic) + len(version) + 2 + len(text) + 1
	text += strings.Repeat(" ", (alignment-unpadded%alignment)%alignment) + "\n"
	return append(binary.LittleEndian.AppendUint16(append(b, tensor.NpyMagic+version...), uint16(len(text))), text...)
}

// An encoder writes the rows of one format.
type encoder struct {
	appendHeader func(b []byte, rows, dimensions int) []byte // may be nil
	appendRow    func(b []byte, word string, vector []float32) []byte
	holds        func(word string) bool // nil if it holds any word
}

var encoders = map[Format]encoder{
	Word2Vec:       {appendCountHeader, appendTextRow, holdsInText},
	GloVe:          {nil, appendTextRow, holdsInText},
	Word2VecBinary: {appendCountHeader, appendBinaryRow, without(" \n\x00")},
	CSV:            {appendCSVHeader, appendCSVRow, without("\n")},
	JSONLines:      {nil, appendJSONRow, nil},
	NumPy:          {appendNpyHeader, appendFloats, nil},
}

func without(chars string) func(string) bool {
	return func(word string) bool { return !strings.ContainsAny(word, chars) }
}

// holdsInText refuses spaces, which we could read back but gensim could not.
func holdsInText(word string) bool {
	return !strings.ContainsAny(word, " \n") && (!strings.Contains(word, "\t") || strings.Trim(word, "\t") == "")
}

func appendCountHeader(b []byte, rows, dimensions int) []byte {
	return fmt.Appendf(b, "%d %d\n", rows, dimensions)
}

func appendTextRow(b []byte, word string, vector []float32) []byte {
	return append(appendNumbers(append(append(b, word...), ' '), vector, ' '), '\n')
}

func appendBinaryRow(b []byte, word string, vector []float32) []byte {
	return append(appendFloats(append(append(b, word...), ' '), word, vector), '\n')
}

func appendCSVHeader(b []byte, _, dimensions int) []byte {
	b = append(b, "word"...)
	for i := range dimensions {
		b = fmt.Appendf(b, ",%s%d", text.CSVNumberPrefix, i+1)
	}
	return append(b, '\n')
}

func appendCSVRow(b []byte, word string, vector []float32) []byte {
	if text.IsFormula([]byte(word)) {
		word = "'" + word // A spreadsheet then shows a word such as "=1+1" rather than running it.
	}
	if strings.ContainsAny(word, "\",;| \t\r") {
		word = `"` + strings.ReplaceAll(word, `"`, `""`) + `"`
	}
	return append(appendNumbers(append(append(b, word...), ','), vector, ','), '\n')
}

func appendJSONRow(b []byte, word string, vector []float32) []byte {
	b = append(b, `{"word":"`...)
	for len(word) > 0 {
		r, size := utf8.DecodeRuneInString(word)
		switch {
		case r == utf8.RuneError && size == 1:
			b = fmt.Appendf(b, `\u%04x`, text.EscapedByte+int(word[0]))
		case r < ' ', r == '\u0085', r == '\u2028', r == '\u2029': // Some programs end lines at the last three.
			b = fmt.Appendf(b, `\u%04x`, r)
		case r == '"', r == '\\':
			b = append(b, '\\', byte(r))
		default:
			b = append(b, word[:size]...)
		}
		word = word[size:]
	}
	return append(appendNumbers(append(b, `","vector":[`...), vector, ','), "]}\n"...)
}

func appendNumbers(b []byte, vector []float32, separator byte) []byte {
	for i, value := range vector {
		if i > 0 {
			b = append(b, separator)
		}
		start := len(b)
		b = strconv.AppendFloat(b, float64(value), 'g', -1, 32)
		// Without a point, Python reads -0 as the integer 0.
		if !bytes.ContainsAny(b[start:], ".e") {
			b = append(b, ".0"...)
		}
	}
	return b
}

// appendFloats writes a row without its word.
func appendFloats(b []byte, _ string, vector []float32) []byte {
	b, _ = binary.Append(b, binary.LittleEndian, vector) // It cannot fail for floats.
	return b
}
