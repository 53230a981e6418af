package store

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

func modelOfRecords(t *testing.T, s *Store, name string, records []Record) *Model {
	must(s.ImportRecords(t.Context(), name, func(yield func(Record, error) bool) {
		for _, r := range records {
			if !yield(r, nil) {
				return
			}
		}
	}, ImportOptions{}))
	return s.Model(name)
}

// topicRecords draws overlapping clusters. The field "luck" is independent of the vector, and "topic" is its cosine to
// the first axis.
func topicRecords(rng *rand.Rand, n int) []Record {
	const dims, clusters = 32, 60
	centres, records := randomEntries(1, clusters, dims), make([]Record, n)
	axis := append([]float32{1}, make([]float32, dims-1)...)
	for i := range records {
		v := randomVector(rng, dims)
		for j, x := range centres[rng.IntN(clusters)].Vector {
			v[j] = (v[j] + x) / float32(math.Sqrt(float64(j+4))) // As in embeddings, a few directions dominate.
		}
		records[i] = Record{fmt.Sprint("r", i), v, map[string]any{"luck": rng.Float32(), "topic": Cosine(v, axis)}}
	}
	return records
}

func TestFilteredRecallAcrossWrites(t *testing.T) {
	ctx, rng, n := t.Context(), rand.New(rand.NewPCG(2, 2)), sized(24_000, 3000)
	records := topicRecords(rng, n)
	m := modelOfRecords(t, openStore(t, Memory), "m", records)
	var queries [][]float32
	for _, r := range topicRecords(rng, 400) {
		if r.Fields["topic"].(float32) < -0.2 {
			queries = append(queries, r.Vector)
		}
	}
	type filterCase struct {
		name  string
		where *Predicate
	}
	var cases []filterCase
	for _, field := range []string{"luck", "topic"} {
		values := make([]float32, n)
		for i, r := range records {
			values[i] = r.Fields[field].(float32)
		}
		slices.Sort(values)
		for _, share := range []float64{0.5, 0.05, 0.001} {
			least := float64(values[n-int(share*float64(n))])
			where := Where(func(_ string, f Fields) bool { return f.Number(field) >= least })
			cases = append(cases, filterCase{fmt.Sprint(field, " ", share), where})
		}
	}
	measure := func(when string) {
		s := must(m.Snapshot(ctx))
		for _, c := range cases {
			truths := must(s.SearchBatch(ctx, queries, SearchOptions{Where: c.where, Engine: Scan}))
			// A model this small is often scanned, so the graph is also asked for by name.
			for _, engine := range []Engine{"", HNSW} {
				found, wanted := 0, 0
				for i, truth := range truths {
					matches := must(s.Search(ctx, queries[i], SearchOptions{Where: c.where, Engine: engine}))
					rejected := func(m Match) bool { return !c.where.keep(m.Word, m.Fields) }
					if len(matches) != len(truth) || slices.ContainsFunc(matches, rejected) {
						t.Fatalf("%s, %s, engine %q: got %v, want %v", when, c.name, engine, matches, truth)
					}
					wanted += len(truth)
					found += len(slices.DeleteFunc(matches, func(m Match) bool { return !slices.Contains(truth, m) }))
				}
				t.Logf("%s, %s, engine %q: found %d of %d", when, c.name, engine, found, wanted)
				if 100*found < 95*wanted || wanted == 0 {
					t.Fail()
				}
			}
		}
	}
	measure("imported")
	check(m.Batch(ctx, func(b *Batch) error {
		for i, r := range topicRecords(rng, n/40) {
			b.PutRecord(r)
			b.Delete(records[n-1-i].Key)
		}
		return nil
	}))
	measure("written")
	check(m.Compact(ctx))
	measure("compacted")
}

// numbered returns records "0", "1" and so on, further and further from the vector (1, 0), with their number in "n".
func numbered(count int) (records []Record) {
	for n := range count {
		records = append(records, Record{fmt.Sprint(n), []float32{10, float32(n)}, map[string]any{"n": n}})
	}
	return records
}

func isEven(_ string, f Fields) bool { return math.Mod(f.Number("n"), 2) == 0 }

// checkWhere compares searches under a predicate with a pass over the records.
func checkWhere(t *testing.T, s *Snapshot, where *Predicate, keep func(string, Fields) bool) {
	t.Helper()
	var want []string
	for e := range s.Entries() {
		if keep(e.Word, e.Fields) {
			want = append(want, e.Word)
		}
	}
	slices.Sort(want)
	if got := s.FilterWhere(where).Len(); got != len(want) {
		t.Errorf("the filter has %d records, want %d", got, len(want))
	}
	for _, engine := range []Engine{Scan, HNSW} {
		var got []string
		opts := SearchOptions{Where: where, Engine: engine, Limit: s.Len()}
		for _, match := range must(s.Search(t.Context(), []float32{1, 0}, opts)) {
			got = append(got, match.Word)
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", engine, got, want)
		}
	}
}

