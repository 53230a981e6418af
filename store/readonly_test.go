package store

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"
)

// stateOf describes every file and folder in dir.
func stateOf(dir string) map[string]string {
	state := map[string]string{}
	check(filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		info := must(d.Info())
		state[path] = fmt.Sprint(info.Size(), info.ModTime(), info.Mode())
		return err
	}))
	return state
}

func TestReadOnlyChangesNothing(t *testing.T) {
	t.Parallel()
	ctx, file := t.Context(), filepath.Join(t.TempDir(), "backup")
	for _, killed := range []bool{false, true} {
		v, dir := newVictim(t, killed), t.TempDir()
		v.lay(dir, "LOCK", nil)
		before, s := stateOf(dir), must(Open(dir, Options{ReadOnly: true}))
		m := s.Model("m")
		must(m.Check(ctx))
		must(s.Backup(ctx, file))
		must(s.OpenOrCreate(ctx, "m", 8))
		for i, err := range []error{
			m.Put(ctx, "x", make8()), m.Delete(ctx, "w1"), m.Batch(ctx, func(*Batch) error { return nil }),
			m.Update(ctx, func(*Snapshot, *Batch) error { return nil }), m.Compact(ctx), m.Reindex(ctx, nil),
			s.Drop(ctx, "m"), s.Rename(ctx, "m", "n"), errorOf(s.Create(ctx, "n", 2)),
			errorOf(s.OpenOrCreate(ctx, "n", 2)), errorOf(s.Restore(ctx, file)),
			errorOf(s.Import(ctx, "n", sourceOf(), ImportOptions{})),
		} {
			if !errors.Is(err, ErrReadOnly) {
				t.Errorf("case %d: got %v", i, err)
			}
		}
		if !sameEntries(entriesOf(must(m.Snapshot(ctx))), v.want) {
			t.Error("a wrong answer")
		}
		check(s.Close())
		if after := stateOf(dir); !maps.Equal(before, after) {
			t.Errorf("%v became %v", before, after)
		}
	}
}

func TestReadOnlyCreatesNoStore(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{dir, filepath.Join(dir, "missing")} {
		_, err := Open(path, Options{ReadOnly: true})
		if made := must(os.ReadDir(dir)); !errors.Is(err, fs.ErrNotExist) || len(made) > 0 {
			t.Errorf("got %v, and the files %v", err, made)
		}
	}
}
