package vecfile

import (
	"context"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/store/vecfile/internal/text"
)

var rowFormats = []Format{Word2Vec, Word2VecBinary, GloVe, CSV, JSONLines, NumPy}

func roundTrip(t testing.TB, path string, format Format, m Model) result {
	if _, err := WriteFile(t.Context(), path, format, m); err != nil {
		return result{err: err}
	}
	return drain(Open(t.Context(), path, Options{}))
}

func TestFloatsRoundTripBitForBit(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	m := rows{{"edges",
		[]float32{float32(math.Copysign(0, -1)), math.SmallestNonzeroFloat32, math.MaxFloat32, 16777216}}}
	for len(m) < 500 {
		next := row{"w" + strings.Repeat("é", len(m)%7), make([]float32, 4)}
		for i := range next.vector {
			next.vector[i] = math.Float32frombits(rng.Uint32() &^ (1 << (23 + rng.IntN(8))))
		}
		m = append(m, next)
	}
	for _, format := range rowFormats {
		for _, name := range []string{"v", "v.gz", "v.x.zst"} {
			got := roundTrip(t, filepath.Join(t.TempDir(), name), format, m)
			got.want(t, m, "")
			if got.format != format {
				t.Errorf("%s read back as %s", format, got.format)
			}
		}
	}
}

// awkwardWords would upset a careless writer or reader.
var awkwardWords = []string{
	"ice cream", " a", "a\n", "a\rb", "\t", "a\tb", "\x00", `"`, `"a"`, `""""`, ",", "a;b", "=1+1", "'=1", "'",
	"-", "@a", "caf\xe9",
	"\ufeffa", "\u00a0", "\u2028", "1990", "0.5", "nan", "word", "[1]", `{"a"`, "<html>", "\x1f\x8b", `a\`, "Total",
}

// checkWordsSurvive requires m to come back whole or, outside JSON Lines, to be
// refused with advice.
func checkWordsSurvive(t *testing.T, path string, format Format, m rows) {
	t.Helper()
	got := roundTrip(t, path, format, m)
	refused := format != JSONLines && errors.Is(got.err, ErrUnwritable) && strings.Contains(got.err.Error(), "jsonl")
	if !refused && (got.err != nil || got.rows.String() != m.String()) {
		t.Errorf("%s: wrote %v\nread %v, %v", format, m, got.rows, got.err)
	}
}

func TestWordsSurviveOrAreRefused(t *testing.T) {
	skipIfShort(t)
	path := filepath.Join(t.TempDir(), "v")
	for _, word := range awkwardWords {
		odd := row{word, []float32{0, 1, 2}}
		for _, format := range rowFormats {
			checkWordsSurvive(t, path, format, rows{odd, pets[0]})
			checkWordsSurvive(t, path, format, append(slices.Repeat(pets, text.SampleLines), odd))
		}
		if !strings.Contains(word, "\n") {
			if got := roundTrip(t, path, CSV, rows{odd}); got.rows.String() != (rows{odd}).String() {
				t.Errorf("CSV gave %v, %v for %q", got.rows, got.err, word)
			}
		}
	}
}

func TestWrittenBytes(t *testing.T) {
	m := rows{{"=caf\xe9", []float32{1, -0.5}}}
	for format, want := range map[Format]string{
		Word2Vec:       "1 2\n=caf\xe9 1.0 -0.5\n",
		GloVe:          "=caf\xe9 1.0 -0.5\n",
		Word2VecBinary: packed("1 2\n=caf\xe9 ", m[0].vector, "\n"),
		CSV:            "word,dim1,dim2\n'=caf\xe9,1.0,-0.5\n",
		JSONLines:      `{"word":"=caf\udce9","vector":[1.0,-0.5]}` + "\n",
	} {
		path := filepath.Join(t.TempDir(), "v")
		written, err := WriteFile(t.Context(), path, format, m)
		if got, _ := os.ReadFile(path); err != nil || string(got) != want || !slices.Equal(written, []string{path}) {
			t.Errorf("%s: wrote %q to %v, %v; want %q", format, got, written, err, want)
		}
	}
}

func TestAFailedExportChangesNothing(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, format := range rowFormats {
		path := filepath.Join(t.TempDir(), "v.gz")
		roundTrip(t, path, format, pets).want(t, pets, "")
		narrow := append(slices.Repeat(pets, text.SampleLines), row{"eel", []float32{1}})
		roundTrip(t, path, format, narrow).wantError(t, ErrUnwritable, `"eel" has 1 number`)
		if _, err := WriteFile(cancelled, path, format, pets[:1]); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: cancelling gave %v", format, err)
		}
		drain(Open(t.Context(), path, Options{})).want(t, pets, "")
	}
	roundTrip(t, os.DevNull, NumPy, pets).wantError(t, ErrUnwritable, "two files")
	phrase := rows{{"ice cream", []float32{1}}}
	roundTrip(t, filepath.Join(t.TempDir(), "v"), Word2Vec, phrase).wantError(t,
		ErrUnwritable, `"ice cream"; use csv or jsonl`)
}

type petsWithGraph struct{ rows }

func (petsWithGraph) WriteCoderGraph(_ context.Context, w io.Writer) error {
	_, err := io.WriteString(w, petsGraph)
	return err
}

func TestCoderNeedsAGraph(t *testing.T) {
	path := filepath.Join(t.TempDir(), "v")
	roundTrip(t, path, Coder, petsWithGraph{pets}).want(t, pets, "")
	roundTrip(t, path, Coder, pets).wantError(t, ErrUnwritable, "needs a graph")
	roundTrip(t, path, FastText, pets).wantError(t, ErrFormat, "choose one of")
}

func TestFormatNames(t *testing.T) {
	names := map[string]Format{
		"Word2Vec_BIN": Word2VecBinary, "JSON Lines": JSONLines, "coder/hnsw": Coder, "parquet": "",
	}
	for _, format := range WritableFormats() {
		names[string(format)] = format
	}
	for name, want := range names {
		if got, err := ParseFormat(name); got != want || errors.Is(err, ErrFormat) != (want == "") {
			t.Errorf("ParseFormat(%q) = %q, %v", name, got, err)
		}
	}
	for path, want := range map[string]Format{"a.vec": Word2Vec, "a.b.BIN.gz": Word2VecBinary, "a.csv.zst": CSV,
		"a.gz": "", "csv": ""} {
		if got, ok := FormatForPath(path); got != want || ok != (want != "") {
			t.Errorf("FormatForPath(%q) = %q, %v", path, got, ok)
		}
	}
}
