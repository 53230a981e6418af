package store

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
)

// recall is that of a search against the scan, over queries between random words.
func recall(t *testing.T, s *Snapshot, opts SearchOptions) float64 {
	t.Helper()
	rng := rand.New(rand.NewPCG(9, 9))
	var queries [][]float32
	for range 40 {
		queries = append(queries, randomVector(rng, s.Dimensions()))
	}
	answers := must(s.SearchBatch(t.Context(), queries, opts))
	opts.Engine = Scan
	found, wanted := 1, 1
	for i, truth := range must(s.SearchBatch(t.Context(), queries, opts)) {
		if want := min(10, opts.Filter.Len()); len(answers[i]) != want || len(truth) != want {
			t.Fatalf("got %d rows and %d by the scan, want %d", len(answers[i]), len(truth), want)
		}
		for _, match := range truth {
			wanted++
			if slices.Contains(answers[i], match) {
				found++
			}
		}
	}
	return float64(found) / float64(wanted)
}

func TestRecallAfterReplacingHalfAndUnderFilters(t *testing.T) {
	const dims = 12
	n := sized(40_000, 2400)
	ctx, rng := t.Context(), rand.New(rand.NewPCG(1, 1))
	m := importEntries(ctx, openStore(t, t.TempDir()), "m", randomEntries(1, n, dims))
	for words := range slices.Chunk(rng.Perm(n)[:n/2], n*21/400) {
		check(m.Batch(ctx, func(b *Batch) error {
			for _, word := range words {
				b.Put(fmt.Sprint("w", word), randomVector(rng, dims))
			}
			return nil
		}))
	}
	s := must(m.Snapshot(ctx))
	if s.Len() != n || s.manifest.Pending == 0 || s.manifest.Pending > compactionThreshold(s.manifest) {
		t.Fatalf("%d words, of which %d are pending", s.Len(), s.manifest.Pending)
	}
	for _, share := range []float64{1, 0.5, 0.1, 0.01, 0.001, 0.0001} {
		filter := s.Filter(func(string, int) bool { return rng.Float64() < share })
		for _, engine := range []Engine{HNSW, Auto} {
			got := recall(t, s, SearchOptions{Engine: engine, Filter: filter})
			t.Logf("%s, filter passing %v: recall %.3f", engine, share, got)
			if got < 0.95 {
				t.Fail()
			}
		}
	}
}

func TestPlanner(t *testing.T) {
	if testing.Short() {
		t.Skip("only a large model is worth its graph")
	}
	s := must(importEntries(t.Context(), openStore(t, Memory), "m", randomEntries(1, 12_000, 8)).Snapshot(t.Context()))
	few := s.Filter(func(_ string, rank int) bool { return rank%100 == 0 })
	for _, c := range []struct {
		opts SearchOptions
		want Engine
	}{
		{SearchOptions{Effort: 10}, HNSW},
		{SearchOptions{Effort: 10, Filter: few}, Scan},
		{SearchOptions{Effort: 10, Limit: 5000}, Scan},
		{SearchOptions{Engine: HNSW, Filter: few}, HNSW},
	} {
		c.opts.Plan = new(Plan)
		must(s.Search(t.Context(), make8(), c.opts))
		if c.opts.Plan.Engine != c.want || c.opts.Plan.Visited == 0 {
			t.Errorf("%+v: got %+v", c.opts, c.opts.Plan)
		}
	}
}

func make8() []float32 { return slices.Repeat([]float32{1}, 8) }

