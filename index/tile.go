package index

import "github.com/cluedb/cluedb/index/internal/simd"

// A tile holds several probes, so that the cells' centres are read once for them all.
type tile struct {
	probes  [simd.TileRows]probe
	codes   []int8
	scratch simd.Scratch
}

// aimAtEach makes each of the tile's first n probes the walker's in turn, and passes its
// scores for the cells to use.
func (w *walker) aimAtEach(n int, cells *cells, use func(i int, cellScores []float32)) {
	var (
		scales [simd.TileRows]float32
		ids    [simd.TileRows]uint32
	)
	t := &w.tile
	t.codes = t.codes[:0]
	for i, p := range t.probes[:n] {
		t.codes, scales[i], ids[i] = append(t.codes, p.Codes...), p.Mul, uint32(i)
	}
	scores, stride := cells.panel.Cross(&t.scratch, t.codes, scales[:], ids[:n], len(t.codes)/n), cells.panel.Stride()
	for i := range n {
		w.probe, t.probes[i] = t.probes[i], w.probe
		use(i, scores[i*stride:][:stride])
	}
}
