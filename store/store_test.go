package store

import (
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

	"github.com/cluedb/cluedb/store/internal/catalog"
)

func TestImportSurvivesReopeningWithItsGraph(t *testing.T) {
	dir, entries := t.TempDir(), randomEntries(1, 3000, 100)
	first := openStore(t, dir)
	before := must(importEntries(t.Context(), first, "m", entries).Snapshot(t.Context()))
	check(first.Close())

	after := must(openStore(t, dir).Model("m").Snapshot(t.Context()))
	want := Info{Name: "m", Words: 3000, Dimensions: 100, Indexed: true, ByFrequency: true}
	if !sameEntries(entriesOf(after), entries) || after.Info() != want {
		t.Fatalf("the model changed: %+v", after.Info())
	}
	var a, b strings.Builder
	check(errors.Join(before.base.graph.Write(&a), after.base.graph.Write(&b)))
	if a.String() != b.String() {
		t.Error("the graph changed")
	}
}

func TestImportReport(t *testing.T) {
	s := openStore(t, Memory)
	entries := []Entry{{Word: "Apple", Vector: []float32{0, 0}}}
	for word := range strings.FieldsSeq("apple bee bee cat dog eel fox gnu hen ibis") {
		entries = append(entries, Entry{Word: word, Vector: []float32{1, float32(len(entries))}})
	}
	got := must(s.Import(t.Context(), "m", sourceOf(entries...), ImportOptions{NoIndex: true}))
	want := ImportReport{
		Info: Info{Name: "m", Words: 10, Dimensions: 2}, Duplicates: 1, ZeroVectors: 1, Alphabetical: true, Rows: 10,
	}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if bee := must(s.Model("m").Get(t.Context(), "bee")); bee.Rank != 3 || bee.Vector[1] != 2 {
		t.Errorf("the first bee did not win: %v", bee)
	}
}

func TestFailuresLeaveTheStoreAsItWas(t *testing.T) {
	dir, entries := t.TempDir(), randomEntries(1, 20, 2)
	s, ctx := openStore(t, dir), t.Context()
	m := importEntries(ctx, s, "m", entries)
	cancelled, cancel := context.WithCancel(ctx)
	defer cancel()
	replace := func(ctx context.Context, src Source, progress func(int, int)) error {
		_, err := s.Import(ctx, "m", src, ImportOptions{Replace: true, Progress: progress})
		return err
	}
	second := func(_ any, err error) error { return err }
	nan := float32(math.NaN())
	for i, c := range []struct{ got, want error }{
		{second(s.Import(ctx, "m", sourceOf(entries...), ImportOptions{})), ErrModelExists},
		{second(s.Import(ctx, "a\nb", sourceOf(entries...), ImportOptions{})), ErrInvalid},
		{replace(ctx, sourceOf(), nil), ErrInvalid},
		{replace(ctx, sourceOf(entries[0], Entry{Word: "x", Vector: []float32{1}}), nil), ErrDimensions},
		{replace(ctx, sourceOf(Entry{Word: "x", Vector: []float32{nan}}), nil), ErrNotFinite},
		{replace(ctx, sourceOf(Entry{Word: "x"}), nil), ErrInvalid},
		{replace(ctx, sourceFunc(func() (string, []float32, error) {
			return "", nil, io.ErrClosedPipe
		}), nil), io.ErrClosedPipe},
		{replace(cancelled, sourceOf(entries[:9]...), func(int, int) { cancel() }), context.Canceled},
		{second(s.Create(ctx, "m", 2)), ErrModelExists},
		{second(s.Create(ctx, "n", MaxDimensions+1)), ErrInvalid},
		{s.Drop(ctx, "n"), ErrNoModel},
		{s.Model("n").Put(ctx, "x", []float32{1, 2}), ErrNoModel},
		{m.Put(ctx, "", []float32{1, 2}), ErrInvalid},
		{m.Put(ctx, strings.Repeat("x", MaxWordBytes+1), []float32{1, 2}), ErrInvalid},
		{m.Put(ctx, "x", nil), ErrDimensions},
		{m.Put(ctx, "x", []float32{1, nan}), ErrNotFinite},
		{m.Put(cancelled, "x", []float32{1, 2}), context.Canceled},
		{m.Delete(ctx, "W1"), ErrNotFound},
		{second(m.Get(ctx, "W1")), ErrNotFound},
		{m.Batch(ctx, func(b *Batch) error { b.Delete("w1"); b.Delete("w1"); return nil }), ErrNotFound},
		{m.Batch(ctx, func(b *Batch) error { b.Delete("w1"); return io.EOF }), io.EOF},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("case %d: got %v, want %v", i, c.got, c.want)
		}
	}
	if !sameEntries(entriesOf(must(openStore(t, dir).Model("m").Snapshot(ctx))), entries) {
		t.Error("the model changed")
	}
	if generations := must(filepath.Glob(filepath.Join(dir, "models", "*", "SEAL"))); len(generations) != 1 {
		t.Errorf("generations on disk: %v", generations)
	}
}

