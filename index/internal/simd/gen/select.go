package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These are the predicates of VCMPPS.
const lessThan, atMost = operand.U8(1), operand.U8(2)

// maskAbove returns a bit for each of eight values that is above floor.
func maskAbove(floor reg.VecVirtual, values operand.Mem) reg.GPVirtual {
	above, mask := build.YMM(), build.GP64()
	build.VCMPPS(lessThan, values, floor, above)
	build.VMOVMSKPS(above, mask.As32())
	return mask
}

func firstAboveKernel() {
	begin("skipBelowFast", "func(values []float32, floor float32) int")
	values, count, floor, skipped := base("values"), length("values"), broadcast("floor"), counter()
	for _, vectors := range []int{4, 1} {
		label := fmt.Sprint("vectors", vectors)
		countedLoop(label, count, 8*vectors, func() {
			next := operand.Mem{Base: values, Index: skipped, Scale: 4}
			highest, above := load(next), build.YMM()
			for i := 1; i < vectors; i++ {
				build.VMAXPS(next.Offset(32*i), highest, highest)
			}
			build.VCMPPS(lessThan, highest, floor, above)
			build.VTESTPS(above, above)
			build.JNZ(operand.LabelRef(label + "_done"))
			advance(8*vectors, skipped)
		})
	}
	endWithResult(skipped)
}

// aboveKernel writes a whole vector of indexes at each step, and advances past only the matches.
func aboveKernel() {
	begin("aboveFast", "func(places []uint32, values []float32, floor float32) int")
	places, values, table, n := base("places"), base("values"), build.GP64(), counter()
	build.LEAQ(global("setBits"), table)
	keep := func(found reg.VecVirtual, mask reg.Register) {
		build.VMOVUPS(found, operand.Mem{Base: places, Index: n, Scale: 4})
		build.POPCNTQ(mask, mask)
		build.ADDQ(mask, n)
		advance(int(found.Size()), values)
	}
	ifWide(func() {
		floor, step, next := splatWide(address("floor")), splatConstant(16), build.ZMM()
		build.VPMOVZXBD(global("ascending"), next)
		countedLoop("wide", length("values"), 16, func() {
			above, mask, found := build.K(), build.GP64(), build.ZMM()
			build.VCMPPS(lessThan, operand.Mem{Base: values}, floor, above)
			build.KMOVW(above, mask.As32())
			build.VMOVAPS(next, found)
			build.VPCOMPRESSD(next, above, found)
			build.VPADDD(step, next, next)
			keep(found, mask)
		})
		build.Store(n, build.ReturnIndex(0))
	})
	floor, first, step := broadcast("floor"), zeroed(), zeroed()
	build.VPCMPEQD(step, step, step)
	build.VPSLLD(operand.U8(3), step, step) // -8
	countedLoop("vectors", length("values"), 8, func() {
		mask, found := maskAbove(floor, operand.Mem{Base: values}), build.YMM()
		build.VPMOVZXBD(operand.Mem{Base: table, Index: mask, Scale: 8}, found)
		build.VPADDD(first, found, found)
		build.VPSUBD(step, first, first)
		keep(found, mask)
	})
	endWithResult(n)
}

