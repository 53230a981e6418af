package store

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cluedb/cluedb/store/internal/catalog"
)

func wordsOf(matches []Match) (words []string) {
	for _, m := range matches {
		words = append(words, m.Word)
	}
	return words
}

func TestTiesGoByRankAmongPendingWrites(t *testing.T) {
	ctx, entries, same := t.Context(), randomEntries(1, 40, 4), []float32{1, 2, 3, 4}
	m := importEntries(ctx, openStore(t, Memory), "m", entries)
	for _, e := range slices.Backward(entries) {
		check(m.Put(ctx, e.Word, same))
	}
	snapshot, opts := must(m.Snapshot(ctx)), SearchOptions{Limit: 2, Engine: Scan}
	results := must(snapshot.SearchBatch(ctx, slices.Repeat([][]float32{same}, 8), opts))
	for _, got := range append(results, must(snapshot.Search(ctx, same, opts))) {
		if want := []string{entries[0].Word, entries[1].Word}; !slices.Equal(wordsOf(got), want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestManyExcludedWordsDoNotWidenASearch(t *testing.T) {
	ctx, entries := t.Context(), randomEntries(1, 500, 4)
	m := importEntries(ctx, openStore(t, Memory), "m", entries)
	check(m.Put(ctx, "pending", entries[0].Vector))
	check(m.Delete(ctx, entries[1].Word))
	snapshot := must(m.Snapshot(ctx))
	for _, filter := range []*Filter{nil, snapshot.Filter(func(_ string, rank int) bool { return rank%2 == 1 })} {
		all := wordsOf(must(snapshot.Search(ctx, entries[0].Vector, SearchOptions{Limit: math.MaxInt, Filter: filter})))
		for _, engine := range []Engine{Scan, HNSW} {
			opts := SearchOptions{Limit: 3, Filter: filter, Engine: engine, Exclude: append(all[:200:200], "absent")}
			if got := wordsOf(must(snapshot.Search(ctx, entries[0].Vector, opts))); !slices.Equal(got, all[200:203]) {
				t.Errorf("%s: got %v, want %v", engine, got, all[200:203])
			}
			if got := must(snapshot.plan(opts)).query.Limit; got != opts.Limit {
				t.Errorf("%s: %d rows are fetched for %d", engine, got, opts.Limit)
			}
		}
	}
	if got := must(snapshot.Search(ctx, entries[0].Vector, SearchOptions{Limit: 1})); got[0].Word != entries[0].Word {
		t.Errorf("an exclusion outlived its search: got %v", got)
	}
}

func TestASourceThatBreaksOffIsNotAtItsEnd(t *testing.T) {
	rows := sourceOf(randomEntries(1, 3, 2)...)
	_, err := openStore(t, Memory).Import(t.Context(), "m", sourceFunc(func() (string, []float32, error) {
		word, vector, err := rows.Read()
		if err != nil {
			err = fmt.Errorf("connection lost: %w", err)
		}
		return word, vector, err
	}), ImportOptions{})
	if !errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
}

func TestCompactGivesUpWhileItWaitsForAnother(t *testing.T) {
	m := importEntries(t.Context(), openStore(t, Memory), "m", randomEntries(1, 10, 2))
	check(m.Reindex(t.Context(), func(int, int) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		if err := m.Compact(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	}))
}

func TestAnEmptyBatchLogsNothing(t *testing.T) {
	s, nothing := openStore(t, Memory), func(*Batch) error { return nil }
	m := must(s.Create(t.Context(), "m", 2))
	check(m.Batch(t.Context(), nothing))
	if got := must(m.Snapshot(t.Context())).manifest.LogEnd; got != 0 {
		t.Errorf("the log has %d records", got)
	}
	if err := s.Model("absent").Batch(t.Context(), nothing); !errors.Is(err, ErrNoModel) {
		t.Errorf("got %v", err)
	}
}

func TestCosineOfUnequalWidths(t *testing.T) {
	short, long := []float32{1}, []float32{1, 0}
	if a, b := Cosine(short, long), Cosine(long, short); !math.IsNaN(float64(a)) || !math.IsNaN(float64(b)) {
		t.Errorf("got %v and %v", a, b)
	}
}

func TestBackupLeavesOutAModelDroppedMeanwhile(t *testing.T) {
	ctx, s := t.Context(), openStore(t, Memory)
	must(s.Create(ctx, "dropped", 2))
	must(s.Create(ctx, "kept", 2))
	listed := must(s.manifests(ctx))
	check(s.Drop(ctx, "dropped"))
	if got, err := s.writeBackup(ctx, zip.NewWriter(io.Discard), listed); err != nil || !slices.Equal(got, []Info{infoOf(listed[1])}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestBackupKeepsNoModelInMemory(t *testing.T) {
	dir := t.TempDir()
	importEntries(t.Context(), openStore(t, dir), "m", randomEntries(1, 10, 2))
	s := openStore(t, dir)
	must(s.Backup(t.Context(), filepath.Join(t.TempDir(), "backup")))
	if s.cached("m").snapshot != nil {
		t.Error("the model is still loaded")
	}
}

// editedBackup copies a backup with good checksums, but with a member's last bytes replaced.
func editedBackup(file, member string, end []byte) string {
	in, out := must(zip.OpenReader(file)), must(os.Create(file+".edited"))
	archive := zip.NewWriter(out)
	for _, f := range in.File {
		data := must(io.ReadAll(must(f.Open())))
		if f.Name == member {
			copy(data[len(data)-len(end):], end)
		}
		must(must(archive.CreateHeader(&zip.FileHeader{Name: f.Name})).Write(data))
	}
	check(errors.Join(archive.Close(), out.Close(), in.Close()))
	return out.Name()
}

func TestRestoreRefusesWhatNoStoreCouldHold(t *testing.T) {
	s, file := openStore(t, Memory), filepath.Join(t.TempDir(), "backup")
	importEntries(t.Context(), s, "m", randomEntries(1, 10, 2))
	must(s.Backup(t.Context(), file))
	for _, edit := range []struct{ name, member, end string }{
		{"NaN", "0/vectors", "\x00\x00\xc0\x7f"},
		{"an infinity", "0/vectors", "\x00\x00\x80\x7f"},
		{"a repeated rank", "0/ranks", "\x09\x00\x00\x00"},
		{"the next rank", "0/ranks", "\x0b\x00\x00\x00"},
	} {
		if _, err := s.Restore(t.Context(), editedBackup(file, edit.member, []byte(edit.end))); !errors.Is(err,
			ErrCorrupt) {
			t.Errorf("%s: got %v", edit.name, err)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Restore(cancelled, file); !errors.Is(err, context.Canceled) || errors.Is(err, ErrCorrupt) {
		t.Errorf("got %v", err)
	}
}

func TestARestorePastTheLimitReplacesNothing(t *testing.T) {
	ctx, file := t.Context(), filepath.Join(t.TempDir(), "backup")
	from, s := openStore(t, Memory), must(Open(Memory, Options{}))
	defer s.Close()
	must(from.Create(ctx, "m", 2))
	must(from.Create(ctx, "new", 2))
	must(from.Backup(ctx, file))
	m := importEntries(ctx, s, "m", randomEntries(1, 10, 2))
	check(s.catalog.Update(ctx, func(tx *catalog.Tx) error {
		for i := range MaxModels - 1 {
			tx.Set(catalog.Manifest{Name: fmt.Sprint(i)})
		}
		return nil
	}))
	if _, err := s.Restore(ctx, file); !errors.Is(err, ErrInvalid) {
		t.Errorf("got %v", err)
	}
	if snapshot, err := m.Snapshot(ctx); err != nil || snapshot.Len() != 10 {
		t.Errorf("the model is lost: %v", err)
	}
}

func TestAListOfModelsTooLongToKeepIsRefused(t *testing.T) {
	s := must(Open(t.TempDir(), Options{}))
	must(s.Create(t.Context(), "m", 2))
	err := s.catalog.Update(t.Context(), func(tx *catalog.Tx) error {
		for i := range MaxModels - 1 {
			tx.Set(catalog.Manifest{Name: fmt.Sprint(strings.Repeat("<", MaxNameBytes-3), i)})
		}
		return nil
	})
	check(s.Close())
	s = openStore(t, filepath.Dir(string(s.generations)))
	if models, again := s.Models(t.Context()); err == nil || again != nil || len(models) != 1 {
		t.Errorf("got %v, then %d models and %v", err, len(models), again)
	}
}
