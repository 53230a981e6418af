package simd

import (
	"math"
	"math/bits"
	"slices"
)

// The float32 conversions in this file stop the compiler from fusing a multiply
// and an add, which would round differently from the assembly.

func scanPortable(out []float32, query, codes []int8, scales []float32, mul, add float32) {
	for i := range out {
		out[i] = (float32(dotCodes(query, codes[i*len(query):])*mul) + add) * scales[i]
	}
}

func gatherPortable(out []float32, query, codes []int8, scales []float32, ids []uint32, mul, add float32) {
	for i, id := range ids {
		scanPortable(out[i:i+1], query, codes[int(id)*len(query):], scales[id:], mul, add)
	}
}

func (p *Panel) sweepPortable(out []float32, row []int8, scale float32) {
	codes := p.codes
	for block := range len(out) / Lanes {
		var sums [Lanes]int32
		for step := range p.steps {
			r := row[step*stepCodes:][:stepCodes]
			for lane := range sums {
				q := codes[lane*stepCodes:][:stepCodes]
				sums[lane] += int32(q[0])*int32(r[0]) + int32(q[1])*int32(r[1]) +
					int32(q[2])*int32(r[2]) + int32(q[3])*int32(r[3])
			}
			codes = codes[Lanes*stepCodes:]
		}
		t := &p.terms[block]
		for lane, sum := range sums {
			unscaled := float32(float32(sum)*t[mulTerm][lane]) + t[addTerm][lane]
			out[block*Lanes+lane] = float32(unscaled*scale) - t[thresholdTerm][lane]
		}
	}
}

func dotCodes(a, b []int8) float32 {
	var even, odd int32
	for ; len(a) >= 8 && len(b) >= 8; a, b = a[8:], b[8:] {
		even += int32(a[0])*int32(b[0]) + int32(a[2])*int32(b[2]) + int32(a[4])*int32(b[4]) + int32(a[6])*int32(b[6])
		odd += int32(a[1])*int32(b[1]) + int32(a[3])*int32(b[3]) + int32(a[5])*int32(b[5]) + int32(a[7])*int32(b[7])
	}
	return float32(even + odd)
}

func dotPortable(a, b []float32) float32 {
	var lanes [32]float32
	for _, step := range [...]int{32, 8} {
		for ; len(a) >= step; a, b = a[step:], b[step:] {
			for i, x := range a[:step] {
				lanes[i] += float32(x * b[i])
			}
		}
	}
	for half := len(lanes) / 2; half > 0; half /= 2 {
		for i := range half {
			lanes[i] += lanes[i+half]
		}
	}
	sum := lanes[0]
	for i, x := range a {
		sum += float32(x * b[i])
	}
	return sum
}

func stretchPortable(values []float32, factor float64) float32 {
	var maxBits uint32 // Magnitudes order as their bits do, and integers compare faster.
	for ; len(values) >= 2; values = values[2:] {
		values[0], values[1] = float32(float64(values[0])*factor), float32(float64(values[1])*factor)
		maxBits = max(maxBits, math.Float32bits(magnitude(values[0])+magnitude(values[1])))
	}
	return math.Float32frombits(maxBits)
}

func magnitude(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

func roundPortable(codes []int8, values []float32, factor float32) (sum int32) {
	const large = 3 << 22 // Adding it leaves only the whole part of a number in the low bits.
	for i, x := range values {
		code := int32(math.Float32bits(float32(x*factor)+large) - math.Float32bits(large))
		codes[i], sum = int8(code), sum+code
	}
	return sum
}

func abovePortable(places []uint32, values []float32, threshold float32) (n int) {
	for i, x := range values {
		if x > threshold {
			places[n] = uint32(i)
			n++
		}
	}
	return n
}

func cutoffPortable(values []float32, peaks *[Peaks]float32, n int) float32 {
	copy(peaks[:], values)
	for i, x := range values {
		peaks[i%Peaks] = max(peaks[i%Peaks], x)
	}
	slices.Sort(peaks[:])
	return peaks[Peaks-n]
}

func maxPortable(values []float32) float32 {
	highest := values[0]
	for _, x := range values {
		if x > highest {
			highest = x
		}
	}
	return highest
}

func insertPortable(list, keys []uint64) {
	for _, key := range keys {
		// A search without branches: which half comes next is unpredictable.
		at := 0
		for size := len(list); size > 0; size /= 2 {
			_, below := bits.Sub64(key, list[at+size/2], 0)
			at += (size - size/2) & -int(below)
		}
		if at < len(list) {
			copy(list[at+1:], list[at:])
			list[at] = key
		}
	}
}
