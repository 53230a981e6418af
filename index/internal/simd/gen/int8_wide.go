package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A wideQuery multiplies rows by VPDPBUSD, which wants them unsigned. It biases them
// by +128, and starts each sum from a value that cancels the bias.
type wideQuery struct {
	codes, stride reg.Register
	flip, start   reg.VecVirtual
}

func newWideQuery() wideQuery {
	q := wideQuery{base("query"), length("query"), splatConstant(0x80808080), zeroedWide()}
	q.eachStep("excess", func(load loader, offset reg.Register) {
		build.VPDPBUSD(load(at(q.codes, offset)), q.flip, q.start)
	})
	build.VPSUBD(q.start, zeroedWide(), q.start)
	return q
}

type loader func(operand.Mem) reg.VecVirtual

// loadHalf leaves the upper half of the register zero.
func loadHalf(from operand.Mem) reg.VecVirtual {
	lanes := build.ZMM()
	build.VMOVUPS(from, lanes.AsY())
	return lanes
}

func at(first, offset reg.Register) operand.Mem {
	return operand.Mem{Base: first, Index: offset, Scale: 1}
}

// eachStep takes a row 64 codes at a time, and then the 32 that may be left.
func (q wideQuery) eachStep(label string, step func(load loader, offset reg.Register)) {
	offset, left := counter(), clone(q.stride)
	countedLoop(label, left, 64, func() {
		step(loadWide, offset)
		advance(64, offset)
	})
	build.TESTQ(left, left)
	build.JZ(operand.LabelRef(label + "_even"))
	step(loadHalf, offset)
	build.Label(label + "_even")
}

// dots returns the products with one, four or eight rows, in the low lanes. At each
// step, rows gives the address of the next codes of each.
func (q wideQuery) dots(width int, rows func(offset reg.Register) []operand.Mem) reg.Register {
	sums := make([]reg.VecVirtual, width)
	for i := range sums {
		sums[i] = copyOf(q.start)
	}
	q.eachStep(fmt.Sprint("wide_bytes", width), func(load loader, offset reg.Register) {
		query := load(at(q.codes, offset))
		for i, row := range rows(offset) {
			biased := load(row)
			build.VPXORD(q.flip, biased, biased)
			build.VPDPBUSD(query, biased, sums[i])
		}
	})
	first := byRow(sums[:min(width, 4)])
	second := first
	if width == 8 {
		second = byRow(sums[4:])
	}
	halves := addQuarters(first, second)
	return low(width, addQuarters(halves, halves))
}

// addQuarters adds neighbouring quarters of a, and of b, and packs the sums in that order.
func addQuarters(a, b reg.VecVirtual) reg.VecVirtual {
	const evenQuarters, oddQuarters = 0b10_00_10_00, 0b11_01_11_01
	even, odd := build.ZMM(), build.ZMM()
	build.VSHUFI32X4(operand.U8(evenQuarters), b, a, even)
	build.VSHUFI32X4(operand.U8(oddQuarters), b, a, odd)
	build.VPADDD(odd, even, even)
	return even
}

func scanWide() {
	q, codes, scales, out, count := newWideQuery(), base("codes"), base("scales"), base("out"), length("out")
	mul, add, stride3 := broadcast("mul"), broadcast("add"), triple(q.stride)
	for _, width := range []int{8, 1} {
		countedLoop(fmt.Sprint("wide_rows", width), count, width, func() {
			ahead := readAhead(codes)
			dot := q.dots(width, func(offset reg.Register) []operand.Mem {
				if width == 1 {
					return []operand.Mem{at(codes, offset)}
				}
				for line := range width {
					build.PREFETCHT0(operand.Mem{Base: ahead, Index: offset, Scale: 8, Disp: 64 * line})
				}
				first := build.GP64()
				build.LEAQ(at(codes, offset), first)
				return eightRows(first, q.stride, stride3)
			})
			scale := low(width, build.YMM())
			move(width, operand.Mem{Base: scales}, scale)
			advance(4*width, scales)
			finish(width, dot, mul, add, scale, out)
			build.LEAQ(operand.Mem{Base: codes, Index: q.stride, Scale: uint8(width)}, codes)
		})
	}
}

func gatherWide() {
	q, out, ids, count := newWideQuery(), base("out"), base("ids"), length("ids")
	mul, add := broadcast("mul"), broadcast("add")
	for _, width := range widths {
		countedLoop(fmt.Sprint("wide_rows", width), count, width, func() {
			rows, scale := takeRows(width, ids, base("codes"), base("scales"), q.stride)
			dot := q.dots(width, func(offset reg.Register) (places []operand.Mem) {
				for _, row := range rows {
					places = append(places, at(row, offset))
				}
				return places
			})
			finish(width, dot, mul, add, scale, out)
		})
	}
}
