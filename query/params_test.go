package query

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/store"
)

func TestParametersAreValues(t *testing.T) {
	s := newSession(t, Options{Params: Params{"model": "my items"}})
	exec(t, s, "CREATE MODEL $model DIMENSIONS 2")
	for i, text := range []string{"it's", `"word"`, "a'); DROP MODEL toy; --", "two\nlines", "$n", "NULL", "007", "’“\x00", "rank"} {
		with := s.With(Params{"text": text, "v": []float32{-1.5, 1e-7}, "n": -i, "none": nil, "yes": true, "list": []string{text, "x"}})
		exec(t, with, "INSERT $text $v WITH (text = $text, n = $n, gone = $none, yes = $yes)")
		for _, where := range []string{"word = $text", "text = $text AND yes = $yes", "text IN $list", "n = $n", "n IN ($n)"} {
			got := exec(t, with, "SELECT word, vector, text, n FROM $model WHERE "+where).Rows
			if want := [][]any{{text, []float32{-1.5, 1e-7}, text, -i}}; !reflect.DeepEqual(got, want) {
				t.Errorf("%q, where %s: got %v", text, where, got)
			}
		}
	}
	_ = mustFail(t, s, "SELECT $text", CodeSyntax) // With leaves the session's own parameters alone.
}

func TestParametersInSearches(t *testing.T) {
	s := toySession(t)
	with := s.With(Params{"w": "cat", "n": uint8(2), "text": "The cat!", "ws": []any{"cat", "king"}, "vs": [][]float64{{1, 0, 0, 0, 0}}})
	for statement, plain := range map[string]string{
		"NEAR $w LIMIT $n": "NEAR cat LIMIT 2", "NEAR TEXT $text": "NEAR cat", "NEAR $n*$w - dog": "NEAR 2*cat - dog",
		"NEAR EACH $ws": "NEAR EACH (cat, king)", "NEAR EACH $vs": "NEAR EACH ([1 0 0 0 0])", "CLUE FOR $ws": "CLUE FOR (cat, king)",
	} {
		if got, want := transcribe(exec(t, with, statement), nil), transcribe(exec(t, s, plain), nil); !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", statement, got, want)
		}
	}
	for _, value := range []any{math.NaN(), struct{}{}, []byte("cat"), map[string]any{}, [][][]int{{{1}}}} {
		if e := mustFail(t, s.With(Params{"x": value}), "NEAR $x", CodeSyntax); !strings.Contains(e.Message, "parameter $x") {
			t.Errorf("%v: %v", value, e)
		}
	}
	_ = mustFail(t, s.With(Params{"key": nil}), "INSERT $key AS cat", CodeSyntax)
	if got := exec(t, s.With(Params{"ranks": []float64{1, 3}}), "SELECT rank WHERE rank IN $ranks").Rows; len(got) != 2 {
		t.Errorf("floats as a list give %v", got)
	}
	_ = mustFail(t, with, "NEW SEMANTLE WHERE word != $w", CodeSyntax)
	exec(t, s, "INSERT $cat AS cat; GET $cat") // Without parameters it is a word.
}

func TestAFloat32FieldEqualsItsParameter(t *testing.T) {
	s, price := toySession(t), float32(19.99)
	record := store.Record{Key: "cat", Vector: []float32{1, 0, 0, 0, 0}, Fields: map[string]any{"price": price}}
	if err := storeOf(s).Model("toy").PutRecord(t.Context(), record); err != nil {
		t.Fatal(err)
	}
	if got := exec(t, s.With(Params{"p": price}), "SELECT word WHERE price = $p AND price = 19.99").Rows; len(got) != 1 {
		t.Errorf("got %v", got)
	}
}