// cutoffKernel finds the nth highest peak: the highest that at least n peaks reach.
func cutoffKernel() {
	begin("cutoffFast", "func(values []float32, peaks *[64]float32, n int32) float32")
	peaks, lowest := operand.Mem{Base: scalar("peaks")}, zeroed()
	build.VPCMPEQD(lowest, lowest, lowest)
	build.VPSLLD(operand.U8(23), lowest, lowest) // -Inf
	eachPeak := func(label string, body func(peak operand.Mem)) {
		next, count := clone(peaks.Base), build.GP64()
		build.MOVQ(operand.U32(64), count)
		countedLoop(label, count, 1, func() {
			body(operand.Mem{Base: next})
			advance(4, next)
		})
	}
	ifWide(func() {
		highest, one := findPeaks("wide", loadWide, 4, peaks), splatConstant(1)
		counts := []reg.VecVirtual{zeroedWide(), zeroedWide(), zeroedWide(), zeroedWide()}
		eachPeak("wide_peaks", func(place operand.Mem) {
			peak := splatWide(place)
			for i, count := range counts {
				reached := build.K()
				build.VCMPPS(atMost, peak, highest[i], reached)
				build.VPADDD(one, count, reached, count)
			}
		})
		n, best := splatWide(address("n")), build.ZMM()
		build.VBROADCASTSS(lowest.AsX(), best)
		for i, count := range counts {
			enough := build.K()
			build.VPCMPD(atMost, count, n, enough)
			build.VMAXPS(highest[i], best, enough, best)
		}
		upper := build.YMM()
		build.VEXTRACTF64X4(operand.U8(1), best, upper)
		build.VMAXPS(best.AsY(), upper, upper)
		build.Store(reduce(build.VMAXPS, []reg.VecVirtual{upper}), build.ReturnIndex(0))
	})
	findPeaks("vectors", load, 8, peaks)
	best := copyOf(lowest)
	for half := range 2 {
		var highest, missing []reg.VecVirtual
		for i := range 4 {
			highest, missing = append(highest, load(peaks.Offset(128*half+32*i))), append(missing, broadcast("n"))
		}
		eachPeak(fmt.Sprint("peaks", half), func(place operand.Mem) {
			peak := splat(place)
			for i := range missing {
				reached := build.YMM()
				build.VCMPPS(atMost, peak, highest[i], reached)
				build.VPADDD(reached, missing[i], missing[i])
			}
		})
		for i := range missing {
			build.VPCMPGTD(zeroed(), missing[i], missing[i])
			build.VBLENDVPS(missing[i], lowest, highest[i], highest[i])
			build.VMAXPS(highest[i], best, best)
		}
	}
	endWithResult(reduce(build.VMAXPS, []reg.VecVirtual{best}))
}

// findPeaks stores and returns the highest of every 64th value.
func findPeaks(label string, load loader, vectors int, peaks operand.Mem) (highest []reg.VecVirtual) {
	values, size := operand.Mem{Base: base("values")}, 256/vectors
	for i := range vectors {
		highest = append(highest, load(values.Offset(size*i)))
	}
	countedLoop(label, length("values"), 64, func() {
		for i, lanes := range highest {
			build.VMAXPS(values.Offset(size*i), lanes, lanes)
		}
		advance(256, values.Base)
	})
	for i, lanes := range highest {
		build.VMOVUPS(lanes, peaks.Offset(size*i))
	}
	return highest
}

func maxKernel() {
	begin("maxFast", "func(values []float32) float32")
	values := base("values")
	highest := make([]reg.VecVirtual, 4)
	for i := range highest {
		highest[i] = load(operand.Mem{Base: values})
	}
	countedLoop("vectors", length("values"), 32, func() {
		for i, lanes := range highest {
			build.VMAXPS(operand.Mem{Base: values, Disp: 32 * i}, lanes, lanes)
		}
		advance(128, values)
	})
	endWithResult(reduce(build.VMAXPS, highest))
}

// insertKernel makes each element of the list max(itself, min(the one before, key)).
func insertKernel() {
	begin("insertFast", "func(list, keys []uint64)")
	keys := base("keys")
	countedLoop("keys", length("keys"), 1, func() {
		key, carried, list := build.YMM(), build.YMM(), base("list")
		build.VBROADCASTSD(operand.Mem{Base: keys}, key)
		build.VMOVAPD(key, carried)
		countedLoop("places", length("list"), 4, func() {
			const rotateUp = 0b10_01_00_11
			places, rotated, before := load(operand.Mem{Base: list}), build.YMM(), build.YMM()
			build.VPERMPD(operand.U8(rotateUp), places, rotated)
			build.VBLENDPD(operand.U8(1), carried, rotated, before)
			build.VMOVAPD(rotated, carried)
			build.VMINPD(key, before, before)
			build.VMAXPD(before, places, places)
			build.VMOVUPD(places, operand.Mem{Base: list})
			advance(32, list)
		})
		advance(8, keys)
	})
	end()
}
