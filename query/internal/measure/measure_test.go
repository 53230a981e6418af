package measure

import (
	"context"
	"errors"
	"math"
	"reflect"
	"testing"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

func spaceOf(t *testing.T, words []string, vectors [][]float32) *solve.Space {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	st, err := store.Open(store.Memory, store.Options{})
	check(err)
	t.Cleanup(func() { check(st.Close()) })
	model, err := st.Create(t.Context(), "test", len(vectors[0]))
	check(err)
	for i, word := range words {
		check(model.Put(t.Context(), word, vectors[i]))
	}
	snapshot, err := model.Snapshot(t.Context())
	check(err)
	return solve.NewSpace(snapshot)
}

func toy(t *testing.T) *solve.Space {
	return spaceOf(t,
		[]string{"man", "King", "woman", "king", "zero", "old_tree", "queen"},
		[][]float32{{0, 1, 0}, {3, 4, 0}, {0, 0, 1}, {3, 0, 4}, {0, 0, 0}, {0, -1, 0}, {4, 0, 3}})
}

func TestCorrelate(t *testing.T) {
	pairs := []Pair{
		{"man", "king", 9}, {"man", "woman", 5}, {"MAN", "queen", 2}, {"man", "Old Tree", 2},
		{"man", "zero", 1}, {"man", "unicorn", 1},
	}
	// The cosines are 0.8, 0, 0 and -1, and both sides have a tie.
	got := NewVocabulary(toy(t), UsualVocabulary).Correlate(pairs)
	if got.Covered != 4 || math.Abs(got.Spearman-5.0/6) > 1e-9 || math.Abs(got.Pearson-6.1/math.Sqrt(33*1.63)) > 1e-6 {
		t.Errorf("got %+v", got)
	}
	if got := NewVocabulary(toy(t), 2).Correlate(pairs); got.Covered != 1 || !math.IsNaN(got.Spearman) {
		t.Errorf("with two words, got %+v", got)
	}
}

func TestSolve(t *testing.T) {
	// The nearest word to the first is "king", which was given in another case.
	analogies := []Analogy{{"man", "KING", "woman", "Queen"}, {"man", "king", "woman", "old tree"}, {"man", "king", "woman", "unicorn"}}
	for size, want := range map[int][2]int{7: {2, 1}, 6: {1, 1}, 5: {0, 0}} {
		covered, correct, err := NewVocabulary(toy(t), size).Solve(t.Context(), analogies, store.SearchOptions{})
		if got := [2]int{covered, correct}; got != want || err != nil {
			t.Errorf("among %d words: got %v, %v; want %v", size, got, err, want)
		}
	}
}

// A forgetful model's graph misses the nearest word.
type forgetful struct{ *solve.Space }

func (m forgetful) Search(ctx context.Context, query []float32, opts store.SearchOptions) ([]store.Match, error) {
	missed := 0
	if opts.Engine == store.HNSW {
		missed = 1
	}
	opts.Engine, opts.Limit = store.Scan, opts.Limit+missed
	matches, err := m.Space.Search(ctx, query, opts)
	return matches[min(missed, len(matches)):], err
}

func TestRecall(t *testing.T) {
	m, opts := forgetful{toy(t)}, store.SearchOptions{Engine: store.HNSW, Limit: 4}
	queries := [][]float32{{1, 2, 4}, {5, -1, 2}}
	if r, err := RecallOf(t.Context(), m, queries, opts); r.Found != 0.75 || err != nil {
		t.Errorf("got %+v, %v", r, err)
	}
	if _, err := RecallOf(t.Context(), m, nil, opts); !errors.Is(err, store.ErrInvalid) {
		t.Errorf("no queries: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := RecallOf(ctx, m, queries, opts); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestQueriesFollowTheSeed(t *testing.T) {
	m := toy(t)
	if q := Queries(m, 20, 1); len(q) != 20 || !reflect.DeepEqual(q, Queries(m, 20, 1)) || reflect.DeepEqual(q, Queries(m, 20, 2)) {
		t.Errorf("got %v", q)
	}
	if q := Queries(spaceOf(t, []string{"zero"}, [][]float32{{0}}), 5, 1); q != nil {
		t.Errorf("zero vectors gave %v", q)
	}
}