func TestSearchOptions(t *testing.T) {
	ctx, db := t.Context(), openStore(t, Memory)
	at := func(word string, vector ...float32) Entry { return Entry{Word: word, Vector: vector} }
	must(db.Import(ctx, "m", sourceOf(at("a", 1, 0), at("b", 2, 0), at("c", 0, 1), at("zero", 0, 0)),
		ImportOptions{NoIndex: true}))
	m, east := db.Model("m"), []float32{1, 0}
	old := must(m.Snapshot(ctx))
	check(m.Put(ctx, "a", []float32{3, 0}))
	s := must(m.Snapshot(ctx))
	for want, opts := range map[string]SearchOptions{
		"[{a 1 1 } {b 2 1 } {c 3 0 }]": {Limit: math.MaxInt},
		"[{b 2 1 } {c 3 0 }]":          {Limit: 2, Exclude: []string{"a", "unknown"}},
		"[{a 1 1 } {c 3 0 }]":          {Filter: s.FilterOf("c", "a", "a", "zero", "unknown")},
		"[]":                           {Filter: s.FilterOf()},
	} {
		if got := fmt.Sprint(must(s.Search(ctx, east, opts))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for i, c := range []struct {
		opts SearchOptions
		want error
	}{
		{SearchOptions{Engine: HNSW}, ErrNoIndex}, {SearchOptions{Engine: "magic"}, ErrInvalid},
		{SearchOptions{Limit: -1}, ErrInvalid}, {SearchOptions{Filter: old.FilterOf("a")}, ErrInvalid},
	} {
		if _, err := s.SearchBatch(ctx, [][]float32{east}, c.opts); !errors.Is(err, c.want) {
			t.Errorf("case %d: got %v, want %v", i, err, c.want)
		}
	}
	check(m.Reindex(ctx, nil))
	engines := []Engine{HNSW, Coder}
	if runtime.GOOS == "windows" {
		engines = engines[:1]
	}
	for _, engine := range engines {
		if got := must(must(m.Snapshot(ctx)).Search(ctx, []float32{0, 1},
			SearchOptions{Limit: 1, Engine: engine})); got[0].Word != "c" {
			t.Errorf("%s: got %v", engine, got)
		}
	}
}

func TestScoreCoversBaseAndDelta(t *testing.T) {
	ctx := t.Context()
	m := importEntries(ctx, openStore(t, Memory), "m", randomEntries(1, 700, 8))
	check(errors.Join(m.Put(ctx, "w1", make8()), m.Put(ctx, "new", make8()), m.Delete(ctx, "w2")))
	s, queries := must(m.Snapshot(ctx)), [][]float32{make8(), randomEntries(2, 1, 8)[0].Vector}
	var (
		mu    sync.Mutex
		count int
	)
	check(s.Score(ctx, queries, nil, func(estimates []Estimate) {
		mu.Lock()
		defer mu.Unlock()
		for _, e := range estimates {
			count++
			entry, _ := s.Get(e.Word)
			for i, query := range queries {
				if miss := Cosine(query, entry.Vector) - e.Similarities[i]; max(miss, -miss) > e.Slack ||
					e.Rank != entry.Rank {
					t.Errorf("%+v is off by %v", e, miss)
				}
			}
		}
	}))
	if count != 700 {
		t.Errorf("scored %d words", count)
	}
}

func TestBatchesAgreeWithSingleSearches(t *testing.T) {
	ctx := t.Context()
	entries := randomEntries(7, 3000, 20)
	m := importEntries(ctx, openStore(t, Memory), "m", entries)
	check(errors.Join(m.Delete(ctx, entries[1].Word), m.Put(ctx, "twin", entries[2].Vector)))
	snapshot := must(m.Snapshot(ctx))
	var queries [][]float32
	for _, entry := range entries[:20] {
		queries = append(queries, entry.Vector)
	}
	for _, engine := range []Engine{Scan, HNSW} {
		opts := SearchOptions{Engine: engine, Exclude: []string{entries[3].Word}}
		for i, got := range must(snapshot.SearchBatch(ctx, queries, opts)) {
			if want := must(snapshot.Search(ctx, queries[i], opts)); !slices.Equal(got, want) {
				t.Errorf("%s, query %d: got %v, want %v", engine, i, got, want)
			}
		}
	}
}
