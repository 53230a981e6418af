package index

import (
	"fmt"
	"iter"
	"math"

	"github.com/cluedb/cluedb/index/internal/simd"
)

// A preparedQuery is a query, normalised and quantised for the kernels. Its scores estimate cosines.
type preparedQuery struct {
	simd.Query
	unit []float32
}

func (p *preparedQuery) set(v []float32, dims int) error {
	length := norm(v)
	switch {
	case len(v) != dims || math.IsNaN(length) || math.IsInf(length, 0):
		return Validate(v, dims)
	case length == 0:
		return ErrZeroVector
	}
	stride := codeStride(dims)
	unit, codes := resize(p.unit, stride), resize(p.Codes, stride)
	clear(unit[copy(unit, v):])
	// Rounding can add one to the sum of a pair of codes, which must stay within PairLimit.
	step := simd.Scale(unit, 1/length) / (simd.PairLimit - 1)
	p.Query, p.unit = simd.Query{Codes: codes, Sum: simd.Round(codes, unit, 1/step), Mul: step}, unit[:dims]
	return nil
}

// prepareQueries prepares the vectors of a batch, starting at first.
func prepareQueries(queries []preparedQuery, vectors [][]float32, first, dims int) error {
	for i := range queries {
		if err := queries[i].set(vectors[first+i], dims); err != nil {
			return fmt.Errorf("query %d: %w", first+i+1, err)
		}
	}
	return nil
}

// An errorBound says that an estimate is within perScale × the row's scale + fixed of
// the true cosine.
type errorBound struct{ perScale, fixed float32 }

func (b errorBound) of(scale float32) float32 { return b.perScale*scale + b.fixed }

// With q = q̂ + e and x = x̂ + f, q·x − q̂·x̂ = q̂·f + e·x. No part of f exceeds half
// the row's scale, and x has length one.
func (p *preparedQuery) errorBound() errorBound {
	const roundingError = 1e-4 // of float32 arithmetic, at the widest rows
	var magnitudes, squaredError float64
	for i, x := range p.unit {
		rounded := float64(p.Codes[i]) * float64(p.Mul)
		magnitudes += math.Abs(rounded)
		squaredError += (float64(x) - rounded) * (float64(x) - rounded)
	}
	return errorBound{float32(magnitudes / 2), float32(math.Sqrt(squaredError)) + roundingError}
}

// A tile holds several queries, so that the cells' centroids are read once for them all.
type tile struct {
	queries [simd.TileRows]preparedQuery
	codes   []int8
	scratch simd.Scratch
}

// eachTileQuery makes each of the tile's first n queries the walker's in turn, and yields its
// scores for the cells.
func (w *walker) eachTileQuery(n int, cells *cells) iter.Seq2[int, []float32] {
	return func(yield func(int, []float32) bool) {
		scores, stride := w.tile.score(n, &cells.panel), cells.panel.Stride()
		for i := range n {
			w.query, w.tile.queries[i] = w.tile.queries[i], w.query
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
	for i, p := range t.queries[:n] {
		t.codes, scales[i], ids[i] = append(t.codes, p.Codes...), p.Mul, uint32(i)
	}
	return panel.Cross(&t.scratch, t.codes, scales[:], ids[:n], len(t.codes)/n)
}
