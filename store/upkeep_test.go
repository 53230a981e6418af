package store

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cluedb/cluedb/store/internal/catalog"
)

// makeDue returns a model whose compaction has been started, but waits until release is called.
func makeDue(t *testing.T, s *Store) (m *Model, want *reference, release func()) {
	t.Helper()
	entries := randomRecords(1, 1100, 4)
	m = must(s.Create(t.Context(), "m", 4))
	check(s.compacting.Acquire(t.Context(), 1))
	appendEntries(t.Context(), s, "m", entries)
	return m, referenceOf(entries), func() { s.compacting.Release(1) }
}

func expectModel(t *testing.T, dir string, want *reference, pending int) {
	t.Helper()
	s := openStore(t, dir)
	got := must(s.Model("m").Snapshot(t.Context()))
	if !sameEntries(entriesOf(got), want.entries()) || got.manifest.Pending != pending {
		t.Errorf("the model differs, or has %d pending writes, not %d", got.manifest.Pending, pending)
	}
	check(s.Close())
}

func TestCloseFinishesACompactionThatWritesDidNotWaitFor(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := openStore(t, dir)
	m, want, release := makeDue(t, s)
	check(m.Delete(t.Context(), "w1"))
	delete(want.byWord, "w1")
	release()
	check(s.Close())
	expectModel(t, dir, want, 0)
}

func TestAnOverdueCompactionNeedsNoClose(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := openStore(t, dir)
	_, want, _ := makeDue(t, s)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	check(s.Shutdown(cancelled))
	expectModel(t, dir, want, 1100)

	more := randomRecords(2, 1000, 4)
	appendEntries(t.Context(), openStore(t, dir), "m", more)
	want.putRecords(more...)
	expectModel(t, dir, want, 0)
}

func TestWritesDuringACompactionStayOnTopOfIt(t *testing.T) {
	t.Parallel()
	ctx, dir, entries := t.Context(), t.TempDir(), randomRecords(1, 50, 4)
	s, want := openStore(t, dir), referenceOf(entries)
	m := importEntries(ctx, s, "m", entries)
	write := func(seed uint64) {
		for _, entries := range [][]Entry{bulkyRecords(seed, 4), randomRecords(seed, 3, 4)} {
			appendEntries(ctx, s, "m", entries)
			want.putRecords(entries...)
		}
	}
	segments := func() int { return len(must(os.ReadDir(filepath.Join(dir, "segments")))) }
	write(2)
	write(3)
	check(m.Reindex(ctx, func(done, _ int) {
		if done == 0 {
			write(4) // Its segment starts with records that the new generation has too.
		}
	}))
	if !sameEntries(entriesOf(must(m.Snapshot(ctx))), want.entries()) || segments() != 1 {
		t.Errorf("the model differs, or %d segments are left", segments())
	}
	expectModel(t, dir, want, 8)
	check(m.Compact(ctx))
	if segments() != 0 {
		t.Errorf("%d segments are left", segments())
	}
}

func TestALongLogMovesToSegmentsInSteps(t *testing.T) {
	t.Parallel()
	ctx, dir, entries := t.Context(), t.TempDir(), randomEntries(1, 262, MaxDimensions)
	s := openStore(t, dir)
	must(s.Import(ctx, "m", sourceOf(entries[0]), ImportOptions{NoIndex: true}))
	check(s.compacting.Acquire(ctx, 1)) // Compaction lags behind.
	appendEntries(ctx, s, "m", entries[1:130])
	appendEntries(ctx, s, "m", entries[130:255])
	if got := formatOf(dir); got != 1 {
		t.Errorf("a log that fits needs format %d", got)
	}
	for _, e := range entries[255:] {
		check(s.Model("m").Put(ctx, e.Word, e.Vector))
	}
	segments := must(os.ReadDir(filepath.Join(dir, "segments")))
	if got := formatOf(dir); got != 2 || len(segments) < 4 {
		t.Errorf("format %d with %d segments", got, len(segments))
	}
	expectModel(t, dir, referenceOf(entries), 261)
	s.compacting.Release(1)
	check(s.Close())
	if got := formatOf(dir); got != 1 {
		t.Errorf("the store has format %d after compaction", got)
	}
	expectModel(t, dir, referenceOf(entries), 0)
}

