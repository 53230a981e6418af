package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// dotKernel adds in the order of the portable code and does not fuse, so that
// every machine prints the same scores.
func dotKernel() {
	begin("dotFast", "func(a, b []float32) float32")
	a, b, count := base("a"), base("b"), length("a")
	sums := []reg.VecVirtual{zeroed(), zeroed(), zeroed(), zeroed()}
	for _, vectors := range []int{4, 1} {
		countedLoop(fmt.Sprint("vectors", vectors), count, 8*vectors, func() {
			for i, sum := range sums[:vectors] {
				product := load(operand.Mem{Base: a, Disp: 32 * i})
				build.VMULPS(operand.Mem{Base: b, Disp: 32 * i}, product, product)
				build.VADDPS(product, sum, sum)
			}
			advance(32*vectors, a, b)
		})
	}
	total := reduce(build.VADDPS, sums)
	countedLoop("tail", count, 1, func() {
		product := build.XMM()
		build.VMOVSS(operand.Mem{Base: a}, product)
		build.VMULSS(operand.Mem{Base: b}, product, product)
		build.VADDSS(product, total, total)
		advance(4, a, b)
	})
	endWithResult(total)
}

// reduce combines the lanes of some registers by halves, into the lowest.
func reduce(combine instruction, parts []reg.VecVirtual) reg.Register {
	for half := len(parts) / 2; half > 0; half /= 2 {
		for i, part := range parts[:half] {
			combine(parts[half+i], part, part)
		}
	}
	total, upper := parts[0].AsX(), build.XMM()
	build.VEXTRACTF128(operand.U8(1), parts[0], upper)
	combine(upper, total, total)
	build.VMOVHLPS(total, total, upper)
	combine(upper, total, total)
	build.VMOVSHDUP(total, upper)
	combine(upper, total, total)
	return total
}

// magnitudeMask keeps all but the signs of floats, by AND.
func magnitudeMask() reg.VecVirtual {
	mask := zeroed()
	build.VPCMPEQD(mask, mask, mask)
	build.VPSRLD(operand.U8(1), mask, mask)
	return mask
}

func stretchKernel() {
	begin("stretchFast", "func(values []float32, factor float64) float32")
	values, factor, mask := base("values"), build.YMM(), magnitudeMask()
	build.VBROADCASTSD(address("factor"), factor)
	peaks := []reg.VecVirtual{zeroed(), zeroed(), zeroed(), zeroed()}
	countedLoop("vectors", length("values"), 16, func() {
		for i, peak := range peaks {
			const swapPairs = 0b10_11_00_01
			place := operand.Mem{Base: values, Disp: 16 * i}
			doubles, singles, partners := build.YMM(), build.XMM(), build.XMM()
			build.VCVTPS2PD(place, doubles)
			build.VMULPD(factor, doubles, doubles)
			build.VCVTPD2PSY(doubles, singles)
			build.VMOVUPS(singles, place)
			build.VANDPS(mask.AsX(), singles, singles)
			build.VPERMILPS(operand.U8(swapPairs), singles, partners)
			build.VADDPS(partners, singles, singles)
			build.VMAXPS(singles, peak.AsX(), peak.AsX())
		}
		advance(64, values)
	})
	endWithResult(reduce(build.VMAXPS, peaks))
}

func roundKernel() {
	begin("roundFast", "func(codes []int8, values []float32, factor float32) int32")
	codes, values, factor := base("codes"), base("values"), broadcast("factor")
	sums := []reg.VecVirtual{zeroed(), zeroed(), zeroed(), zeroed()}
	countedLoop("vectors", length("codes"), 32, func() {
		for i, sum := range sums {
			whole, upper := build.YMM(), build.XMM()
			build.VMULPS(operand.Mem{Base: values, Disp: 32 * i}, factor, whole)
			build.VCVTPS2DQ(whole, whole)
			build.VPADDD(whole, sum, sum)
			build.VEXTRACTI128(operand.U8(1), whole, upper)
			build.VPACKSSDW(upper, whole.AsX(), upper)
			build.VPACKSSWB(upper, upper, upper)
			build.VMOVQ(upper, operand.Mem{Base: codes, Disp: 8 * i})
		}
		advance(32, codes)
		advance(128, values)
	})
	total := build.GP32()
	build.VMOVD(reduce(build.VPADDD, sums), total)
	endWithResult(total)
}
