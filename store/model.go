package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/cluedb/cluedb/store/internal/catalog"
	"github.com/cluedb/cluedb/store/internal/fault"
	"github.com/cluedb/cluedb/store/internal/generation"
)

// A Model is a handle on the model of one name. It follows the name when the model is replaced.
type Model struct {
	store *Store
	name  string
}

// Name returns the model's name.
func (m *Model) Name() string { return m.name }

// Snapshot returns the model as it is now. The first one reads the model from
// disk; later ones read only what has changed.
func (m *Model) Snapshot(ctx context.Context) (snapshot *Snapshot, err error) {
	if cached := m.store.cached(m.name); cached.commit != 0 && m.store.catalog.Unchanged(cached.commit) {
		return cached.snapshot, nil
	}
	err = m.transact(ctx, m.store.catalog.View, func(_ *catalog.Tx, latest *Snapshot) error {
		snapshot = latest
		return nil
	})
	return snapshot, err
}

// Get returns a word's entry, or [ErrNotFound].
func (m *Model) Get(ctx context.Context, word string) (Entry, error) {
	snapshot, err := m.Snapshot(ctx)
	if err != nil {
		return Entry{}, err
	}
	entry, ok := snapshot.Get(word)
	if !ok {
		return Entry{}, notFound(word)
	}
	return entry, nil
}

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

// transact runs do in a transaction, with the model as that transaction sees it. Loading a generation is slow, so that
// happens between attempts, while the catalogue is free for others.
func (m *Model) transact(ctx context.Context, run transaction, do func(*catalog.Tx, *Snapshot) error) error {
	var (
		wanted, tried catalog.Manifest
		loaded        *Snapshot
		loadErr       error
	)
	attempt := func() error {
		return run(ctx, func(tx *catalog.Tx) (err error) {
			wanted, err = manifestOf(tx, m.name)
			if err != nil {
				m.store.latest.Delete(m.name)
				return err
			}
			snapshot := m.store.cached(m.name).snapshot
			if !snapshot.canCatchUp(wanted) {
				snapshot = loaded
			}
			if !snapshot.canCatchUp(wanted) {
				m.store.latest.Delete(m.name)
				return errNotLoaded
			}
			snapshot, err = snapshot.catchUp(tx, wanted)
			if err != nil {
				return adviseOn(m.name, err)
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
	// its error is returned only if the catalogue still names that generation.
	for wanted.Generation != tried.Generation {
		if !m.store.cached(m.name).snapshot.canCatchUp(wanted) {
			tried = wanted
			loaded, loadErr = m.store.load(ctx, wanted)
		}
		if err := attempt(); !errors.Is(err, errNotLoaded) {
			return err
		}
	}
	return loadErr
}

// load reads a model's generation and segments, without the writes that followed them.
func (s *Store) load(ctx context.Context, m catalog.Manifest) (*Snapshot, error) {
	var b *base
	err := s.generations.Read(ctx, m.Generation, func(r *generation.Reader) (err error) {
		b, err = readBase(ctx, r.Open)
		return err
	})
	if err != nil {
		return nil, adviseOn(m.Name, err)
	}
	snapshot := newSnapshot(m, b)
	m.LogEnd = max(m.LogStart, m.SegmentsEnd)
	changes, err := snapshot.readChanges(s.catalog.ReadSegments, m)
	if err == nil {
		snapshot, err = snapshot.apply(changes, m)
	}
	return snapshot, adviseOn(m.Name, err)
}

func adviseOn(model string, err error) error {
	if errors.Is(err, ErrCorrupt) && !errors.Is(err, catalog.ErrDamaged) {
		return fmt.Errorf("model %q: %w; restore it from a backup, or drop it and import it again", model, err)
	}
	return err
}

// A CheckReport describes a model that passed [Model.Check].
type CheckReport struct {
	Info
	// Pending is the number of logged writes that are not yet compacted into the rows.
	Pending int
	// Reachable is the share of the graph's rows that its links lead to. Many equal rows
	// make it low. That is not damage, since a search also finds rows through their k-means cells.
	Reachable float64
}

// Check reads the model from disk again, and verifies every checksum, the log
// and the structure of the graph. Damage is an [ErrCorrupt].
func (m *Model) Check(ctx context.Context) (CheckReport, error) {
	for {
		if report, err := m.check(ctx); !errors.Is(err, errConflict) {
			return report, err
		}
	}
}

func (m *Model) check(ctx context.Context) (CheckReport, error) {
	snapshot, err := m.Snapshot(ctx)
	if err != nil {
		return CheckReport{}, err
	}
	if m.store.generations != "" {
		snapshot, err = m.reread(ctx, snapshot.manifest)
		if err != nil {
			return CheckReport{}, err
		}
	}
	words := 0
	for range snapshot.ids() {
		words++
	}
	if words != snapshot.Len() {
		return CheckReport{}, adviseOn(m.name, fault.Corrupt("it has %d words, not %d", words, snapshot.Len()))
	}
	report := CheckReport{Info: snapshot.Info(), Pending: snapshot.manifest.Pending}
	if graph := snapshot.base.graph; graph != nil {
		report.Reachable, err = graph.Check()
		if err != nil {
			return CheckReport{}, m.adviseReindex(fault.Corrupt("%w", err))
		}
	}
	return report, nil
}

// reread loads the model from disk, trusting nothing that is in memory.
func (m *Model) reread(ctx context.Context, manifest catalog.Manifest) (*Snapshot, error) {
	snapshot, damage := m.store.load(ctx, manifest)
	if damage == nil {
		// The words and vectors are intact, so reindexing repairs any other damage.
		damage = m.adviseReindex(m.store.generations.Verify(ctx, manifest.Generation))
	}
	err := m.store.catalog.View(ctx, func(tx *catalog.Tx) (err error) {
		now, _ := tx.Model(m.name)
		switch {
		case now.Generation != manifest.Generation:
			return errConflict
		case damage != nil:
			return damage
		}
		snapshot, err = snapshot.catchUp(tx, now)
		return adviseOn(m.name, err)
	})
	return snapshot, err
}

func (m *Model) adviseReindex(err error) error {
	if errors.Is(err, ErrCorrupt) {
		return fmt.Errorf("model %q: %w; its words and vectors are whole, so reindex it", m.name, err)
	}
	return err
}