func TestPutsAmongManyModelsSurviveAKill(t *testing.T) {
	t.Parallel()
	ctx, dir, want := t.Context(), t.TempDir(), referenceOf(nil)
	s := must(Open(dir, Options{Exclusive: true}))
	m := must(s.Create(ctx, "m", 8))
	check(s.catalog.Update(ctx, func(tx *catalog.Tx) error {
		for i := range MaxModels - 1 {
			tx.Set(catalog.Manifest{Name: fmt.Sprint(strings.Repeat("x", 50), i)})
		}
		return nil
	}))
	for i := range 10 {
		check(m.Put(ctx, fmt.Sprint(i), make8()))
		want.put(fmt.Sprint(i), make8())
	}
	killed := filepath.Join(t.TempDir(), "killed")
	check(errors.Join(os.CopyFS(killed, os.DirFS(dir)), s.Close()))
	if formatOf(killed) != 2 {
		t.Error("each Put wrote the whole list of models")
	}
	for _, dir := range []string{dir, killed} {
		s := must(Open(dir, Options{}))
		got, models := entriesOf(must(s.Model("m").Snapshot(ctx))), must(s.Models(ctx))
		check(s.Close())
		if !sameEntries(got, want.entries()) || len(models) != MaxModels || formatOf(dir) != 1 {
			t.Errorf("%d words and %d models in format %d", len(got), len(models), formatOf(dir))
		}
	}
}

func TestABackupFollowsARenamedModel(t *testing.T) {
	ctx, s := t.Context(), openStore(t, t.TempDir())
	want := map[string][]Entry{"a": randomRecords(1, 5, 4), "b": randomRecords(2, 7, 4)}
	for name, entries := range want {
		importEntries(ctx, s, name, entries)
	}
	listed := must(s.manifests(ctx))
	check(errors.Join(s.Rename(ctx, "a", "c"), s.Rename(ctx, "b", "a")))
	file := must(os.Create(filepath.Join(t.TempDir(), "backup")))
	archive := zip.NewWriter(file)
	must(s.writeBackup(ctx, archive, listed))
	check(errors.Join(archive.Close(), file.Close()))

	restored := openStore(t, Memory)
	must(restored.Restore(ctx, file.Name()))
	for name, entries := range want {
		if got := entriesOf(must(restored.Model(name).Snapshot(ctx))); !sameEntries(got, entries) {
			t.Errorf("%s has %d records, not its own %d", name, len(got), len(entries))
		}
	}
}

func TestACancelledWriteDoesNotWaitToTidyUp(t *testing.T) {
	dir := t.TempDir()
	s, holder := must(Open(dir, Options{Wait: time.Hour})), must(Open(dir, Options{Exclusive: true}))
	defer s.Close()
	defer holder.Close()
	must(holder.Create(t.Context(), "a", 2))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	s.discard(cancelled) // If it waits for the holder, the test times out.
	if _, err := s.Models(cancelled); !errors.Is(err, context.Canceled) {
		t.Errorf("the holder let go: %v", err)
	}
}

func TestASmallLogAmongManyModelsKeepsFormat1(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	s := openStore(t, dir)
	for i := range 16 {
		must(s.Create(ctx, fmt.Sprintf("%0100d", i), 2048))
	}
	m := s.Model(fmt.Sprintf("%0100d", 0))
	for _, e := range randomEntries(1, 400, 2048) {
		check(m.Put(ctx, e.Word, e.Vector))
	}
	check(s.Close())
	if got := formatOf(dir); got != 1 {
		t.Errorf("the store has format %d", got)
	}
}

func TestAKilledWritersSegmentIsRemoved(t *testing.T) {
	dir := t.TempDir()
	s, left := openStore(t, dir), filepath.Join(dir, "segments", ".cluedb-1.tmp")
	check(errors.Join(os.MkdirAll(filepath.Dir(left), 0o777), os.WriteFile(left, nil, 0o666)))
	must(s.Create(t.Context(), "a", 2))
	if _, err := os.Stat(left); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("it is still there: %v", err)
	}
}
