package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/cluedb/cluedb/store/internal/catalog"
	"github.com/cluedb/cluedb/store/internal/fault"
)

// A CheckReport describes a model that passed [Model.Check].
type CheckReport struct {
	Info
	// Pending is the number of logged writes that are not yet folded into the rows.
	Pending int
	// Reachable is the share of the graph's rows that its links lead to. Many equal rows
	// make it low, which is no damage: a search also finds rows by their cells.
	Reachable float64
}

// Check reads the model from disk again, and verifies every checksum, the log
// and the structure of the graph. Damage is an [ErrCorrupt].
func (m *Model) Check(ctx context.Context) (CheckReport, error) {
	for {
		if report, err := m.check(ctx); !errors.Is(err, errOvertaken) {
			return report, err
		}
	}
}

func (m *Model) check(ctx context.Context) (CheckReport, error) {
	snapshot, err := m.Snapshot(ctx)
	if err != nil {
		return CheckReport{}, err
	}
	if m.store.shelf != "" {
		if snapshot, err = m.reread(ctx, snapshot.manifest); err != nil {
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
		if report.Reachable, err = graph.Check(); err != nil {
			return CheckReport{}, m.adviseReindex(fault.Corrupt("%w", err))
		}
	}
	return report, nil
}

// reread loads the model from disk, trusting nothing that is in memory.
func (m *Model) reread(ctx context.Context, manifest catalog.Manifest) (*Snapshot, error) {
	snapshot, damage := m.store.load(ctx, manifest)
	if damage == nil {
		// The words and vectors are whole, so anything else can be written again.
		damage = m.adviseReindex(m.store.shelf.Verify(ctx, manifest.Generation))
	}
	err := m.store.catalog.View(ctx, func(tx *catalog.Tx) (err error) {
		now, _ := tx.Model(m.name)
		switch {
		case now.Generation != manifest.Generation:
			return errOvertaken
		case damage != nil:
			return damage
		}
		snapshot, err = snapshot.catchUp(tx, now)
		return err
	})
	return snapshot, err
}

func (m *Model) adviseReindex(err error) error {
	if errors.Is(err, ErrCorrupt) {
		return fmt.Errorf("model %q: %w; its words and vectors are whole, so reindex it", m.name, err)
	}
	return err
}
