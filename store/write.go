package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/cluedb/cluedb/store/internal/catalog"
)

// Put sets a word's vector. A new word takes the next rank, and a word that is there keeps its rank and its fields.
func (m *Model) Put(ctx context.Context, word string, vector []float32) error {
	return m.Batch(ctx, func(b *Batch) error {
		b.Put(word, vector)
		return nil
	})
}

// PutRecord is [Model.Put] with fields, which replace all that the key had.
func (m *Model) PutRecord(ctx context.Context, r Record) error {
	return m.Batch(ctx, func(b *Batch) error {
		b.PutRecord(r)
		return nil
	})
}

// Delete removes a word, or fails with [ErrNotFound].
func (m *Model) Delete(ctx context.Context, word string) error {
	return m.Batch(ctx, func(b *Batch) error {
		b.Delete(word)
		return nil
	})
}

// Batch makes the writes that fill asks for, in order, and all or none of them. It is much faster than making them one
// by one. To fill a large model, [Store.Import] is faster still.
func (m *Model) Batch(ctx context.Context, fill func(*Batch) error) error {
	var b Batch
	if err := fill(&b); err != nil {
		return err
	}
	if len(b.writes) == 0 {
		_, err := m.Snapshot(ctx)
		return cmp.Or(m.store.catalog.CheckWritable(), err)
	}
	return m.commit(ctx, func(*Snapshot) (*Batch, error) { return &b, nil })
}

// Update is [Model.Batch] for writes that depend on what the model holds. No other write, of any
// process, comes between the snapshot that fill gets and its batch. The store waits for fill,
// which must not call it.
func (m *Model) Update(ctx context.Context, fill func(*Snapshot, *Batch) error) error {
	return m.commit(ctx, func(before *Snapshot) (*Batch, error) {
		b := new(Batch)
		return b, fill(before, b)
	})
}

func (m *Model) commit(ctx context.Context, batch func(*Snapshot) (*Batch, error)) error {
	var manifest catalog.Manifest
	err := m.transact(ctx, m.store.catalog.Update, func(tx *catalog.Tx, before *Snapshot) error {
		b, err := batch(before)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		manifest = before.manifest
		changes, words, err := before.resolve(b.writes)
		if err != nil || len(changes) == 0 {
			return err
		}
		if b.info != nil {
			manifest.ExactKeys, manifest.TextModel = b.info.ExactKeys, b.info.TextModel
		}
		hasFields := func(c change) bool { return c.fields != Fields{} }
		manifest.HasFields = manifest.HasFields || slices.ContainsFunc(changes, hasFields)
		manifest.Words, manifest.Pending = words, manifest.Pending+len(changes)
		tx.Append(manifest, encodeChanges(changes))
		return nil
	})
	if err == nil {
		m.compactIfDue(ctx, manifest)
	}
	return err
}

// A Batch collects writes for [Model.Batch], which validates them. It copies what it is given.
type Batch struct {
	writes []write
	info   *Info // unless nil, the model takes its ExactKeys and TextModel
}

// A write is a change as it is asked for, which may keep parts of the record that is there.
type write struct {
	change
	keepFields bool
	set        map[string]any // unless nil, the vector and the other fields are kept
	err        error
}

// Put adds a [Model.Put] to the batch.
func (b *Batch) Put(word string, vector []float32) {
	b.writes = append(b.writes, write{change: change{word: word, vector: slices.Clone(vector)}, keepFields: true})
}

// PutRecord adds a [Model.PutRecord] to the batch.
func (b *Batch) PutRecord(r Record) {
	fields, err := encodeFields(r.Fields)
	c := change{word: r.Key, vector: slices.Clone(r.Vector), fields: fields}
	b.writes = append(b.writes, write{change: c, err: err})
}

// Set changes some fields of a record that is there, and keeps the rest of it. A nil value removes its field.
func (b *Batch) Set(key string, fields map[string]any) {
	set := map[string]any{}
	maps.Copy(set, fields)
	b.writes = append(b.writes, write{change: change{word: key}, set: set})
}

// Delete adds a [Model.Delete] to the batch.
func (b *Batch) Delete(word string) {
	b.writes = append(b.writes, write{change: change{word: word, delete: true}})
}

// resolve validates writes, and returns them as whole records, with how many words they would leave.
func (s *Snapshot) resolve(writes []write) (changes []change, size int, err error) {
	size, columns := s.Len(), s.schema
	latest := make(map[string]int, len(writes)) // a word's last index in changes
	for _, w := range writes {
		id, exists := s.find(w.word)
		old := change{delete: !exists}
		if i, again := latest[w.word]; again {
			old = changes[i]
		} else if exists && w.set != nil {
			old.fields, old.vector = s.fields(id), s.vector(nil, id)
		} else if exists {
			old.fields = s.fields(id)
		}
		c, err := w.over(old, s.Dimensions())
		if err != nil {
			return nil, 0, err
		}
		columns, err = columns.with(c.fields)
		if err != nil {
			return nil, 0, fmt.Errorf("%.40q: %w", c.word, err)
		}
		if c.delete {
			size--
		} else if old.delete {
			size++
		}
		latest[c.word], changes = len(changes), append(changes, c)
	}
	return changes, size, validateSize(size)
}

// over returns what w makes of a record, which is a deletion if there is none.
func (w write) over(old change, dims int) (change, error) {
	c, err := w.change, w.err
	switch {
	case old.delete && (w.delete || w.set != nil):
		return c, notFound(w.word)
	case w.delete:
		return c, nil
	case w.keepFields:
		c.fields = old.fields
	case w.set != nil:
		merged := old.fields.Map()
		maps.Copy(merged, w.set)
		c.vector = old.vector
		c.fields, err = encodeFields(merged)
	}
	if err != nil {
		return c, fmt.Errorf("%.40q: %w", c.word, err)
	}
	return c, c.validate(dims)
}
