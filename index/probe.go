package index

import (
	"fmt"
	"math"
	"slices"

	"github.com/cluedb/cluedb/index/internal/simd"
)

// A probe is a query made ready for the kernels. Its scores estimate cosines.
type probe struct {
	simd.Query
	unit []float32
}

func (p *probe) set(v []float32, dims int) error {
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
	// Rounding can add one to a pair.
	step := simd.Stretch(unit, 1/length) / (simd.PairLimit - 1)
	p.Query, p.unit = simd.Query{Codes: codes, Sum: simd.Round(codes, unit, 1/step), Mul: step}, unit[:dims]
	return nil
}

// setProbes sets the probes to the vectors of a batch, starting at first.
func setProbes(probes []probe, vectors [][]float32, first, dims int) error {
	for i := range probes {
		if err := probes[i].set(vectors[first+i], dims); err != nil {
			return fmt.Errorf("query %d: %w", first+i+1, err)
		}
	}
	return nil
}

// A tolerance says that an estimate is within perScale × the row's scale + own of
// the true cosine.
type tolerance struct{ perScale, own float32 }

func (t tolerance) of(scale float32) float32 { return t.perScale*scale + t.own }

// With q = q̂ + e and x = x̂ + f, q·x − q̂·x̂ = q̂·f + e·x. No part of f exceeds half
// the row's scale, and x has length one.
func (p *probe) tolerance() tolerance {
	const roundingError = 1e-4 // of float32 arithmetic, at the widest rows
	var magnitudes, squaredError float64
	for i, x := range p.unit {
		rounded := float64(p.Codes[i]) * float64(p.Mul)
		magnitudes += math.Abs(rounded)
		squaredError += (float64(x) - rounded) * (float64(x) - rounded)
	}
	return tolerance{float32(magnitudes / 2), float32(math.Sqrt(squaredError)) + roundingError}
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