func TestClosedStore(t *testing.T) {
	for _, dir := range []string{Memory, t.TempDir()} {
		s := openStore(t, dir)
		m := importEntries(t.Context(), s, "m", randomEntries(1, 5, 2))
		snapshot := must(m.Snapshot(t.Context()))
		check(s.Close())
		if _, err := m.Snapshot(t.Context()); !errors.Is(err, ErrClosed) {
			t.Errorf("got %v", err)
		}
		if got := must(snapshot.Search(t.Context(), []float32{1, 1}, SearchOptions{})); len(got) != 5 {
			t.Errorf("the snapshot gave %v", got)
		}
	}
}

func TestOpenRefusesWhatIsNotItsStore(t *testing.T) {
	for file, want := range map[[2]string]string{
		{"notes.txt", ""}: "not a cluedb store",
		{"FORMAT", catalog.FormatText(catalog.FormatVersion + 1)}: "upgrade cluedb",
		{"FORMAT", "cluedb store, format 7\n00000000\n"}:          "damaged",
	} {
		dir := t.TempDir()
		check(os.WriteFile(filepath.Join(dir, file[0]), []byte(file[1]), 0o666))
		_, err := Open(dir, Options{})
		if files, _ := usage(dir); err == nil || !strings.Contains(err.Error(), want) || len(files) != 1 {
			t.Errorf("%s: got %v, and the files %v", file[0], err, files)
		}
	}
}

func TestReplacingAndDroppingFreeTheDisk(t *testing.T) {
	dir := t.TempDir()
	var once int64
	for i := range sized(10, 3) {
		s := openStore(t, dir)
		check(importEntries(t.Context(), s, "m", randomEntries(uint64(i), 500, 100)).Put(t.Context(),
			"x", make([]float32, 100)))
		check(s.Close())
		if _, bytes := usage(dir); i == 0 {
			once = bytes
		} else if bytes > once*11/10 {
			t.Fatalf("%d bytes after %d replaces, %d after one", bytes, i+1, once)
		}
	}
	s := openStore(t, dir)
	check(errors.Join(s.Drop(t.Context(), "m"), s.Close()))
	if files, bytes := usage(dir); bytes > 4000 {
		t.Errorf("%d bytes are left in %v", bytes, files)
	}
}

func TestShortRunsLeaveFewFiles(t *testing.T) {
	dir, runs := t.TempDir(), 5*rounds()
	s := openStore(t, dir)
	must(s.Create(t.Context(), "m", 2))
	check(s.Close())
	most := 0
	for i := range runs {
		s := must(Open(dir, Options{}))
		check(errors.Join(s.Model("m").Put(t.Context(), fmt.Sprint(i), []float32{1, float32(i)}), s.Close()))
		files, _ := usage(dir)
		most = max(most, len(files))
	}
	t.Logf("at most %d files in %d runs", most, runs)
	if words := must(openStore(t, dir).Models(t.Context()))[0].Words; most > 16 || words != runs {
		t.Errorf("%d files and %d words after %d runs", most, words, runs)
	}
}

func TestBackupAndRestore(t *testing.T) {
	ctx, file := t.Context(), filepath.Join(t.TempDir(), "backup")
	from := openStore(t, t.TempDir())
	m := importEntries(ctx, from, "m", randomEntries(1, 300, 4))
	check(errors.Join(m.Delete(ctx, "w7"), m.Put(ctx, "new", []float32{1, 2, 3, 4})))
	must(from.Create(ctx, "empty/../name", 3))
	saved := must(from.Backup(ctx, file))

	for _, dir := range []string{Memory, t.TempDir()} {
		to := openStore(t, dir)
		importEntries(ctx, to, "m", randomEntries(2, 5, 9))
		importEntries(ctx, to, "other", randomEntries(2, 5, 9))
		if restored := must(to.Restore(ctx, file)); !slices.Equal(restored, saved) || len(must(to.Models(ctx))) != 3 {
			t.Errorf("restored %v, saved %v", restored, saved)
		}
		if !sameEntries(entriesOf(must(to.Model("m").Snapshot(ctx))), entriesOf(must(m.Snapshot(ctx)))) {
			t.Error("the model changed")
		}
	}
}