func TestAPredicateFollowsWrites(t *testing.T) {
	const count = 150
	ctx, s := t.Context(), openStore(t, Memory)
	m, calls := modelOfRecords(t, s, "m", numbered(count)), 0
	where := Where(func(key string, f Fields) bool {
		calls++
		return isEven(key, f)
	})
	first := must(m.Snapshot(ctx))
	put := func(key string, n any) func() error {
		return func() error { return m.PutRecord(ctx, Record{key, []float32{1, 1}, map[string]any{"n": n}}) }
	}
	for _, step := range []struct {
		name     string
		do       func() error
		maxCalls int
	}{
		{"first use", func() error { return nil }, count},
		{"reuse", func() error { return nil }, 0},
		{"delete", func() error { return m.Delete(ctx, "4") }, 0},
		{"add", put("new", 2), 1},
		{"stop passing", put("6", 7), 2},
		{"start passing", put("7", 8), 3},
		{"lose the field", put("8", nil), 4},
		{"delete a pending record", func() error { return m.Delete(ctx, "new") }, 3},
		{"compact", func() error { return m.Compact(ctx) }, count},
		{"reindex", func() error { return m.Reindex(ctx, nil) }, count},
	} {
		check(step.do())
		calls = 0
		checkWhere(t, must(m.Snapshot(ctx)), where, isEven)
		if calls > step.maxCalls {
			t.Errorf("%s: the predicate was called %d times, want at most %d", step.name, calls, step.maxCalls)
		}
	}
	checkWhere(t, first, where, isEven)

	// The other model has the same keys in the same places, but other fields.
	shifted := numbered(count)
	for n, r := range shifted {
		r.Fields["n"] = n + 1
	}
	checkWhere(t, must(modelOfRecords(t, s, "other", shifted).Snapshot(ctx)), where, isEven)
	checkWhere(t, first, where, isEven)

	none := func(string, Fields) bool { return false }
	checkWhere(t, first, Where(none), none)
	_, err := first.Search(ctx, []float32{1, 0}, SearchOptions{Where: where, Filter: first.FilterOf("2")})
	if !errors.Is(err, ErrInvalid) {
		t.Errorf("a filter and a predicate together: got %v", err)
	}
}

func TestAPredicateIsSharedByGoroutines(t *testing.T) {
	ctx, s, where := t.Context(), openStore(t, Memory), Where(isEven)
	models := []*Model{modelOfRecords(t, s, "a", numbered(200)), modelOfRecords(t, s, "b", numbered(131)[1:])}
	var (
		group sync.WaitGroup
		next  atomic.Int64
	)
	for worker := range 4 {
		group.Go(func() {
			for round := range 12 {
				m, n := models[worker%2], next.Add(1)
				check(m.PutRecord(ctx, Record{fmt.Sprint(3 * n), []float32{1, 1}, map[string]any{"n": n / 2}}))
				if round == 3*worker {
					check(m.Compact(ctx))
				}
				checkWhere(t, must(m.Snapshot(ctx)), where, isEven)
			}
		})
	}
	group.Wait()
}

func TestAPredicateWithExclusions(t *testing.T) {
	s := must(modelOfRecords(t, openStore(t, Memory), "m", numbered(300)).Snapshot(t.Context()))
	where := Where(isEven)
	// Many exclusions take another path than a few, and must leave no trace in the predicate.
	for _, excluded := range []int{100, 2, 0} {
		opts := SearchOptions{Where: where, Engine: HNSW, Limit: 1}
		for n := range excluded {
			opts.Exclude = append(opts.Exclude, fmt.Sprint(n))
		}
		got := must(s.Search(t.Context(), []float32{1, 0}, opts))
		if len(got) != 1 || got[0].Word != fmt.Sprint(excluded) {
			t.Errorf("without the first %d: got %v", excluded, got)
		}
	}
}

func TestMinSimilarity(t *testing.T) {
	ctx, query := t.Context(), []float32{1, 0}
	m := modelOfRecords(t, openStore(t, Memory), "m", numbered(5))
	check(m.Put(ctx, "pending", []float32{10, 1.5}))
	check(m.Put(ctx, "opposite", []float32{-1, 0}))
	s := must(m.Snapshot(ctx))
	third := float64(must(s.Search(ctx, query, SearchOptions{}))[2].Similarity)
	for _, c := range []struct {
		opts SearchOptions
		want string
	}{
		{SearchOptions{MinSimilarity: &third}, "[0 1 pending]"},
		{SearchOptions{MinSimilarity: new(third + 1e-6)}, "[0 1]"},
		{SearchOptions{MinSimilarity: &third, Limit: 1}, "[0]"},
		{SearchOptions{MinSimilarity: &third, Exclude: []string{"0"}}, "[1 pending]"},
		{SearchOptions{MinSimilarity: new(0.95), Where: Where(isEven)}, "[0 2]"},
		{SearchOptions{MinSimilarity: new(0.0)}, "[0 1 pending 2 3 4]"},
		{SearchOptions{MinSimilarity: new(-1.0)}, "[0 1 pending 2 3 4 opposite]"},
		{SearchOptions{MinSimilarity: new(1.5)}, "[]"},
	} {
		for _, c.opts.Engine = range []Engine{Scan, HNSW} {
			batch := must(s.SearchBatch(ctx, slices.Repeat([][]float32{query}, 64), c.opts))
			for _, matches := range [][]Match{must(s.Search(ctx, query, c.opts)), batch[63]} {
				var got []string
				for _, match := range matches {
					got = append(got, match.Word)
				}
				if fmt.Sprint(got) != c.want {
					t.Errorf("%s, at least %v: got %v, want %s", c.opts.Engine, *c.opts.MinSimilarity, got, c.want)
				}
			}
		}
	}
	if _, err := s.Search(ctx, query, SearchOptions{MinSimilarity: new(math.NaN())}); !errors.Is(err, ErrInvalid) {
		t.Errorf("NaN: got %v", err)
	}
}
