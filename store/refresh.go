package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/cluedb/cluedb/store/internal/catalog"
	"github.com/cluedb/cluedb/store/internal/generation"
)

// A cachedSnapshot is the latest state of a model that this process has seen.
type cachedSnapshot struct {
	snapshot *Snapshot
	commit   uint64 // 0 if not yet seen in the catalogue
}

func (s *Store) cached(name string) cachedSnapshot {
	value, _ := s.latest.Load(name)
	cached, _ := value.(cachedSnapshot)
	return cached
}

// A transaction is the catalogue's View or Update.
type transaction func(context.Context, func(*catalog.Tx) error) error

var errNotLoaded = errors.New("the model's generation is not in memory")

// transact runs do in a transaction, with the model as that transaction sees it.
// Loading a generation is slow, so that happens between attempts, while the
// catalogue is free for others.
func (m *Model) transact(ctx context.Context, run transaction, do func(*catalog.Tx, *Snapshot) error) error {
	var (
		wanted, tried catalog.Manifest
		loaded        *Snapshot
		loadErr       error
	)
	attempt := func() error {
		return run(ctx, func(tx *catalog.Tx) (err error) {
			if wanted, err = manifestOf(tx, m.name); err != nil {
				m.store.latest.Delete(m.name)
				return err
			}
			snapshot := m.store.cached(m.name).snapshot
			if !snapshot.restsOn(wanted) {
				if snapshot = loaded; !snapshot.restsOn(wanted) {
					m.store.latest.Delete(m.name)
					return errNotLoaded
				}
			}
			if snapshot, err = snapshot.catchUp(tx, wanted); err != nil {
				return err
			}
			m.store.latest.Store(m.name, cachedSnapshot{snapshot, tx.Commit()})
			return do(tx, snapshot)
		})
	}
	if err := attempt(); !errors.Is(err, errNotLoaded) {
		return err
	}
	if err := m.store.loading.Acquire(ctx, 1); err != nil {
		return err
	}
	defer m.store.loading.Release(1)
	// A load can also fail because a writer replaced the generation meanwhile, so
	// its error stands only if the catalogue still names that generation.
	for wanted.Generation != tried.Generation {
		if !m.store.cached(m.name).snapshot.restsOn(wanted) {
			tried = wanted
			loaded, loadErr = m.store.load(ctx, wanted)
		}
		if err := attempt(); !errors.Is(err, errNotLoaded) {
			return err
		}
	}
	return loadErr
}

// load reads a model's generation, without the writes that followed it.
func (s *Store) load(ctx context.Context, m catalog.Manifest) (*Snapshot, error) {
	var b *base
	err := s.shelf.Read(ctx, m.Generation, func(r *generation.Reader) (err error) {
		b, err = readBase(ctx, r.Open)
		return err
	})
	if err != nil {
		return nil, adviseOn(m.Name, err)
	}
	return newSnapshot(m, b), nil
}

func adviseOn(model string, err error) error {
	if errors.Is(err, ErrCorrupt) {
		return fmt.Errorf("model %q: %w; restore it from a backup, or drop it and import it again", model, err)
	}
	return err
}
