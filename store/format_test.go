package store

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/store/internal/catalog"
)

var writeFixture = flag.Bool("write-fixture", false,
	"add a fixture of the current format; those that exist never change")

// fixtureEntries avoids random numbers, whose sequence a later Go might change.
func fixtureEntries() (entries []Entry) {
	for i := range 60 {
		vector := []float32{float32(i%7) - 3, float32(i) / 8, -1}
		entries = append(entries, Entry{Word: fmt.Sprint("wört", i*37%60), Rank: i + 1, Vector: vector})
	}
	return entries
}

func fixtureRecords() []Entry {
	entries := fixtureEntries()
	for i := range entries {
		fields := map[string]any{"title": fmt.Sprint("Tïtle ", i), "price": float64(i) / 4, "sold": i%2 == 0}
		delete(fields, []string{"title", "price", "sold", "none"}[i%4])
		entries[i].Fields = must(encodeFields(fields))
	}
	return entries
}

func makeFixture(ctx context.Context, path string) {
	check(os.Mkdir(path, 0o777))
	s := must(Open(path, Options{}))
	m := importEntries(ctx, s, "words", fixtureEntries())
	check(errors.Join(m.Delete(ctx, "wört1"), m.Compact(ctx)))
	check(errors.Join(m.Delete(ctx, "wört2"), m.Put(ctx, "wört3", []float32{9, 9, 9}),
		m.Put(ctx, "new", []float32{0, 0, 0})))
	must(s.Import(ctx, "plain", sourceOf(fixtureEntries()[:2]...), ImportOptions{NoIndex: true}))
	opts := ImportOptions{ExactKeys: true, TextModel: "words"}
	must(s.Import(ctx, "records", sourceOf(fixtureRecords()[:20]...), opts))
	// Enough is written to need a segment, in a way that compresses well. The rest stays in the catalogue.
	check(s.Model("records").Batch(ctx, func(b *Batch) error {
		for range 5 {
			b.Set("wört0", map[string]any{"title": strings.Repeat("x", 420<<10)})
		}
		for _, e := range fixtureRecords()[:40] {
			b.PutRecord(recordOf(e))
		}
		return nil
	}))
	appendEntries(ctx, s, "records", fixtureRecords()[40:])
	must(s.Backup(ctx, path+".backup"))
	check(s.Close())
}

func TestEveryFormatOpens(t *testing.T) {
	ctx := t.Context()
	if *writeFixture {
		makeFixture(ctx, fmt.Sprint("testdata/format", catalog.FormatVersion))
	}
	want := referenceOf(fixtureEntries())
	delete(want.byWord, "wört1")
	delete(want.byWord, "wört2")
	want.put("wört3", []float32{9, 9, 9})
	want.put("new", []float32{0, 0, 0})

	for version := 1; version <= catalog.FormatVersion; version++ {
		fixture, dir := fmt.Sprint("testdata/format", version), filepath.Join(t.TempDir(), "store")
		check(os.CopyFS(dir, os.DirFS(fixture)))
		restored := openStore(t, t.TempDir())
		must(restored.Restore(ctx, fixture+".backup"))
		for _, s := range []*Store{openStore(t, dir), restored} {
			if version >= 2 {
				records := must(s.Model("records").Snapshot(ctx))
				info, last := records.Info(), fixtureEntries()[59].Word
				if !sameEntries(entriesOf(records), fixtureRecords()) || !info.ExactKeys || info.TextModel != "words" ||
					records.Fields(last).String() != "map[price:14.75 sold:false title:Tïtle 59]" {
					t.Errorf("format %d: the records differ; %+v", version, info)
				}
				check(s.Drop(ctx, "records"))
			}
			m := s.Model("words")
			if models := must(s.Models(ctx)); !slices.Equal(models, []Info{
				{Name: "plain", Words: 2, Dimensions: 3, ByFrequency: true},
				{Name: "words", Words: 59, Dimensions: 3, Indexed: true, ByFrequency: true},
			}) {
				t.Errorf("format %d: models %v", version, models)
			}
			snapshot := must(m.Snapshot(ctx))
			nearest := must(snapshot.Search(ctx, []float32{-3, 0, -1}, SearchOptions{Engine: HNSW, Effort: 10}))[0]
			if !sameEntries(entriesOf(snapshot), want.entries()) || nearest.Word != "wört0" {
				t.Errorf("format %d: the words differ; nearest %v", version, nearest)
			}
			check(errors.Join(m.Put(ctx, "later", []float32{1, 2, 3}), m.Compact(ctx)))
			if later := must(m.Get(ctx, "later")); later.Rank != 62 {
				t.Errorf("format %d: a new word has rank %d", version, later.Rank)
			}
		}
	}
}

func TestAStoreHasTheOldestFormatThatHoldsIt(t *testing.T) {
	t.Parallel()
	ctx, dir, file := t.Context(), t.TempDir(), filepath.Join(t.TempDir(), "backup")
	after := func(what string, want int, do func(*Store) error) {
		t.Helper()
		s := must(Open(dir, Options{}))
		check(errors.Join(do(s), errorOf(s.Backup(ctx, file)), s.Close()))
		inBackup := bytes.Contains(must(os.ReadFile(file)), []byte(catalog.FormatText(want)))
		if got := formatOf(dir); got != want || !inBackup {
			t.Errorf("after %s the store has format %d, want %d; the backup has that: %v", what, got, want, inBackup)
		}
	}
	put := func(fields map[string]any) func(*Store) error {
		return func(s *Store) error { return s.Model("m").PutRecord(ctx, Record{"a", make8(), fields}) }
	}
	after("Create", 1, func(s *Store) error { return errorOf(s.Create(ctx, "m", 8)) })
	after("a field of nil", 1, put(map[string]any{"year": nil}))
	// This is what a kill leaves between raising the format and the commit that needs it.
	check(os.WriteFile(filepath.Join(dir, "FORMAT"), []byte(catalog.FormatText(2)), 0o666))
	after("a killed migration", 1, put(nil))
	after("a field", 2, put(map[string]any{"year": 1}))
	after("Compact", 2, func(s *Store) error { return s.Model("m").Compact(ctx) })
	check(os.Rename(file, file+".fields"))
	after("Drop", 1, func(s *Store) error { return s.Drop(ctx, "m") })
	after("Restore", 2, func(s *Store) error { return errorOf(s.Restore(ctx, file+".fields")) })
}

func TestAWriterNoticesThatTheFormatHasBecomeNewer(t *testing.T) {
	dir := t.TempDir()
	s := openStore(t, dir)
	check(os.WriteFile(filepath.Join(dir, "FORMAT"), []byte(catalog.FormatText(catalog.FormatVersion+1)), 0o666))
	if _, err := s.Create(t.Context(), "m", 2); !errors.Is(err, ErrNewerFormat) {
		t.Errorf("got %v", err)
	}
}
