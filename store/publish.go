package store

import (
	"context"
	"fmt"
	"time"

	"github.com/cluedb/cluedb/store/internal/catalog"
	"github.com/cluedb/cluedb/store/internal/generation"
)

// A publication writes generations that no reader can see yet, then commits them all at once.
type publication struct {
	store    *Store
	replaced []catalog.Manifest
}

// publish runs write, which saves generations and commits them, and afterwards
// frees whatever is no longer in use, whether write succeeded or not.
func (s *Store) publish(ctx context.Context, write func(*publication) error) error {
	if err := s.catalog.CheckWritable(); err != nil {
		return err
	}
	p := &publication{store: s}
	release := func() {}
	if s.generations != "" {
		err := s.sweep(ctx)
		if err == nil {
			release, err = s.generations.Reserve(ctx)
		}
		if err != nil {
			return err
		}
	}
	err := write(p)
	release()
	if err != nil {
		p.replaced = nil
	}
	s.discard(ctx, p.replaced...)
	return err
}

// save writes b and returns the name of its generation.
func (p *publication) save(ctx context.Context, b *base) (string, error) {
	id := generation.NewID()
	if p.store.generations == "" {
		return id, nil
	}
	return id, p.store.generations.Write(ctx, id, func(w *generation.Writer) error { return b.write(w.Create, true) })
}

// set makes m the model of its name. Unless nil, loaded has its generation, which then need not be read back. A store
// in memory has no other copy of the old model, so the transaction must not fail after this.
func (p *publication) set(tx *catalog.Tx, m catalog.Manifest, loaded *Snapshot) {
	if old, ok := tx.Model(m.Name); ok {
		p.replaced = append(p.replaced, old)
	}
	tx.Set(m)
	p.store.latest.Store(m.Name, cachedSnapshot{snapshot: loaded})
}

// newManifest describes a model that starts out as b.
func newManifest(info Info, id string, b *base) catalog.Manifest {
	return catalog.Manifest{
		Name: info.Name, Indexed: info.Indexed, ByFrequency: info.ByFrequency,
		ExactKeys: info.ExactKeys, TextModel: info.TextModel, HasFields: len(b.schema) > 0,
		Words: b.rows.Len(), Dimensions: b.rows.Dimensions(), Generation: id, Log: id,
	}
}

func checkCanAdd(tx *catalog.Tx, replace bool, names ...string) error {
	models := tx.Len()
	for _, name := range names {
		if _, exists := tx.Model(name); !exists {
			models++
		} else if !replace {
			return fmt.Errorf("%w: %q", ErrModelExists, name)
		}
	}
	if models > MaxModels {
		return invalid("a store holds at most %d models", MaxModels)
	}
	return nil
}

// add commits b as a new model.
func (s *Store) add(ctx context.Context, info Info, b *base, replace bool) error {
	return s.publish(ctx, func(p *publication) error {
		id, err := p.save(ctx, b)
		if err != nil {
			return err
		}
		return s.catalog.Update(ctx, func(tx *catalog.Tx) error {
			if err := checkCanAdd(tx, replace, info.Name); err != nil {
				return err
			}
			m := newManifest(info, id, b)
			p.set(tx, m, newSnapshot(m, b))
			return nil
		})
	})
}

// discard frees the space of models that a commit has replaced. It ignores
// errors: the commit is already durable, and the next one frees whatever is left.
func (s *Store) discard(ctx context.Context, replaced ...catalog.Manifest) {
	if s.generations == "" {
		return
	}
	for _, m := range replaced {
		s.generations.Remove(m.Generation)
	}
	// A cancelled write tidies up too, but does not wait long for another process.
	const grace = 100 * time.Millisecond
	tidying, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	defer stop()
	_ = s.sweep(tidying)
}

func (s *Store) sweep(ctx context.Context) error {
	return s.generations.Sweep(func() (inUse map[string]bool, err error) {
		err = s.catalog.View(ctx, func(tx *catalog.Tx) error {
			inUse = tx.Generations()
			return nil
		})
		return inUse, err
	})
}
