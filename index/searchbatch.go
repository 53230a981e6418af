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
		probes := s.tile.probes[:to-from]
		for i := range probes {
			if err := probes[i].set(vectors[from+i], g.rows.dims); err != nil {
				faults[from/simd.TileRows] = inQuery(from+i, err)
				return
			}
		}
		scores, stride := s.tile.score(len(probes), &g.cells.panel), g.cells.panel.Stride()
		room := make([]Hit, len(probes)*q.Limit)
		for i := range probes {
			s.probe, probes[i] = probes[i], s.probe
			hits[from+i] = s.run(g, room[i*q.Limit:][:0:q.Limit], q, scores[i*stride:][:stride])
		}
	})
	if err = cmp.Or(err, cmp.Or(faults...)); err != nil {
		return nil, err
	}
	return hits, nil
}

// A tile holds as many probes as a panel scores at once.
type tile struct {
	probes  [simd.TileRows]probe
	codes   []int8
	scratch simd.Scratch
}

// score returns the panel's scores for each of the first n probes.
func (t *tile) score(n int, panel *simd.Panel) []float32 {
	var (
		scales [simd.TileRows]float32
		ids    [simd.TileRows]uint32
	)
	t.codes = t.codes[:0]
	for i, p := range t.probes[:n] {
		t.codes, scales[i], ids[i] = append(t.codes, p.Codes...), p.Mul, uint32(i)
	}
	return panel.Cross(&t.scratch, t.codes, scales[:], ids[:n], len(t.codes)/n)
}
