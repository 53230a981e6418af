// Package solvetest gives the solvers' tests their models.
package solvetest

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
	"github.com/cluedb/cluedb/store/starter"
)

var loadStarter = sync.OnceValues(func() (*solve.Space, error) {
	st, err := store.Open(store.Memory, store.Options{})
	if err != nil {
		return nil, err
	}
	defer st.Close()
	snapshot, err := starter.Snapshot(context.Background(), st)
	return solve.NewSpace(snapshot), err
})

// Starter returns the built-in model. It never changes, so tests share it.
func Starter(t testing.TB) *solve.Space {
	t.Helper()
	space, err := loadStarter()
	if err != nil {
		t.Fatal(err)
	}
	return space
}

// Space returns a model of the given words and vectors, ranked in their order.
func Space(t testing.TB, words []string, vectors [][]float32) *solve.Space {
	t.Helper()
	st := open(t, store.Memory)
	model, err := st.Create(t.Context(), "test", len(vectors[0]))
	if err == nil {
		err = model.Batch(t.Context(), func(b *store.Batch) error {
			for i, word := range words {
				b.Put(word, vectors[i])
			}
			return nil
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return spaceOf(t, model)
}

// Measured returns a model of the store that make eval prepares: glove,
// numberbatch or googlenews.
func Measured(t testing.TB, name string) *solve.Space {
	t.Helper()
	return spaceOf(t, open(t, variable(t, "CLUEDB_EVAL_DB")).Model(name))
}

// Data returns the path of a file in the folder of public data that make eval is given.
func Data(t testing.TB, name string) string {
	t.Helper()
	return filepath.Join(variable(t, "CLUEDB_DATA"), name)
}

func variable(t testing.TB, name string) string {
	t.Helper()
	if os.Getenv(name) == "" {
		t.Fatalf("%s is not set; run make eval", name)
	}
	return os.Getenv(name)
}

func open(t testing.TB, dir string) *store.Store {
	t.Helper()
	st, err := store.Open(dir, store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := st.Close(); err != nil {
			t.Error(err)
		}
	})
	return st
}

func spaceOf(t testing.TB, model *store.Model) *solve.Space {
	t.Helper()
	snapshot, err := model.Snapshot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return solve.NewSpace(snapshot)
}

// SkipIfShort spares the run under the race detector a slow test, where quicker ones start the same goroutines.
func SkipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow")
	}
}
