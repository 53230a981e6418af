package store

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/cluedb/cluedb/index/coderhnsw"
	"github.com/cluedb/cluedb/store/internal/catalog"
)

// Compact merges the model's logged writes into its rows and graph, and frees the
// space of deleted rows. It also happens by itself, in the background, as writes add up.
func (m *Model) Compact(ctx context.Context) error { return m.compact(ctx, false, nil) }

// Reindex is [Model.Compact] with a graph built from scratch, also for a model that had
// none. Unless nil, progress is told how many rows are linked.
func (m *Model) Reindex(ctx context.Context, progress func(done, total int)) error {
	return m.compact(ctx, true, progress)
}

var errConflict = errors.New("another writer replaced the generation")

func (m *Model) compact(ctx context.Context, reindex bool, progress func(done, total int)) error {
	if err := m.store.compacting.Acquire(ctx, 1); err != nil {
		return err
	}
	defer m.store.compacting.Release(1)
	for {
		if err := m.compactOnce(ctx, reindex, progress); !errors.Is(err, errConflict) {
			return err
		}
	}
}

// compactOnce writes a snapshot as a new generation. Writes that arrive meanwhile stay in the log, on top of it.
func (m *Model) compactOnce(ctx context.Context, reindex bool, progress func(done, total int)) error {
	return m.store.publish(ctx, func(p *publication) error {
		from, err := m.Snapshot(ctx)
		if err != nil {
			return err
		}
		indexed := reindex || from.manifest.Indexed
		b, err := from.flatten(ctx, !reindex, progress)
		if err == nil && indexed && b.graph == nil {
			b, err = b.withGraph(ctx, progress)
		}
		if err != nil || b == from.base {
			return err
		}
		id, err := p.save(ctx, b)
		if err != nil {
			return err
		}
		next, err := m.replayOnto(ctx, b, id, from.manifest)
		if err != nil {
			return err
		}
		return m.store.catalog.Update(ctx, func(tx *catalog.Tx) error {
			now, err := m.compacted(tx, id, from.manifest)
			if err == nil {
				now.Indexed = indexed
				p.set(tx, now, next)
			}
			return err
		})
	})
}

// compacted returns the manifest that the model would have with the generation id, which was made of from.
func (m *Model) compacted(tx *catalog.Tx, id string, from catalog.Manifest) (catalog.Manifest, error) {
	now, _ := tx.Model(m.name)
	if now.Generation != from.Generation {
		return now, errConflict
	}
	return now.Compacted(id, from), nil
}

// replayOnto returns b, which was made of from, with the writes that have come since. It takes
// them a few at a time, or else the next write would have to wait for them all.
func (m *Model) replayOnto(ctx context.Context, b *base, id string, from catalog.Manifest) (*Snapshot, error) {
	const recordsAtOnce = 1024
	s := newSnapshot(from.Compacted(id, from), b)
	for behind := true; behind; {
		var (
			upTo    catalog.Manifest
			changes []change
		)
		err := m.store.catalog.View(ctx, func(tx *catalog.Tx) (err error) {
			upTo, err = m.compacted(tx, id, from)
			if err != nil {
				return err
			}
			end := s.manifest.LogEnd + recordsAtOnce
			behind, upTo.LogEnd = end < upTo.LogEnd, min(end, upTo.LogEnd)
			changes, err = s.readChanges(tx.ReadLog, upTo)
			return err
		})
		if err == nil {
			s, err = s.apply(changes, upTo)
		}
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

// flatten returns the snapshot as a base with no delta and no dead rows. If
// keepGraph is set, the snapshot's graph, if any, is carried over.
func (s *Snapshot) flatten(ctx context.Context, keepGraph bool, progress func(done, total int)) (*base, error) {
	if s.manifest.Pending == 0 {
		if keepGraph {
			return s.base, nil
		}
		return s.base.withoutGraph(), nil
	}
	builder, moved := newBaseBuilder(s.Dimensions()), slices.Repeat([]int32{-1}, s.base.rows.Len())
	builder.schema = s.schema
	var vector, older []float32
	for id := range s.ids() {
		vector = s.vector(vector[:0], id)
		if id < s.deltaStart {
			moved[id] = int32(builder.words.Len())
		} else if row, ok := s.base.words.Find(s.word(id)); ok {
			// A record whose fields alone have changed keeps its links in the graph.
			older = s.vector(older[:0], row)
			if slices.Equal(vector, older) {
				moved[row] = int32(builder.words.Len())
			}
		}
		if _, err := builder.add(s.word(id), s.rank(id), vector, s.fields(id)); err != nil || ctx.Err() != nil {
			return nil, errors.Join(err, ctx.Err())
		}
	}
	b, err := builder.finish(ctx, s.nextRank)
	if err == nil && keepGraph && s.base.graph != nil {
		err = b.setGraph(s.base.graph.Update(ctx, b.rows, moved, progress))
	}
	return b, err
}

// WriteCoderGraph writes the snapshot as a file that the library coder/hnsw loads
// as a Graph[string]. It builds a graph if the model has none.
func (s *Snapshot) WriteCoderGraph(ctx context.Context, w io.Writer) error {
	b, err := s.flatten(ctx, true, nil)
	if err == nil && b.graph == nil {
		b, err = b.withGraph(ctx, nil)
	}
	if err != nil {
		return err
	}
	return coderhnsw.Write(ctx, w, b.graph, b.words.At)
}
