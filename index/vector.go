package index

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cluedb/cluedb/index/internal/simd"
)

var (
	// ErrDimensions is returned for a vector of another width than the rows.
	ErrDimensions = errors.New("wrong number of dimensions")
	// ErrNotFinite is returned for a vector that holds NaN or an infinity.
	ErrNotFinite = errors.New("vector holds NaN or an infinity")
	// ErrZeroVector is returned for a query of all zeros.
	ErrZeroVector = errors.New("a zero vector has no direction")
)

// Validate reports whether v can be a row among rows of the given width.
func Validate(v []float32, dims int) error {
	if dims < 1 {
		return fmt.Errorf("%w: a vector needs at least one", ErrDimensions)
	}
	if len(v) != dims {
		return fmt.Errorf("%w: got %d, want %d", ErrDimensions, len(v), dims)
	}
	if length := norm(v); math.IsNaN(length) || math.IsInf(length, 0) {
		return ErrNotFinite
	}
	return nil
}

// Cosine returns the cosine of the angle between two vectors: 0 if either is zero,
// and NaN if their widths differ.
func Cosine(a, b []float32) float32 {
	if len(a) != len(b) {
		return float32(math.NaN())
	}
	normA, normB := norm(a), norm(b)
	switch {
	case normA == 0 || normB == 0:
		return 0
	case safeInFloat32(normA) && safeInFloat32(normB):
		return clamp(float32(float64(simd.Dot(a, b)) / (normA * normB)))
	}
	return clamp(float32(dotFloat64(a, b) / (normA * normB)))
}

// Dot returns the dot product of two vectors, or NaN if their widths differ. For vectors
// of length one it is the [Cosine], at a third of the cost.
func Dot(a, b []float32) float32 {
	if len(a) != len(b) {
		return float32(math.NaN())
	}
	return simd.Dot(a, b)
}

func norm(v []float32) float64 {
	if length := math.Sqrt(float64(simd.Dot(v, v))); safeInFloat32(length) {
		return length
	}
	return math.Sqrt(dotFloat64(v, v))
}

// safeInFloat32 reports whether products of vectors this long stay in float32's range.
func safeInFloat32(length float64) bool { return 1e-15 < length && length < 1e15 }

func dotFloat64(a, b []float32) float64 {
	var sum float64
	for i, x := range a {
		sum += float64(x) * float64(b[i])
	}
	return sum
}

func clamp(cosine float32) float32 {
	switch {
	case cosine > 1:
		return 1
	case cosine < -1:
		return -1
	}
	return cosine
}

// quantise rounds v, which has the given length, so that code × scale is as near
// as can be to the unit vector.
func quantise(code []int8, v []float32, length float64) (scale float32) {
	var maxBits uint32 // Magnitudes order as their bits do, and integers compare faster.
	for _, x := range v {
		maxBits = max(maxBits, math.Float32bits(x)&^(1<<31))
	}
	if maxBits == 0 {
		return 0
	}
	step := float64(math.Float32frombits(maxBits)) / 127
	perStep := 1 / step
	for i, x := range v {
		code[i] = int8(int32(float64(float64(x)*perStep)+128.5) - 128)
	}
	return float32(step / length)
}

func codeStride(dims int) int { return roundUp(dims, simd.Width) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func roundUp(n, multiple int) int { return ceilDiv(n, multiple) * multiple }

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
