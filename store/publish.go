package store

import (
	"context"
	"fmt"

	"github.com/cluedb/cluedb/store/internal/catalog"
	"github.com/cluedb/cluedb/store/internal/generation"
)

// A publication writes generations that no reader can see yet, then commits them all at once.
type publication struct {
	store     *Store
	replaced  []catalog.Manifest
	hasFields bool // some generation that was saved
}

// publish runs write, which saves generations and commits them, and afterwards
// frees whatever is no longer in use, whether write succeeded or not.
func (s *Store) publish(ctx context.Context, write func(*publication) error) error {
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
	p.hasFields = p.hasFields || len(b.schema) > 0
	if p.store.generations == "" {
		return id, nil
	}
	return id, p.store.generations.Write(ctx, id, func(w *generation.Writer) error { return b.write(w.Create, true) })
}

// set makes m the model of its name. Unless nil, b is its generation, which then need not be read back. A store in
// memory has no other copy of the old model, so the transaction must not fail after this.
func (p *publication) set(tx *catalog.Tx, m catalog.Manifest, b *base) {
	if old, ok := tx.Model(m.Name); ok {
		p.replaced = append(p.replaced, old)
	}
	if p.hasFields {
		tx.RequireFormat(catalog.FieldsFormat)
	}
	tx.Set(m)
	if b == nil {
		p.store.latest.Delete(m.Name)
	} else {
		p.store.latest.Store(m.Name, cachedSnapshot{snapshot: newSnapshot(m, b)})
	}
}

// newManifest describes a model that starts out as b.
func newManifest(info Info, id string, b *base) catalog.Manifest {
	return catalog.Manifest{
		Name: info.Name, Indexed: info.Indexed, ByFrequency: info.ByFrequency,
		ExactKeys: info.ExactKeys, TextModel: info.TextModel,
		Words: b.rows.Len(), Dimensions: b.rows.Dimensions(), Generation: id, Log: id,
	}
}

func checkCanAdd(tx *catalog.Tx, replace bool, names ...string) error {
	models := len(tx.Models())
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
			p.set(tx, newManifest(info, id, b), b)
			return nil
		})
	})
}

// discard frees the space of models that a commit has replaced. It ignores
// errors: the commit is already durable, and the next one frees whatever is left.
func (s *Store) discard(ctx context.Context, replaced ...catalog.Manifest) {
	ctx = context.WithoutCancel(ctx)
	if s.generations != "" {
		for _, m := range replaced {
			s.generations.Remove(m.Generation)
		}
		_ = s.sweep(ctx)
	}
	if len(replaced) > 0 {
		_ = s.catalog.Update(ctx, func(tx *catalog.Tx) error {
			tx.DropObsoleteRecords()
			return nil
		})
	}
}

func (s *Store) sweep(ctx context.Context) error {
	return s.generations.Sweep(func() (inUse []string, err error) {
		err = s.catalog.View(ctx, func(tx *catalog.Tx) error {
			for _, m := range tx.Models() {
				inUse = append(inUse, m.Generation)
			}
			return nil
		})
		return inUse, err
	})
}
