package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A block of eight queries has a vector of each of these terms.
const (
	sumTerm, mulTerm, addTerm, floorTerm = 0, 32, 64, 96
	termBytes                            = 128
)

// offsetOf returns what the sums of a block must start from, as the rows are raised by 128.
func offsetOf(terms operand.Mem) reg.VecVirtual {
	offset := zeroed()
	build.VPSUBD(terms.Offset(sumTerm), offset, offset)
	build.VPSLLD(operand.U8(7), offset, offset)
	return offset
}

func storeScores(sum, scale reg.VecVirtual, terms, out operand.Mem) {
	build.VCVTDQ2PS(sum, sum)
	build.VMULPS(terms.Offset(mulTerm), sum, sum)
	build.VADDPS(terms.Offset(addTerm), sum, sum)
	build.VMULPS(scale, sum, sum)
	build.VSUBPS(terms.Offset(floorTerm), sum, sum)
	build.VMOVUPS(sum, out)
}

func triple(stride reg.Register) reg.Register {
	tripled := build.GP64()
	build.LEAQ(operand.Mem{Base: stride, Index: stride, Scale: 2}, tripled)
	return tripled
}

// crossKernel copies eight rows into a tile, raised by 128, and then scores them
// against one block of queries after another.
func crossKernel() {
	begin("crossFast", "func(out []float32, panel []int8, blocks [][4][8]float32, codes []int8, scales []float32, ids *[8]uint32, tile []int8, steps int)")
	stride, ids, flip := length("tile"), scalar("ids"), signBits()
	build.SHRQ(operand.U8(3), stride)
	to, next, rows := base("tile"), clone(ids), build.GP64()
	build.MOVQ(operand.U32(8), rows)
	consume("rows", rows, 1, func() {
		from := locate(loadID(next, 0), base("codes"), stride)
		consume("bytes", clone(stride), 32, func() {
			raised := build.YMM()
			build.VPXOR(operand.Mem{Base: from}, flip, raised)
			build.VMOVUPS(raised, operand.Mem{Base: to})
			advance(32, from, to)
		})
		advance(4, next)
	})

	ifWide(func() { crossWide(stride, ids) })
	out, panel, terms, ones, stride3 := base("out"), base("panel"), operand.Mem{Base: base("blocks")}, wordOnes(), triple(stride)
	consume("blocks", length("blocks"), 1, func() {
		sums := []reg.VecVirtual{offsetOf(terms)}
		for len(sums) < 8 {
			sums = append(sums, copyOf(sums[0]))
		}
		first := base("tile")
		consume("steps", scalar("steps"), 1, func() {
			queries := load(operand.Mem{Base: panel})
			for i, row := range eight(first, stride, stride3) {
				accumulate(sums[i], ones, spread(row), queries)
			}
			advance(4, first)
			advance(32, panel)
		})
		to, outStride, scales := clone(out), length("out"), base("scales")
		build.SHRQ(operand.U8(1), outStride) // An eighth of the floats, in bytes.
		for i, sum := range sums {
			storeScores(sum, spread(operand.Mem{Base: scales, Index: loadID(ids, i), Scale: 4}), terms, operand.Mem{Base: to})
			build.ADDQ(outStride, to)
		}
		advance(32, out)
		advance(termBytes, terms.Base)
	})
	end()
}

func four(first, stride, stride3 reg.Register) []operand.Mem {
	return []operand.Mem{
		{Base: first}, {Base: first, Index: stride, Scale: 1},
		{Base: first, Index: stride, Scale: 2}, {Base: first, Index: stride3, Scale: 1},
	}
}

func eight(first, stride, stride3 reg.Register) []operand.Mem {
	fifth := build.GP64()
	build.LEAQ(operand.Mem{Base: first, Index: stride, Scale: 4}, fifth)
	return append(four(first, stride, stride3), four(fifth, stride, stride3)...)
}

// sweepKernel scores one row against four blocks of queries at a time.
func sweepKernel() {
	begin("sweepFast", "func(out []float32, panel []int8, blocks [][4][8]float32, row []int8, scale float32)")
	ifWide(sweepWide)
	out, panel, terms, stride := base("out"), base("panel"), operand.Mem{Base: base("blocks")}, length("row")
	build.SHLQ(operand.U8(3), stride)
	ones, flip, scale, stride3 := wordOnes(), signBits(), broadcast("scale"), triple(stride)
	consume("blocks", length("blocks"), 4, func() {
		sums := make([]reg.VecVirtual, 4)
		for i := range sums {
			sums[i] = offsetOf(terms.Offset(i * termBytes))
		}
		row := base("row")
		consume("steps", length("row"), 4, func() {
			raised := spread(operand.Mem{Base: row})
			build.VPXOR(flip, raised, raised)
			for i, queries := range four(panel, stride, stride3) {
				accumulate(sums[i], ones, raised, queries)
			}
			advance(4, row)
			advance(32, panel)
		})
		for i, sum := range sums {
			storeScores(sum, scale, terms.Offset(i*termBytes), operand.Mem{Base: out, Disp: 32 * i})
		}
		build.ADDQ(stride3, panel)
		advance(128, out)
		advance(4*termBytes, terms.Base)
	})
	end()
}
