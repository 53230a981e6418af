package listener

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
)

func terms(t *testing.T, space *solve.Space, words ...string) (all []solve.Term) {
	t.Helper()
	for _, word := range words {
		term, ok := space.Recognize(word)
		if !ok {
			t.Fatalf("%q is unknown", word)
		}
		all = append(all, term)
	}
	return all
}

func hear(t *testing.T, space *solve.Space, clues []string, cards ...string) []*Reading {
	t.Helper()
	l, err := New(t.Context(), space, WeightsFor(space), terms(t, space, cards...))
	if err != nil {
		t.Fatal(err)
	}
	readings, err := l.HearAll(t.Context(), terms(t, space, clues...))
	if err != nil {
		t.Fatal(err)
	}
	return readings
}

func TestEveryKindOfEvidenceIsFitted(t *testing.T) {
	for name, w := range fitted() {
		got, want := slices.Sorted(maps.Keys(w.Evidence)), slices.Sorted(slices.Values(w.Names()))
		if !slices.Equal(got, want) {
			t.Errorf("%s has weights for %v, but the evidence is %v; run make fit", name, got, want)
		}
	}
}

func TestReasons(t *testing.T) {
	for pair, want := range map[[2]string]string{
		{"snow", "ball"}: "snow+ball", {"ball", "snow"}: "snow+ball", {"bird", "robin"}: "a kind of bird",
		{"poodle", "dog"}: "poodle is a kind of dog", {"cave", "bat"}: "bat, as in vampire",
		{"pitch", "bat"}: "bat, as in baseball", {"banana", "monkey"}: "goes with banana",
		{"k", "kangaroo"}: "starts with k", {"banana", "piano"}: "", {"sofas", "armchairs"}: "goes with sofa",
		{"violist", "cellist"}: "close in meaning",
	} {
		if got := hear(t, solvetest.Starter(t), pair[:1], pair[1])[0].Reason(0); got != want {
			t.Errorf("%v: got %q, want %q", pair, got, want)
		}
	}
}

func TestAClueIsReadTheSameInAnyCompany(t *testing.T) {
	space, cards := solvetest.Starter(t), []string{"bat", "tiktok", "xylem", "moon"}
	clues := []string{"vampire", "colour", "color", "phloem", "gandalf"}
	for i, together := range hear(t, space, clues, cards...) {
		if alone := hear(t, space, clues[i:i+1], cards...)[0]; !slices.Equal(alone.Support, together.Support) {
			t.Errorf("%s: %v alone, but %v with others", clues[i], alone.Support, together.Support)
		}
	}
}

func TestListsServeAModelThatKeepsCase(t *testing.T) {
	starter := solvetest.Starter(t)
	var words []string
	var vectors [][]float32
	for word, rank := range starter.Words() {
		if rank > 6000 {
			break
		}
		entry, _ := starter.Get(word)
		words, vectors = append(words, word), append(vectors, entry.Vector)
	}
	want := hear(t, solvetest.Space(t, words, vectors), []string{"tea"}, "london", "paris")[0].Support
	for i, word := range words {
		if slices.Contains([]string{"london", "england", "paris", "france", "british", "china"}, word) {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	got := hear(t, solvetest.Space(t, words, vectors), []string{"tea"}, "london", "paris")[0].Support
	if !slices.Equal(got, want) {
		t.Errorf("got %v, but %v in lower case", got, want)
	}
}

func TestChanceFallsWithWeakTargetsAndStrongRivals(t *testing.T) {
	r := hear(t, solvetest.Starter(t), []string{"music"}, "piano", "violin", "carrot", "guitar", "cloud")[0]
	chance := func(targets []int, wrong ...int) float64 {
		return r.Chance(r.PickWeights(len(targets)), targets, wrong)
	}
	good, rivalled, padded := chance([]int{0, 1}, 4), chance([]int{0, 1}, 3, 4), chance([]int{0, 2})
	if good < 0.8 || rivalled > good-0.15 || padded > 0.25 {
		t.Errorf("got %.2f, %.2f with a rival and %.2f with an unrelated target", good, rivalled, padded)
	}
}

func TestAllFirst(t *testing.T) {
	// Either target first, then the other: 1/6 × 2/5 + 2/6 × 1/4.
	if got := AllFirst([]float64{1, 2}, 3); math.Abs(got-0.15) > 1e-12 {
		t.Errorf("got %v", got)
	}
}
