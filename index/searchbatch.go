package index

import (
	"cmp"
	"context"
	"runtime"

	"github.com/cluedb/cluedb/index/internal/simd"
)

// SearchBatch is [Graph.Search] for q with each of the vectors in place of its own. It
// reads the cells' centres once for several of them, which is a little faster.
func (g *Graph) SearchBatch(ctx context.Context, vectors [][]float32, q Query) ([][]Hit, error) {
	defer runtime.KeepAlive(g)
	if !g.canWalk(q) {
		return g.rows.ScanBatch(ctx, vectors, q)
	}
	hits, faults := make([][]Hit, len(vectors)), make([]error, ceilDiv(len(vectors), simd.TileRows))
	err := inParallel(ctx, q.threads(), len(vectors), simd.TileRows, func(_, from, to int) {
		s := searches.Get().(*search)
		defer s.release()
		for i, v := range vectors[from:to] {
			if err := s.tile.probes[i].set(v, g.rows.dims); err != nil {
				faults[from/simd.TileRows] = inQuery(from+i, err)
				return
			}
		}
		room := make([]Hit, (to-from)*q.Limit)
		s.aimAtEach(to-from, &g.cells, func(i int, cellScores []float32) {
			hits[from+i] = s.run(g, room[i*q.Limit:][:0:q.Limit], q, cellScores)
		})
	})
	if err = cmp.Or(err, cmp.Or(faults...)); err != nil {
		return nil, err
	}
	return hits, nil
}
