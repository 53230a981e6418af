package vecfile

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

type row struct {
	word   string
	vector []float32
}

// rows is a Model.
type rows []row

func (m rows) Len() int        { return len(m) }
func (m rows) Dimensions() int { return len(m[0].vector) }

func (m rows) All() iter.Seq2[string, []float32] {
	return func(yield func(string, []float32) bool) {
		for _, r := range m {
			if !yield(r.word, r.vector) {
				return
			}
		}
	}
}

// String tells any two float32 values apart, even 0 and -0.
func (m rows) String() string {
	var lines []string
	for _, r := range m {
		lines = append(lines, fmt.Sprintf("%+q%v", r.word, r.vector))
	}
	return strings.Join(lines, " ")
}

// pets is the model that most tests spell in some way.
var pets = rows{{"cat", []float32{0.5, -1.25, 2}}, {"dog", []float32{-0.75, 0.125, 3.5}}}

const petsText = "cat 0.5 -1.25 2\ndog -0.75 0.125 3.5\n"

// A result is everything that came of reading a file.
type result struct {
	rows     rows
	format   Format
	warnings string
	err      error
}

func drain(r *Reader, err error) (got result) {
	if err != nil {
		return result{err: err}
	}
	for err == nil {
		var next row
		next.word, next.vector, err = r.Read()
		if err == nil {
			got.rows = append(got.rows, row{next.word, slices.Clone(next.vector)})
		}
	}
	got.format, got.warnings, got.err = r.Format(), strings.Join(r.Warnings(), "\n"), r.Close()
	if err != io.EOF { //nolint:errorlint // Read must not wrap io.EOF.
		got.err = err
	}
	return got
}

func read(t testing.TB, content string, opts Options) result {
	return drain(NewReader(t.Context(), strings.NewReader(content), opts))
}

type files map[string]string

// open saves the files in a new folder and reads the named one, or the folder.
func (f files) open(t testing.TB, name string, opts Options) result {
	t.Helper()
	dir := t.TempDir()
	for name, content := range f {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return drain(Open(t.Context(), filepath.Join(dir, name), opts))
}

// want checks the rows, and that there is a warning with the given text or,
// for "", none.
func (r result) want(t testing.TB, want rows, warning string) {
	t.Helper()
	if r.err != nil || r.rows.String() != want.String() {
		t.Errorf("got %v, %v\nwant %v", r.rows, r.err, want)
	}
	if !strings.Contains(r.warnings, warning) || warning == "" && r.warnings != "" {
		t.Errorf("got the warnings %q, want %q", r.warnings, warning)
	}
}

func (r result) wantError(t testing.TB, class error, message string) {
	t.Helper()
	if !errors.Is(r.err, class) || !strings.Contains(r.err.Error(), message) {
		t.Errorf("got the error %v after %.200v\nwant %q: %s", r.err, r.rows, class, message)
	}
}

// packed returns values in little-endian binary, and strings as they are.
func packed(values ...any) string {
	var b []byte
	for _, value := range values {
		if text, ok := value.(string); ok {
			value = []byte(text)
		}
		var err error
		b, err = binary.Append(b, binary.LittleEndian, value)
		if err != nil {
			panic(err)
		}
	}
	return string(b)
}

func closed(w io.WriteCloser, content string) {
	if _, err := io.WriteString(w, content); errors.Join(err, w.Close()) != nil {
		panic(err)
	}
}

func gzipped(content string) string {
	var b bytes.Buffer
	closed(gzip.NewWriter(&b), content)
	return b.String()
}

func zstdCompressed(content string) string {
	var b bytes.Buffer
	w, _ := zstd.NewWriter(&b)
	closed(w, content)
	return b.String()
}

func (f files) zipped() string {
	var b bytes.Buffer
	archive := zip.NewWriter(&b)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		w, _ := archive.Create(name)
		_, _ = io.WriteString(w, f[name])
	}
	_ = archive.Close()
	return b.String()
}

func npyFile(kind, shape string, columnMajor bool, data any) string {
	order := map[bool]string{false: "False", true: "True"}[columnMajor]
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", kind, order, shape)
	return packed("\x93NUMPY\x01\x00", uint16(len(header)), header, data)
}

func safetensorsFile(header string, data ...any) string {
	return packed(uint64(len(header)), header) + packed(data...)
}

var (
	petsNumbers = slices.Concat(pets[0].vector, pets[1].vector)
	petsBinary  = packed("2 3\ncat ", pets[0].vector, "\ndog ", pets[1].vector, "\n")
	petsNpy     = npyFile("<f4", "2, 3", false, petsNumbers)
	petsTensors = safetensorsFile(`{"embeddings":{"dtype":"F32","shape":[2,3],"data_offsets":[0,24]}}`, petsNumbers)
)

const petsTokenizer = `{"model":{"vocab":{"cat":0,"dog":1}}}`
