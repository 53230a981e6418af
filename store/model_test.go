package store

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"
)

// Two handles on one folder stand for two processes.
func TestAgainstAMap(t *testing.T) {
	t.Parallel()
	const dims, vocabulary = 5, 400
	ctx, dir, rng := t.Context(), t.TempDir(), rand.New(rand.NewPCG(1, 1))
	stores := []*Store{openStore(t, dir), openStore(t, dir)}
	want, name := referenceOf(nil), "m"
	must(stores[0].Create(ctx, name, dims))
	isRecent := func(_ string, f Fields) bool { return f.Number("year") >= 2005 && f.Text("tag") != "t0" }
	recent := Where(isRecent)
	var (
		kept        *Snapshot
		keptEntries []Entry
	)
	for step, current := 0, 0; step < sized(800, 150); step++ {
		m, word, vector := stores[current].Model(name), fmt.Sprint("w", rng.IntN(vocabulary)), randomVector(rng, dims)
		switch dice := rng.IntN(200); {
		case dice < 30:
			fields := randomFields(rng)
			check(m.PutRecord(ctx, Record{word, vector, fields}))
			want.putRecords(Entry{Word: word, Vector: vector, Fields: must(encodeFields(fields))})
		case dice < 50:
			fields := randomFields(rng)
			err := m.Batch(ctx, func(b *Batch) error { b.Set(word, fields); return nil })
			if _, there := want.byWord[word]; there && err == nil {
				want.set(word, fields)
			} else if there || !errors.Is(err, ErrNotFound) {
				t.Fatalf("step %d: setting %s: %v", step, word, err)
			}
		case dice < 54:
			fields := randomFields(rng)
			check(m.Update(ctx, func(before *Snapshot, b *Batch) error {
				for e := range before.Entries() {
					if e.Fields.Bool("seen") {
						b.Set(e.Word, fields)
					}
				}
				return nil
			}))
			for _, e := range want.entries() {
				if e.Fields.Bool("seen") {
					want.set(e.Word, fields)
				}
			}
		case dice < 58:
			entries := randomRecords(uint64(step), 1+rng.IntN(vocabulary), dims)
			if dice == 57 {
				entries = bulkyRecords(uint64(step), dims)
			}
			before, report := len(want.byWord), appendEntries(ctx, stores[current], name, entries)
			want.putRecords(entries...)
			if report.Words != len(want.byWord) || report.Rows-report.Overwritten != report.Words-before {
				t.Fatalf("step %d: %+v for %d words and then %d", step, report, before, len(want.byWord))
			}
		case dice < 61:
			renamed := fmt.Sprint("m", rng.IntN(3))
			check(stores[current].Rename(ctx, name, renamed))
			name = renamed
		case dice < 120:
			check(m.Put(ctx, word, vector))
			want.put(word, vector)
		case dice < 175:
			if _, there := want.byWord[word]; errors.Is(m.Delete(ctx, word), ErrNotFound) == there {
				t.Fatalf("step %d: deleting %s", step, word)
			}
			delete(want.byWord, word)
		case dice < 185:
			check(m.Batch(ctx, func(b *Batch) error {
				for range rng.IntN(600) {
					word, vector := fmt.Sprint("w", rng.IntN(vocabulary)), randomVector(rng, dims)
					b.Put(word, vector)
					want.put(word, vector)
					if rng.IntN(3) == 0 {
						b.Delete(word)
						delete(want.byWord, word)
					} else if fields := randomFields(rng); rng.IntN(3) == 0 {
						b.Set(word, fields)
						want.set(word, fields)
					}
				}
				return nil
			}))
		case dice < 190:
			current = 1 - current
		case dice < 195:
			check(stores[current].Close())
			stores[current] = openStore(t, dir)
		case dice < 198:
			check(m.Compact(ctx))
		case dice < 199:
			check(m.Reindex(ctx, nil))
		default:
			entries := randomEntries(uint64(step), 200, dims)
			importEntries(ctx, stores[current], name, entries)
			want = referenceOf(entries)
		}

		s, entries := must(stores[current].Model(name).Snapshot(ctx)), want.entries()
		if !sameEntries(entriesOf(s), entries) || s.Len() != len(entries) {
			t.Fatalf("step %d: the model differs from the map", step)
		}
		if step%50 == 0 {
			if kept != nil && !sameEntries(entriesOf(kept), keptEntries) {
				t.Fatalf("step %d: an old snapshot changed", step)
			}
			kept, keptEntries = s, entries
		}
		selected := wordsOf(must(s.Search(ctx, vector, SearchOptions{Where: recent, Limit: vocabulary})))
		passing := slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return !isRecent(e.Word, e.Fields) })
		missing := func(e Entry) bool { return !slices.Contains(selected, e.Word) }
		if len(selected) != len(passing) || slices.ContainsFunc(passing, missing) {
			t.Fatalf("step %d: the predicate selects %d records, not %d", step, len(selected), len(passing))
		}
		if len(entries) > 0 {
			nearest := slices.MaxFunc(entries, func(a, b Entry) int {
				return cmp.Compare(Cosine(a.Vector, vector), Cosine(b.Vector, vector))
			})
			if got := must(s.Search(ctx, vector,
				SearchOptions{Engine: HNSW, Effort: 50})); got[0].Word != nearest.Word {
				t.Fatalf("step %d: nearest is %v, want %s", step, got[0], nearest.Word)
			}
		}
	}
}

