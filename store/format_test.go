package store

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

func makeFixture(ctx context.Context, path string) {
	check(os.Mkdir(path, 0o777))
	s := must(Open(path, Options{}))
	m := importEntries(ctx, s, "words", fixtureEntries())
	check(errors.Join(m.Delete(ctx, "wört1"), m.Compact(ctx)))
	check(errors.Join(m.Delete(ctx, "wört2"), m.Put(ctx, "wört3", []float32{9, 9, 9}),
		m.Put(ctx, "new", []float32{0, 0, 0})))
	must(s.Import(ctx, "plain", sourceOf(fixtureEntries()[:2]...), ImportOptions{NoIndex: true}))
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
