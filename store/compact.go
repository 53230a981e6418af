package store

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/cluedb/cluedb/index/coderhnsw"
	"github.com/cluedb/cluedb/store/internal/catalog"
)

// compactionThreshold is how many writes a model's log may hold. Compaction rewrites the model, so a threshold in
// proportion to its size keeps the amortised cost of a write constant. The cap keeps the catalogue quick to open.
func compactionThreshold(m catalog.Manifest) int {
	const minWrites, maxLogBytes, bytesPerKey = 1024, 16 << 20, 64
	return min(max(minWrites, m.Words/8), maxLogBytes/(4*m.Dimensions+bytesPerKey))
}

// compactIfDue returns no error, because the write before it is already durable and the log is valid at any length.
// Compact reports the cause of a failure.
func (m *Model) compactIfDue(ctx context.Context, manifest catalog.Manifest) {
	s := m.store
	if manifest.Pending < compactionThreshold(manifest) || !s.compacting.TryAcquire(1) {
		return
	}
	defer s.compacting.Release(1)
	if manifest.Pending < s.retryCompactionAt[manifest.Generation] {
		return
	}
	if err := m.compactOnce(ctx, false, nil); err != nil {
		s.retryCompactionAt[manifest.Generation] = 2 * manifest.Pending
	}
}

// Compact merges the model's logged writes into its rows and graph, and frees the
// space of deleted rows. It also happens by itself as writes add up.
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
		return m.store.catalog.Update(ctx, func(tx *catalog.Tx) error {
			now, _ := tx.Model(m.name)
			if now.Generation != from.manifest.Generation {
				return errConflict
			}
			now.Generation, now.Indexed = id, indexed
			now.LogStart, now.Pending = from.manifest.LogEnd, now.Pending-from.manifest.Pending
			p.set(tx, now, b)
			return nil
		})
	})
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