func TestBatchLargerThanABadgerTransaction(t *testing.T) {
	dir, entries := t.TempDir(), randomEntries(1, 700, 1000)
	m := must(openStore(t, dir).Create(t.Context(), "m", 1000))
	check(m.Batch(t.Context(), func(b *Batch) error {
		for _, e := range entries {
			b.Put(e.Word, e.Vector)
		}
		return nil
	}))
	if s := must(openStore(t, dir).Model("m").Snapshot(t.Context())); !sameEntries(entriesOf(s), entries) ||
		s.manifest.LogEnd < 10 {
		t.Errorf("the batch did not arrive whole in %d records", s.manifest.LogEnd)
	}
}

func TestConcurrentWritersReadersAndCompaction(t *testing.T) {
	const writers = 4
	each := sized(60, 25)
	ctx, dir := t.Context(), t.TempDir()
	stores := []*Store{openStore(t, dir), openStore(t, dir)}
	must(stores[0].Create(ctx, "m", 2))
	var group sync.WaitGroup
	for writer := range writers {
		group.Go(func() {
			m := stores[writer%2].Model("m")
			for i := range each {
				word := fmt.Sprint(writer, "/", i)
				check(m.Put(ctx, word, []float32{1, float32(i)}))
				if i%25 == writer {
					check(m.Compact(ctx))
				}
				s := must(m.Snapshot(ctx))
				if _, ok := s.Get(word); !ok ||
					len(must(s.Search(ctx, []float32{1, 1}, SearchOptions{Limit: 999}))) != s.Len() {
					t.Errorf("%s is not there, or a search misses words", word)
				}
			}
		})
	}
	group.Wait()
	a, b := entriesOf(must(stores[0].Model("m").Snapshot(ctx))), entriesOf(must(stores[1].Model("m").Snapshot(ctx)))
	if len(a) != writers*each || !sameEntries(a, b) {
		t.Errorf("the stores have %d and %d words, or disagree", len(a), len(b))
	}
}

func TestOthersWorkDuringAnImport(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	importer, other := openStore(t, dir), openStore(t, dir)
	m := importEntries(ctx, other, "old", randomEntries(1, 10, 2))
	must(importer.Import(ctx, "new", sourceOf(randomEntries(2, 10, 2)...), ImportOptions{Progress: func(done, _ int) {
		if done == 10 {
			check(errors.Join(m.Put(ctx, "x", []float32{1, 1}), m.Compact(ctx)))
			if models := must(other.Models(ctx)); len(models) != 1 {
				t.Errorf("half a model is visible: %v", models)
			}
		}
	}}))
	if models := must(other.Models(ctx)); len(models) != 2 || models[1].Words != 11 {
		t.Errorf("got %v", models)
	}
}

func TestAnExclusiveStoreMakesOthersGiveUp(t *testing.T) {
	dir := t.TempDir()
	holder, waiter := must(Open(dir, Options{Exclusive: true})), must(Open(dir, Options{Wait: 100 * time.Millisecond}))
	defer waiter.Close()
	must(holder.Create(t.Context(), "m", 2))
	if _, err := waiter.Models(t.Context()); !errors.Is(err, ErrBusy) {
		t.Errorf("got %v", err)
	}
	check(holder.Close())
	if models := must(waiter.Models(t.Context())); len(models) != 1 {
		t.Errorf("got %v", models)
	}
}
