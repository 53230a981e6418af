package query

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/store"
)

func TestResultsMarshalAsTheCommandPrints(t *testing.T) {
	r := exec(t, toySession(t), "SELECT word, rank, 1/0 AS none, rank/4 AS part WHERE word IN (cat) AND false OR rank = 1")
	word := r.Row(0).Get("word")
	row := fmt.Sprintf(`{"word":%q,"rank":1,"none":null,"part":0.25}`, word)
	for want, values := range map[string][]any{
		row: {r.Row(0)},
		`{"rows":[` + row + `],"summary":{"model":"toy","warnings":[]}}`: {r, *r},
		`{"rows":[],"summary":{"message":"Done.","warnings":["x"]}}`:     {Result{Message: "Done.", Warnings: []string{"x"}}},
	} {
		for _, value := range values {
			if got := string(must(json.Marshal(value))); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
}

func TestErrorsMarshalAsTheCommandPrints(t *testing.T) {
	const want = `{"code":"invalid","message":"there is nothing to undo","line":1,"column":1,"suggestions":[]}`
	if got := string(must(json.Marshal(mustFail(t, toySession(t), "UNDO", CodeInvalid)))); got != want {
		t.Errorf("got %s", got)
	}
}

func TestScan(t *testing.T) {
	r := exec(t, toySession(t), "CLUE FOR (cat, dog) AVOID (king) LIMIT 2")
	var clues []struct {
		Clue         string
		N            int
		Targets      []string
		DangerSide   string `json:"danger_side"`
		Similarities map[string]float32
	}
	if err := r.Scan(&clues); err != nil || len(clues) != len(r.Rows) {
		t.Fatalf("got %v, %v", clues, err)
	}
	got, want := clues[0], r.Row(0)
	if got.Clue != want.Get("clue") || got.N != 2 || len(got.Targets) != 2 || got.DangerSide != "opponent" ||
		got.Similarities["cat"] != want.Get("similarities").(Fields).Get("cat") {
		t.Errorf("got %+v from %v", got, want)
	}
	var wrong struct{ Clue int }
	if err := want.Scan(&wrong); err == nil || !strings.Contains(strings.ToLower(err.Error()), "clue") {
		t.Errorf("text as a number: %v", err)
	}
}

func TestStreamGivesWhatRunDoes(t *testing.T) {
	inScratchFolder(t)
	held, streaming := toySession(t), toySession(t)
	for _, path := range transcriptFiles() {
		for _, text := range statementsIn(path) {
			if !strings.HasPrefix(text, "SELECT") && !strings.HasPrefix(text, "NEAR") && !strings.HasPrefix(text, "GET") ||
				strings.Contains(text, "random") {
				continue
			}
			var rows [][]any
			result, err := streaming.Stream(t.Context(), Source{text, 1, 1}, func(row Fields) error {
				var values []any
				for _, field := range row {
					values = append(values, field.Value)
				}
				rows = append(rows, values)
				return nil
			})
			if err == nil {
				result.Rows = append(result.Rows, rows...)
			}
			if got, want := transcribe(result, err), transcribe(held.Exec(t.Context(), text)); !slices.Equal(got, want) {
				t.Errorf("%s:\n got %q\nwant %q", text, got, want)
			}
		}
	}
}

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // What a pool holds survives one.
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAStreamedSelectKeepsNoRows(t *testing.T) {
	const words = 2000
	s := newSession(t, Options{})
	importRandom(t, s, words, 64, store.ImportOptions{NoIndex: true})
	var rows, early, late int
	before := liveBytes()                                        // Earlier tests may still be letting go of theirs.
	statement := "SELECT word" + strings.Repeat(", vector", 100) // 50 MB in all
	must(s.Stream(t.Context(), Source{Text: statement}, func(Fields) error {
		rows++
		switch rows {
		case 1:
			early = liveBytes()
		case words:
			late = liveBytes()
		}
		return nil
	}))
	if late == 0 || max(early, late)-max(before, liveBytes()) > 10<<20 {
		t.Errorf("%d bytes were live at the first of %d rows, %d at the last and %d after", early, rows, late, liveBytes())
	}
	runtime.KeepAlive(s)
}

func TestAStreamStopsWhenTold(t *testing.T) {
	s, enough := toySession(t), errors.New("enough")
	for _, statement := range []string{"SELECT word", "SELECT DISTINCT word", "SELECT word ORDER BY word", "GET cat, dog", "NEAR cat"} {
		for _, want := range []error{enough, context.Canceled} {
			ctx, cancel := context.WithCancel(t.Context())
			rows := 0
			_, err := s.Stream(ctx, Source{Text: statement}, func(Fields) error {
				rows++
				cancel()
				if errors.Is(want, enough) {
					return enough
				}
				return nil
			})
			if cancel(); rows != 1 || !errors.Is(err, want) {
				t.Errorf("%s: %v after %d rows, want %v", statement, err, rows, want)
			}
		}
	}
}

func TestWhatCannotStreamHasALimit(t *testing.T) {
	skipIfShort(t)
	s := newSession(t, Options{})
	importRandom(t, s, 1000, 2, store.ImportOptions{NoIndex: true})
	_ = mustFail(t, s, "SELECT word ORDER BY '"+strings.Repeat("x", 1<<20)+"'", CodeLimit)
}
