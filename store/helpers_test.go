package store

import (
	"context"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

var fullRounds = flag.Int("rounds", 12, "how many kills, and how many faults for each kind of file")

func rounds() int { return sized(*fullRounds, 4) }

// sized picks a test's size: short under -short, which suits the race detector.
func sized(full, short int) int {
	if testing.Short() {
		return short
	}
	return full
}

// Tests of several processes run this binary again, in a role.
const roleVariable = "CLUEDB_TEST_ROLE"

var roles = map[string]func(args []string){}

func TestMain(m *testing.M) {
	if role := roles[os.Getenv(roleVariable)]; role != nil {
		role(os.Args[1:])
		return
	}
	os.Exit(m.Run())
}

func asRole(t *testing.T, role string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), roleVariable+"="+role), os.Stderr
	return cmd
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// openStore returns a store whose models are checked when the test ends.
func openStore(t *testing.T, dir string) *Store {
	t.Helper()
	s := must(Open(dir, Options{}))
	t.Cleanup(func() {
		ctx := context.WithoutCancel(t.Context())
		models, _ := s.Models(ctx)
		for _, m := range models {
			if _, err := s.Model(m.Name).Check(ctx); err != nil {
				t.Error(err)
			}
		}
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

type listSource struct{ entries []Entry }

func sourceOf(entries ...Entry) *listSource { return &listSource{entries} }

func (*listSource) ByFrequency() bool { return true }

func (s *listSource) Read() (string, []float32, error) {
	if len(s.entries) == 0 {
		return "", nil, io.EOF
	}
	e := s.entries[0]
	s.entries = s.entries[1:]
	return e.Word, e.Vector, nil
}

type sourceFunc func() (string, []float32, error)

func (f sourceFunc) Read() (string, []float32, error) { return f() }

func randomVector(rng *rand.Rand, dims int) []float32 {
	v := make([]float32, dims)
	for i := range v {
		v[i] = float32(rng.NormFloat64())
	}
	return v
}

func randomEntries(seed uint64, n, dims int) []Entry {
	rng := rand.New(rand.NewPCG(seed, 0))
	entries := make([]Entry, n)
	for i, number := range rng.Perm(n) {
		entries[i] = Entry{Word: fmt.Sprint("w", number), Rank: i + 1, Vector: randomVector(rng, dims)}
	}
	return entries
}

func importEntries(ctx context.Context, s *Store, name string, entries []Entry) *Model {
	must(s.Import(ctx, name, sourceOf(entries...), ImportOptions{Replace: true}))
	return s.Model(name)
}

func entriesOf(s *Snapshot) (entries []Entry) {
	for word := range s.Words() {
		entry, _ := s.Get(word)
		entries = append(entries, entry)
	}
	return entries
}

func sameEntries(a, b []Entry) bool {
	return slices.EqualFunc(a, b, func(a, b Entry) bool {
		return a.Word == b.Word && a.Rank == b.Rank && slices.Equal(a.Vector, b.Vector)
	})
}

// A reference is what a model should hold.
type reference struct {
	byWord   map[string]Entry
	nextRank int
}

func referenceOf(entries []Entry) *reference {
	r := &reference{map[string]Entry{}, 1}
	for _, e := range entries {
		r.put(e.Word, e.Vector)
	}
	return r
}

func (r *reference) put(word string, vector []float32) {
	e, ok := r.byWord[word]
	if !ok {
		e = Entry{Word: word, Rank: r.nextRank}
		r.nextRank++
	}
	e.Vector = vector
	r.byWord[word] = e
}

func (r *reference) entries() []Entry {
	return slices.SortedFunc(maps.Values(r.byWord), func(a, b Entry) int { return a.Rank - b.Rank })
}

func usage(dir string) (files []string, bytes int64) {
	check(filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files, bytes = append(files, path), bytes+must(d.Info()).Size()
		}
		return err
	}))
	return files, bytes
}
