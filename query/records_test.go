package query

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cluedb/cluedb/store"
)

func TestABatchAnswersAsSingleSearchesDo(t *testing.T) {
	s := newSession(t, Options{})
	importRandom(t, s, 1500, 8, store.ImportOptions{NoIndex: true})
	words := column(exec(t, s, "SELECT word LIMIT 600"), "word")
	const clauses = " WHERE rank % 3 = 0 THRESHOLD 0.8 LIMIT 3"
	var want []string
	for _, word := range words {
		for _, row := range exec(t, s, "NEAR "+Quote(word)+clauses).Rows {
			want = append(want, fmt.Sprint(word, row[0], row[2]))
		}
	}
	var got []string
	for _, row := range exec(t, s.With(Params{"words": words}), "NEAR EACH $words"+clauses).Rows {
		got = append(got, fmt.Sprint(row[0], row[1], row[3]))
	}
	if len(want) < len(words) || !slices.Equal(got, want) {
		t.Errorf("the batch has %d rows, and the single searches %d", len(got), len(want))
	}
}

func TestUpdatesAtOnceAreNotLost(t *testing.T) {
	s := toySession(t)
	exec(t, s, "UPDATE SET n = 0")
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			own := NewSession(storeOf(s), Options{Model: "toy"})
			for range 10 {
				if _, err := own.Exec(t.Context(), "UPDATE SET n = n + 1 WHERE word = cat"); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	if got := exec(t, s, "GET cat").Row(0).Get("n"); got != 40 {
		t.Errorf("n is %v", got)
	}
}

func TestAScriptRunsTwice(t *testing.T) {
	inScratchFolder(t)
	const script = `IMPORT 'notes.csv' AS notes TEXT body APPEND
		IMPORT 'films.csv' AS films KEY id IF NOT EXISTS
		CREATE MODEL IF NOT EXISTS own DIMENSIONS 2; DELETE WHERE tag = 'old'; DELETE IF EXISTS b
		INSERT IF NOT EXISTS a [1, 0] WITH (tag = 'new'), b [0, 1] WITH (tag = 'old')
		USE notes`
	s := toySession(t)
	state := func() string {
		exec(t, s, script)
		return fmt.Sprint(exec(t, s, "SHOW MODELS").Rows, exec(t, s, "SELECT *, vector").Rows, exec(t, s, "SELECT word, tag FROM own").Rows)
	}
	if first, second := state(), state(); first != second {
		t.Errorf("first  %s\nsecond %s", first, second)
	}
	exec(t, s, "RENAME MODEL toy TO words")
	if got := exec(t, s, "NEAR TEXT 'Her dog?' FROM notes").Row(0).Get("word"); got != "n1" {
		t.Errorf("the nearest note is %v", got)
	}
}

func TestFieldsSurviveEveryWayOut(t *testing.T) {
	inScratchFolder(t)
	var stdout strings.Builder
	s := newSession(t, Options{Stdout: &stdout})
	const all = "SELECT word, vector, title, tag, year, seen"
	want := exec(t, s, "IMPORT 'films.csv' AS films KEY id; UPDATE SET title = '1984' WHERE key = d3; "+all).Rows
	if r := exec(t, s, "EXPORT films TO STDOUT"); !r.Silent || os.WriteFile("piped", []byte(stdout.String()), 0o666) != nil {
		t.Fatalf("got %+v", r)
	}
	for _, script := range []string{
		"IMPORT 'piped' AS copy", "EXPORT films TO 'out.csv'; IMPORT 'out.csv' AS copy REPLACE",
		"EXPORT films TO 'out.jsonl.gz'; IMPORT 'out.jsonl.gz' AS copy REPLACE",
		"BACKUP TO 'all'; DROP MODEL films; RESTORE FROM 'all'; USE films", "UPDATE SET tag = tag; COMPACT; CHECK",
	} {
		if got := exec(t, s, script+"; "+all).Rows; !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %v\nwant %v", script, got, want)
		}
	}
	exec(t, s, "INSERT sku [1, 0, 0], 3 [0, 1, 0]")
	_ = mustFail(t, s, "NEAR 'sku-3'", CodeUnknownWord)
	exec(t, s, "SET lookup loose; NEAR 'sku-3'")
}

func TestTheEmbedderCanBeReplaced(t *testing.T) {
	inScratchFolder(t)
	calls, failure := 0, error(nil)
	s := newSession(t, Options{Embedder: func(_ context.Context, texts []string) (vectors [][]float32, err error) {
		calls++
		for _, text := range texts {
			vectors = append(vectors, []float32{float32(strings.Count(text, "king")), float32(strings.Count(text, "frost")), 0.1})
		}
		return vectors, failure
	}})
	r := exec(t, s, "IMPORT 'notes.csv' AS notes TEXT body; NEAR EACH TEXT (frost, king) LIMIT 1")
	if got := column(r, "word"); !slices.Equal(got, []string{"n3", "n2"}) || calls != 2 {
		t.Errorf("got %v in %d calls", got, calls)
	}
	_ = mustFail(t, NewSession(storeOf(s), Options{}), "NEAR TEXT 'king' FROM notes", CodeInvalid)
	failure = errors.New("out of credit")
	if _, err := s.Exec(t.Context(), "IMPORT 'notes.csv' AS notes TEXT body REPLACE"); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}

func TestAnAppendedFileTakesTheModelsTextFields(t *testing.T) {
	inScratchFolder(t)
	s := newSession(t, Options{Stdin: strings.NewReader("id,title,year,x,y,z\nd9,1984,1949,0.1,0.2,0.3\n")})
	r := exec(t, s, "IMPORT 'films.csv' AS films KEY id; IMPORT STDIN AS films KEY id APPEND; SELECT title, year WHERE key = d9")
	if want := [][]any{{"1984", 1949}}; !reflect.DeepEqual(r.Rows, want) {
		t.Errorf("got %#v", r.Rows)
	}
}

func TestAppendingLosesNothing(t *testing.T) {
	inScratchFolder(t)
	s := toySession(t)
	if err := os.WriteFile("plain.csv", []byte("body,day\na cat,1\na king,2\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	// An empty model takes on what the import says of it.
	r := exec(t, s, "CREATE MODEL notes DIMENSIONS 5; IMPORT 'plain.csv' AS notes TEXT body USING toy APPEND; SHOW FIELDS")
	if r.Summary.Get("exact_keys") != true || r.Summary.Get("text_model") != "toy" {
		t.Errorf("the model has %v", r.Summary)
	}
	if e := mustFail(t, s, "IMPORT 'plain.csv' AS notes TEXT body APPEND", CodeInvalid); !strings.Contains(e.Message, "KEY") {
		t.Errorf("rows with no ids: %v", e)
	}
}

func TestEachLineIsOneQuery(t *testing.T) {
	s := newSession(t, Options{Stdin: strings.NewReader("Words\r\n\n red car \nTiger, Dragon\n\"Tiger, Dragon\"\n")})
	exec(t, s, "CREATE MODEL m DIMENSIONS 1; INSERT Words [1], 'red car' [1], 'Tiger, Dragon' [1]")
	got := column(exec(t, s, "NEAR EACH IN STDIN LIMIT 1"), "query")
	if want := []string{"Words", "red car", "Tiger, Dragon", "Tiger, Dragon"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
