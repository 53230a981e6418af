package solve_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
	"github.com/cluedb/cluedb/store"
)

func spaceOf(t *testing.T, words ...string) *solve.Space {
	t.Helper()
	vectors := make([][]float32, len(words))
	for i := range vectors {
		vectors[i] = make([]float32, len(words))
		vectors[i][i] = float32(i + 1)
	}
	return solvetest.Space(t, words, vectors)
}

func TestResolve(t *testing.T) {
	space := spaceOf(t, "apple", "Apple", "New_York", "café", "icecream", "mouse", "polar", "bear", "table", "chair",
		"house")
	for typed, want := range map[string]struct {
		keys string
		fit  solve.Fit
	}{
		"Apple": {"Apple", solve.SameWord}, "APPLE": {"apple", solve.SameWord},
		"new york": {"New_York", solve.SameWord},
		"new-york": {"New_York", solve.SameWord}, "cafe\u0301": {"café", solve.SameWord},
		"cafe":      {"café", solve.Respelled},
		"ice cream": {"icecream", solve.Respelled}, "mice": {"mouse", solve.BaseForm},
		"polar bears": {"polar bear", solve.MeanOfParts},
	} {
		term, ok := space.Resolve(typed)
		if !ok || strings.Join(term.Keys, " ") != want.keys || term.Fit != want.fit || term.Typed != typed {
			t.Errorf("%q: got %+v, want %v", typed, term, want)
		}
	}
	for _, typed := range []string{"", " ", "-", "pear", "polar fox"} {
		if term, ok := space.Resolve(typed); ok {
			t.Errorf("%q: got %v", typed, term.Keys)
		}
	}
	if mean, _ := space.Resolve("polar bear"); mean.Vector[6] != 0.5 || mean.Vector[7] != 0.5 {
		t.Errorf("the parts do not count equally: %v", mean.Vector)
	}
	if key, _, ok := space.Key("mice"); ok {
		t.Errorf("Key gives another word, %q", key)
	}
}

func TestMend(t *testing.T) {
	space := spaceOf(t, "house", "mouse", "secret", "agent", "Straße", "strawberry", "cat")
	for typed, want := range map[string]string{
		"xouse": "house", "muose": "mouse", "straßee": "Straße", "strowbery": "strawberry",
		"SecretAgent": "secret agent",
		"cot":         "", "hxxse": "", strings.Repeat("house", 1000): "",
	} {
		if term, ok := space.Mend(typed); strings.Join(term.Keys, " ") != want || ok != (want != "") {
			t.Errorf("%.20q: got %v, want %q", typed, term.Keys, want)
		}
	}
}

func TestProfile(t *testing.T) {
	starter := solvetest.Starter(t)
	p := starter.Profile()
	if !p.English || math.Abs(p.Mean) > 0.02 || math.Abs(p.Deviation-0.075) > 0.01 || !starter.Info().ByFrequency {
		t.Errorf("starter: %+v, %+v", p, starter.Info())
	}
	if p := spaceOf(t, "Katze", "Tisch", "Straße").Profile(); p.English || p.Mean != 0 || p.Deviation <= 0 {
		t.Errorf("three unrelated German words: %+v", p)
	}
}

func TestViews(t *testing.T) {
	// The words share the first dimension, and differ most in the second.
	space := solvetest.Space(t, []string{"a", "b", "c", "d"},
		[][]float32{{5, 2, 1}, {5, -2, -1}, {5, 2, -1}, {5, -2, 1}})
	if got := store.Cosine(space.Centred([]float32{5, 2, 1}), space.Centred([]float32{5, -2, -1})); got > -0.999 {
		t.Errorf("centred, opposites have a cosine of %v", got)
	}
	if got := store.Cosine(space.Broadened([]float32{1, 1, 1}, 1), []float32{0, 4, 1}); got < 0.999 {
		t.Errorf("broadened, a vector has a cosine of %v to the variances", got)
	}
	if solve.Length(space.Centred(make([]float32, 3))) != 0 {
		t.Error("a zero vector gained a direction")
	}
}

func TestOrderOfFrequencyIsNoticed(t *testing.T) {
	var words []string
	for word := range solvetest.Starter(t).Words() {
		words = append(words, word)
		if len(words) > solve.CommonWords {
			break
		}
	}
	for name, test := range map[string]struct {
		words []string
		want  bool
	}{
		"commonest first": {words, true},
		"alphabetical":    {slices.Sorted(slices.Values(words)), false},
		"a short text":    {words[:200], false},
	} {
		space := solvetest.Space(t, test.words, slices.Repeat([][]float32{{1}}, len(test.words)))
		if space.Model.Info().ByFrequency || space.Info().ByFrequency != test.want {
			t.Errorf("%s: the store has %+v, and the space %+v", name, space.Model.Info(), space.Info())
		}
	}
}
