package index

import (
	"context"
	"runtime"

	"github.com/cluedb/cluedb/index/internal/simd"
)

// SearchBatch is [Graph.Search] for q with each of the vectors in place of its own. It
// reads the cells' centres once for several of them, which is a little faster.
func (g *Graph) SearchBatch(ctx context.Context, vectors [][]float32, q Query, deliver Deliver) error {
	defer runtime.KeepAlive(g)
	if !g.canWalk(q) {
		return g.rows.ScanBatch(ctx, vectors, q, deliver)
	}
	return inGroups(ctx, q.threads(), len(vectors), simd.TileRows, func(_ context.Context, from, to int) error {
		s := searches.Get().(*search)
		defer s.release()
		if err := setProbes(s.tile.probes[:to-from], vectors, from, g.rows.dims); err != nil {
			return err
		}
		for i, cellScores := range s.aimAtEach(to-from, &g.cells) {
			s.hits = s.run(g, s.hits[:0], q, cellScores)
			if err := deliver(from+i, s.hits); err != nil {
				return err
			}
		}
		return nil
	})
}
