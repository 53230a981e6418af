package simd

import (
	"math"
	"unsafe"
)

// Peaks is how many values [Cutoff] takes in one step.
const Peaks = 64

// FirstAbove returns the index of the first value above floor, or len(values).
func FirstAbove(values []float32, floor float32) int {
	i := 0
	if accelerated {
		i = skipBelowFast(values, floor)
	}
	for i < len(values) && values[i] <= floor {
		i++
	}
	return i
}

// Above lists the indexes of the values above floor in places, which it may fill as far
// as there are values. Those are a multiple of [Width].
func Above(places []uint32, values []float32, floor float32) []uint32 {
	places = places[:len(values)]
	if accelerated {
		return places[:aboveFast(places, values, floor)]
	}
	return places[:abovePortable(places, values, floor)]
}

// Cutoff returns a number that at least n of the values reach, and seldom many more:
// the nth highest of the peaks of every 64th value, or -Inf if there are fewer peaks.
// The values are a multiple of [Peaks], and n is positive.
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

// Max returns the highest of some numbers, of which there are a multiple of [Width].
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
