// Package simd holds the vector kernels. Each has a portable form, and AVX2 and NEON
// forms that are chosen at run time; the busiest have an AVX-512 form too. All give
// the same bits. The build tag purego leaves the assembly out.
//
// Codes are int8 values within ±127, in rows padded with zeros to a multiple of
// [Width]. The kernels trust the row ids that they are given.
package simd

import "unsafe"

//go:generate go run -C gen . -out ../kernels_amd64.s

const (
	// Width is the number of codes that a kernel takes in one step.
	Width = 32
	// PairLimit bounds the sum of the magnitudes of codes 2i and 2i+1 of a [Query].
	// AVX2 multiplies them by unsigned bytes, and their sum must fit in 16 bits.
	PairLimit = 128
	// Lookahead is how many bytes past the rows at hand a [Scan] asks for.
	Lookahead = 4096
)

// A Query is a row of codes within [PairLimit], and how to scale its products. Its
// score for a row is (Codes·row × Mul + Add) × the row's scale.
type Query struct {
	Codes    []int8
	Sum      int32 // of the codes
	Mul, Add float32
}

// Scan sets out[i] to the query's score for row i. It reads [Lookahead] bytes ahead,
// and past the last row it skips gap bytes, to the rows that are to be scanned next.
func Scan(out []float32, q *Query, codes []int8, scales []float32, gap int) {
	codes, scales = codes[:len(out)*len(q.Codes)], scales[:len(out)]
	if accelerated {
		scanFast(out, q.Codes, codes, scales, gap, q.Mul, q.Add, q.Sum)
	} else {
		scanPortable(out, q.Codes, codes, scales, q.Mul, q.Add)
	}
}

// Gather is [Scan] over the rows that ids lists. Its query may be any row of codes.
func Gather(out []float32, query, codes []int8, scales []float32, ids []uint32, mul, add float32) {
	out = out[:len(ids)]
	if accelerated {
		gatherFast(out, query, codes, scales, ids, mul, add)
	} else {
		gatherPortable(out, query, codes, scales, ids, mul, add)
	}
}

// Dot returns the dot product of a and the start of b.
func Dot(a, b []float32) float32 {
	b = b[:len(a)]
	if accelerated {
		return dotFast(a, b)
	}
	return dotPortable(a, b)
}

// Stretch multiplies a multiple of [Width] values by factor, and returns the highest
// sum of the magnitudes of values 2i and 2i+1.
func Stretch(values []float32, factor float64) (pairPeak float32) {
	if accelerated {
		return stretchFast(values, factor)
	}
	return stretchPortable(values, factor)
}

// Round sets a multiple of [Width] codes to the whole numbers nearest to values ×
// factor, which must be within ±127, and returns their sum.
func Round(codes []int8, values []float32, factor float32) (sum int32) {
	values = values[:len(codes)]
	if accelerated {
		return roundFast(codes, values, factor)
	}
	return roundPortable(codes, values, factor)
}

// Prefetch starts loading some values into the cache.
func Prefetch[T any](values []T) {
	prefetch((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0])))
}

// PrefetchRows starts loading the rows that ids lists, and their scales.
func PrefetchRows(codes []int8, scales []float32, ids []uint32, stride int) {
	prefetchRows(codes, scales, ids, stride)
}
