// Package simd holds the vector kernels. Each has a portable form, and AVX2 and NEON
// forms that are chosen at run time; the busiest have an AVX-512 form too. All give
// the same bits. The build tag purego leaves the assembly out.
//
// Codes are int8 values within ±127, in rows padded with zeros to a multiple of
// [Width]. The kernels trust the row ids that they are given.
package simd

import (
	"math"
	"unsafe"
)

//go:generate go run -C gen . -out ../kernels_amd64.s

const (
	// Width is the number of codes that a kernel takes in one step.
	Width = 32
	// PairLimit bounds the sum of the magnitudes of codes 2i and 2i+1 of a [Query].
	// AVX2 multiplies them by unsigned bytes, and their sum must fit in 16 bits.
	PairLimit = 128
	// Lookahead is how many bytes past the current rows a [Scan] prefetches.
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

// Scale multiplies a multiple of [Width] values by factor, and returns the highest
// sum of the magnitudes of values 2i and 2i+1.
func Scale(values []float32, factor float64) (maxPairSum float32) {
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

// Peaks is how many values [Cutoff] takes in one step.
const Peaks = 64

// FirstAbove returns the index of the first value above threshold, or len(values).
func FirstAbove(values []float32, threshold float32) int {
	i := 0
	if accelerated {
		i = skipBelowFast(values, threshold)
	}
	for i < len(values) && values[i] <= threshold {
		i++
	}
	return i
}

// Above returns the indexes of the values above threshold. It uses places as the buffer,
// and may overwrite len(values) of it. len(values) must be a multiple of [Width].
func Above(places []uint32, values []float32, threshold float32) []uint32 {
	places = places[:len(values)]
	if accelerated {
		return places[:aboveFast(places, values, threshold)]
	}
	return places[:abovePortable(places, values, threshold)]
}

// Cutoff returns a number that at least n of the values reach, and seldom many more. It takes
// the maximum, or peak, of each group of values that lie [Peaks] apart, and returns the nth highest
// peak, or -Inf if there are fewer. len(values) must be a multiple of [Peaks], and n positive.
func Cutoff(values []float32, n int) float32 {
	var peaks [Peaks]float32
	switch {
	case n > min(Peaks, len(values)):
		return float32(math.Inf(-1))
	case accelerated:
		return cutoffFast(values, &peaks, int32(n))
	}
	return cutoffPortable(values, &peaks, n)
}

// Max returns the highest value. len(values) must be a multiple of [Width].
func Max(values []float32) float32 {
	_ = values[Width-1]
	if accelerated {
		return maxFast(values)
	}
	return maxPortable(values)
}

// Insert puts keys into a list that is sorted from the highest down, and lets the
// lowest fall off its end. The list's length is a multiple of 4, and the keys must
// be the bits of positive float64 numbers that are neither tiny nor infinite.
func Insert[Key ~uint64](list, keys []Key) {
	plainList := unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(list))), len(list))
	plainKeys := unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(keys))), len(keys))
	// Without branches a short list is faster, but a long one is better searched.
	const longList = 256
	if accelerated && len(list) < longList {
		insertFast(plainList, plainKeys)
	} else {
		insertPortable(plainList, plainKeys)
	}
}
