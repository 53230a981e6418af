package index

import (
	"iter"

	"github.com/cluedb/cluedb/index/internal/simd"
)

// A tile holds several probes, so that the cells' centres are read once for them all.
type tile struct {
	probes  [simd.TileRows]probe
	codes   []int8
	scratch simd.Scratch
}

// aimAtEach makes each of the tile's first n probes the walker's in turn, and yields its
// scores for the cells.
func (w *walker) aimAtEach(n int, cells *cells) iter.Seq2[int, []float32] {
	return func(yield func(int, []float32) bool) {
		scores, stride := w.tile.score(n, &cells.panel), cells.panel.Stride()
		for i := range n {
			w.probe, w.tile.probes[i] = w.tile.probes[i], w.probe
			if !yield(i, scores[i*stride:][:stride]) {
				return
			}
		}
	}
}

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
