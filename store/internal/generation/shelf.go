// Package generation keeps the sealed states of models. Each generation is a
// Badger directory of its own that holds a few named blobs. It is built in
// private and never changes, so any number of processes can read it at once.
package generation

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/cluedb/cluedb/store/atomicfile"
	"github.com/cluedb/cluedb/store/internal/fault"
)

// NewID returns a name for a generation that no other has.
func NewID() string { return rand.Text()[:16] }

var idPattern = regexp.MustCompile(`^[A-Z2-7]{16}$`)

// A Shelf is the folder that holds a store's generations.
type Shelf string

func (s Shelf) path(id string) string { return filepath.Join(string(s), id) }

func (s Shelf) buildingLock() *flock.Flock {
	return flock.New(s.path("BUILDING"), flock.SetPermissions(0o666))
}

// Reserve holds off [Shelf.Sweep], in all processes, until release is called. A
// writer holds it from before it creates a generation until that is committed.
func (s Shelf) Reserve(ctx context.Context) (release func(), err error) {
	if err := os.MkdirAll(string(s), 0o777); err != nil {
		return nil, fault.OnWrite(err)
	}
	if err := atomicfile.SyncDir(filepath.Dir(string(s))); err != nil {
		return nil, fault.OnWrite(err)
	}
	lock := s.buildingLock()
	if _, err := lock.TryRLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, fault.OnWrite(err)
	}
	return func() { lock.Close() }, nil
}

// Remove deletes a generation. Readers that have it open are not disturbed, and
// what cannot be deleted now is left for a later sweep.
func (s Shelf) Remove(id string) {
	if idPattern.MatchString(id) {
		_ = os.RemoveAll(s.path(id))
	}
}

// Sweep deletes the generations that killed writers left: all that inUse does not
// list. It does nothing while any process is building one.
func (s Shelf) Sweep(inUse func() ([]string, error)) error {
	lock := s.buildingLock()
	defer lock.Close()
	if alone, err := lock.TryLock(); !alone {
		if errors.Is(err, os.ErrNotExist) {
			return nil
		}
		return fault.OnWrite(err)
	}
	keep, err := inUse()
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(string(s))
	for _, entry := range entries {
		if !slices.Contains(keep, entry.Name()) {
			s.Remove(entry.Name())
		}
	}
	return err
}
