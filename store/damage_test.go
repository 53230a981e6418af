package store

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// damage flips a byte or cuts the end off. Half the time it aims at the ends of
// the file, where the headers and footers are.
func damage(rng *rand.Rand, data []byte) []byte {
	at := rng.IntN(len(data))
	switch edge := rng.IntN(min(len(data), 64)); rng.IntN(4) {
	case 0:
		at = edge
	case 1:
		at = len(data) - 1 - edge
	}
	if rng.IntN(3) == 0 {
		return data[:at]
	}
	data = bytes.Clone(data)
	data[at] ^= byte(1 + rng.IntN(255))
	return data
}

// A victim is the files of a store, and the model "m" that they hold.
type victim struct {
	files map[string][]byte
	want  []Entry
}

// newVictim returns a store with a generation and a log. If killed, its last writer
// has not closed it.
func newVictim(t *testing.T, killed bool) victim {
	t.Helper()
	ctx, dir := t.Context(), t.TempDir()
	s := openStore(t, dir)
	m := importEntries(ctx, s, "m", randomRecords(1, 400, 8))
	check(errors.Join(m.Put(ctx, "w1", make8()), s.Close()))
	s = must(Open(dir, Options{Exclusive: true}))
	defer s.Close()
	m = s.Model("m")
	check(errors.Join(m.Delete(ctx, "w2"), m.PutRecord(ctx, Record{"w3", make8(), map[string]any{"year": 1}})))
	v := victim{map[string][]byte{}, entriesOf(must(m.Snapshot(ctx)))}
	if !killed {
		check(s.Close())
	}
	paths, _ := usage(dir)
	for _, path := range paths {
		data := must(os.ReadFile(path))
		if killed && len(data) >= 1<<20 { // Badger sets aside room; damage should fall on what it has used.
			data = data[:len(bytes.TrimRight(data, "\x00"))+32]
		}
		v.files[must(filepath.Rel(dir, path))] = data
	}
	return v
}

// lay writes the store into dir, with other content for one file, or none for nil.
func (v victim) lay(dir, name string, content []byte) {
	check(os.RemoveAll(dir))
	for path, data := range v.files {
		if path == name {
			data = content
		}
		check(os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o777))
		if data != nil {
			check(os.WriteFile(filepath.Join(dir, path), data, 0o666))
		}
	}
}

// read reports whether the damage was noticed, and fails on a wrong answer.
func (v victim) read(t *testing.T, dir string) (noticed bool) {
	t.Helper()
	s, err := Open(dir, Options{})
	if err == nil {
		defer s.Close()
		var snapshot *Snapshot
		snapshot, err = s.Model("m").Snapshot(t.Context())
		if err == nil {
			best := must(snapshot.Search(t.Context(), v.want[50].Vector, SearchOptions{}))[0]
			if !sameEntries(entriesOf(snapshot), v.want) || best.Word != v.want[50].Word {
				t.Fatal("a wrong answer")
			}
			_, err = s.Model("m").Check(t.Context())
		}
	}
	if err != nil && (!errors.Is(err, ErrCorrupt) ||
		!strings.Contains(err.Error(), "backup") && !strings.Contains(err.Error(), "reindex")) {
		t.Fatalf("not a corruption error that says what to do: %v", err)
	}
	return err != nil
}

func TestDamageGivesTheRightAnswerOrAnError(t *testing.T) {
	for state, killed := range map[string]bool{"closed": false, "killed": true} {
		v := newVictim(t, killed)
		for name, data := range v.files {
			if len(data) == 0 || killed && !strings.HasPrefix(name, "catalogue") && name != "HEAD" {
				continue
			}
			t.Run(state+"/"+strings.Split(name,
				string(filepath.Separator))[0]+"/"+filepath.Base(name), func(t *testing.T) {
				t.Parallel()
				dir, rng, noticed := t.TempDir(), rand.New(rand.NewPCG(1, uint64(len(data)))), 0
				for range rounds() {
					v.lay(dir, name, damage(rng, data))
					if v.read(t, dir) {
						noticed++
					}
				}
				t.Logf("%d of %d faults gave an error, and the rest the right answer", noticed, rounds())
				if !killed && name != "HEAD" && noticed != rounds() {
					t.Error("Check missed some")
				}
				v.lay(dir, name, nil)
				v.read(t, dir)
			})
		}
	}
}

func TestADamagedSegmentCostsOnlyItsModel(t *testing.T) {
	t.Parallel()
	ctx, dir, rng := t.Context(), t.TempDir(), rand.New(rand.NewPCG(1, 1))
	s := openStore(t, dir)
	m := importEntries(ctx, s, "m", randomRecords(1, 60, 8))
	check(m.Put(ctx, "x", make8()))
	appendEntries(ctx, s, "m", bulkyRecords(2, 8))
	v := victim{want: entriesOf(must(m.Snapshot(ctx)))}
	check(s.Close())
	segment := must(filepath.Glob(filepath.Join(dir, "segments", "*")))[0]
	whole := must(os.ReadFile(segment))
	for range rounds() {
		check(os.WriteFile(segment, damage(rng, whole), 0o666))
		if !v.read(t, dir) {
			t.Fatal("the damage was missed")
		}
	}
	check(os.Remove(segment))
	if !v.read(t, dir) {
		t.Fatal("the loss was missed")
	}
	check(openStore(t, dir).Drop(ctx, "m"))
}

func TestReindexRepairsADamagedGraph(t *testing.T) {
	v, dir := newVictim(t, false), t.TempDir()
	for name, data := range v.files {
		if at := bytes.Index(data, []byte("/graph/")); filepath.Ext(name) == ".vlog" {
			data[at+500] ^= 1
			data[bytes.Index(data, []byte("/codes/"))+500] ^= 1
		}
	}
	v.lay(dir, "", nil)
	if !v.read(t, dir) {
		t.Fatal("Check missed the damage")
	}
	m := openStore(t, dir).Model("m")
	if must(m.Snapshot(t.Context())).Info().Indexed {
		t.Error("the damaged graph is in use")
	}
	check(m.Reindex(t.Context(), nil))
	if v.read(t, dir) {
		t.Error("the damage is still there")
	}
}

func TestDamagedBackup(t *testing.T) {
	ctx, file, entries := t.Context(), filepath.Join(t.TempDir(), "backup"), randomRecords(1, 30, 4)
	s, rng := openStore(t, Memory), rand.New(rand.NewPCG(1, 1))
	m := importEntries(ctx, s, "m", entries)
	must(s.Backup(ctx, file))
	whole := must(os.ReadFile(file))
	for range 10 * rounds() {
		check(os.WriteFile(file, damage(rng, whole), 0o666))
		if _, err := s.Restore(ctx, file); err != nil && !errors.Is(err, ErrCorrupt) {
			t.Fatal(err)
		}
		if !sameEntries(entriesOf(must(m.Snapshot(ctx))), entries) {
			t.Fatal("a wrong answer")
		}
	}
}
