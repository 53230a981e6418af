package vecfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/store"
)

// withFields is a Model with fields.
type withFields struct {
	rows
	columns []store.Column
	fields  []store.Fields
}

var _ fieldModel = (*store.Snapshot)(nil)

func (m withFields) Columns() []store.Column { return m.columns }

func (m withFields) Entries() iter.Seq[store.Entry] {
	return func(yield func(store.Entry) bool) {
		for i, r := range m.rows {
			if !yield(store.Entry{Word: r.word, Vector: r.vector, Fields: m.fields[i]}) {
				return
			}
		}
	}
}

func (m *withFields) add(t testing.TB, r row, values map[string]any) {
	var fields store.Fields
	encoded, err := json.Marshal(values)
	if err := errors.Join(err, json.Unmarshal(encoded, &fields)); err != nil {
		t.Fatal(err)
	}
	m.rows, m.fields = append(m.rows, r), append(m.fields, fields)
}

func written(t testing.TB, format Format, m Model) string {
	t.Helper()
	var file strings.Builder
	if err := Write(t.Context(), &file, format, m); err != nil {
		t.Fatalf("%s: %v", format, err)
	}
	return file.String()
}

func randomModel(t testing.TB, rng *rand.Rand) withFields {
	names := []string{
		"word", "Vector", "id", "text", "d0", "dim1", "dim2", "dim3", "metadata", "metadata.id", "embedding", "index",
		"key", "0.5", "[1]", "=a", "'=a", `a"b`, "a,b", " a ", "é", `\`, "Unnamed: 0",
	}
	texts := append([]string{"", "12", "-1", "01", "true", "null", "\n", "\r\n", "\na,1.0,2.0,", "\n{}\n", "\x1a"},
		awkwardWords...)
	numbers := []float64{0, -1, 0.1, 1999, 1 << 53, 1<<53 + 2, 1e21, -1e-7, math.MaxFloat64, 5e-324}
	pick := func(from []string) string { return from[rng.IntN(len(from))] }
	var m withFields
	for _, i := range rng.Perm(len(names))[:1+rng.IntN(6)] {
		m.columns = append(m.columns, store.Column{Name: names[i], Kind: store.Kind(1 + rng.IntN(3))})
	}
	dimensions, missing := 1+rng.IntN(3), rng.Float64()
	for i := range 1 + rng.IntN(1+rng.IntN(150)) {
		values := map[string]any{}
		for _, c := range m.columns {
			switch {
			case rng.Float64() < missing:
			case c.Kind == store.Text:
				values[c.Name] = pick(texts) + pick([]string{"", pick(texts)})
			case c.Kind == store.Number:
				values[c.Name] = numbers[rng.IntN(len(numbers))]
			default:
				values[c.Name] = rng.IntN(2) == 0
			}
		}
		key := strings.ReplaceAll(pick([]string{"", pick(awkwardWords)}), "\n", "") + fmt.Sprint(i)
		m.add(t, row{key, []float32{float32(i), -0.5, 1}[:dimensions]}, values)
	}
	return m
}

func TestFieldsRoundTrip(t *testing.T) {
	skipIfShort(t)
	for seed := range uint64(120) {
		m := randomModel(t, rand.New(rand.NewPCG(seed, 0)))
		for _, format := range []Format{CSV, JSONLines} {
			file := written(t, format, m)
			r, err := NewReader(t.Context(), strings.NewReader(file), Options{})
			if err != nil {
				t.Fatalf("seed %d: %v in\n%s", seed, err, file)
			}
			for want := range m.Entries() {
				key, vector, err := r.Read()
				fields := r.Fields()
				if key != want.Word || !slices.Equal(vector, want.Vector) || !maps.Equal(fields, want.Fields.Map()) {
					t.Fatalf("seed %d, %s: got %q %v %#v, %v\nwant %v", seed, format, key, vector, fields, err, want)
				}
			}
			if names := newSource(format, m).names; !slices.Equal(r.FieldNames(), names) {
				t.Errorf("seed %d, %s: got the fields %q, want %q", seed, format, r.FieldNames(), names)
			}
			if rest := drain(r, nil); rest.err != nil || len(rest.rows) > 0 {
				t.Errorf("seed %d, %s: then came %v, %v", seed, format, rest.rows, rest.err)
			}
		}
	}
}

func TestWrittenFields(t *testing.T) {
	m := withFields{columns: []store.Column{{Name: "tag", Kind: store.Text}, {Name: "year", Kind: store.Number}}}
	m.add(t, row{"a", []float32{1}}, map[string]any{"tag": "=1"})
	m.add(t, row{"b", []float32{2}}, map[string]any{"year": 1999})
	for format, want := range map[Format]string{
		CSV: "word,dim1,\"tag\",\"year\"\na,1.0,\"'=1\",\nb,2.0,,1999\n",
		JSONLines: `{"word":"a","vector":[1.0],"tag":"=1","year":null}` + "\n" +
			`{"word":"b","vector":[2.0],"year":1999}` + "\n",
		GloVe: "a 1.0\nb 2.0\n",
	} {
		if got := written(t, format, m); got != want {
			t.Errorf("%s: wrote %q, want %q", format, got, want)
		}
	}
	result{err: Write(t.Context(), io.Discard, NumPy, m)}.wantError(t, ErrUnwritable, "two files")

	m.add(t, row{"c", []float32{3}}, map[string]any{"tag": strings.Repeat("a 1\n", 120_000)})
	written(t, CSV, m)
	result{err: Write(t.Context(), io.Discard, JSONLines, m)}.wantError(t, ErrUnwritable, "limit of 1.0 MiB")
}

func TestAReadOnlyFileIsNotReplaced(t *testing.T) {
	for format, name := range map[Format]string{CSV: "v", NumPy: "v.words.txt"} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, name), []byte("kept"), 0o444); err != nil {
			t.Fatal(err)
		}
		roundTrip(t, filepath.Join(dir, "v"), format, pets).wantError(t, fs.ErrPermission, "read-only")
		entries, _ := os.ReadDir(dir)
		if content, _ := os.ReadFile(filepath.Join(dir, name)); string(content) != "kept" || len(entries) != 1 {
			t.Errorf("%s: left %q among %v", format, content, entries)
		}
	}
}

func TestFieldsGoThroughAStore(t *testing.T) {
	st, err := store.Open(t.TempDir(), store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer st.Close()
	const want = "word,dim1,dim2,\"title\",\"year\"\n7,1.0,0.0,\"Up, again\",2009\n" +
		"9,0.0,1.0,\"Her\n\"\"story\"\"\",\n"
	r, err := NewReader(t.Context(), strings.NewReader(films), Options{Key: "id"})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	if _, err := st.Import(t.Context(), "films", r, store.ImportOptions{}); err != nil {
		t.Fatal(err)
	}
	snapshot, err := st.Model("films").Snapshot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if got := written(t, CSV, snapshot); got != want {
		t.Errorf("wrote %q, want %q", got, want)
	}
}
