package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func joined(lower, upper operand.Mem) reg.VecVirtual {
	lanes := loadHalf(lower)
	build.VINSERTF64X4(operand.U8(1), upper, lanes, lanes)
	return lanes
}

// crossWide scores the tile against two blocks at a time. A panel has an even number
// of them, but out may have no room for the last.
func crossWide(stride, ids reg.Register) {
	out, panel, terms, stride3 := base("out"), base("panel"), operand.Mem{Base: base("blocks")}, triple(stride)
	term := func(offset int) reg.VecVirtual { return joined(terms.Offset(offset), terms.Offset(termBytes+offset)) }
	blocks, blockBytes := length("blocks"), scalar("steps")
	build.SHLQ(operand.U8(5), blockBytes)
	build.INCQ(blocks)
	consume("pairs", blocks, 2, func() {
		sums := []reg.VecVirtual{zeroedWide()}
		build.VPSUBD(term(sumTerm), sums[0], sums[0])
		build.VPSLLD(operand.U8(7), sums[0], sums[0])
		for len(sums) < 8 {
			sums = append(sums, copyOf(sums[0]))
		}
		first := base("tile")
		consume("wide_steps", scalar("steps"), 1, func() {
			queries := joined(operand.Mem{Base: panel}, at(panel, blockBytes))
			for i, row := range eight(first, stride, stride3) {
				build.VPDPBUSD(queries, spreadWide(row), sums[i])
			}
			advance(4, first)
			advance(32, panel)
		})
		build.ADDQ(blockBytes, panel)

		mul, add, floor, wanted := term(mulTerm), term(addTerm), term(floorTerm), lanesWanted(blocks)
		to, outStride, scales := clone(out), length("out"), base("scales")
		build.SHRQ(operand.U8(1), outStride) // An eighth of the floats, in bytes.
		for i, sum := range sums {
			build.VCVTDQ2PS(sum, sum)
			build.VMULPS(mul, sum, sum)
			build.VADDPS(add, sum, sum)
			build.VMULPS_BCST(operand.Mem{Base: scales, Index: loadID(ids, i), Scale: 4}, sum, sum)
			build.VSUBPS(floor, sum, sum)
			build.VMOVUPS(sum, wanted, operand.Mem{Base: to})
			build.ADDQ(outStride, to)
		}
		advance(64, out)
		advance(2*termBytes, terms.Base)
	})
}

// lanesWanted masks the second block off if blocks, which counts one too many, is 2.
func lanesWanted(blocks reg.Register) reg.Register {
	bits, half, mask := build.GP32(), build.GP32(), build.K()
	build.MOVL(operand.U32(0xffff), bits)
	build.MOVL(operand.U32(0xff), half)
	build.CMPQ(blocks, operand.U8(2))
	build.CMOVLEQ(half, bits)
	build.KMOVW(bits, mask)
	return mask
}

// sweepWide takes two steps of a block at once, one in each half of its sums.
func sweepWide() {
	out, panel, terms, stride := base("out"), base("panel"), operand.Mem{Base: base("blocks")}, length("row")
	build.SHLQ(operand.U8(3), stride)
	flip, scale, stride3, halves := filled(0x80808080), broadcast("scale"), triple(stride), build.ZMM()
	build.VPMOVZXBD(global("ascending"), halves)
	build.VPSRLD(operand.U8(3), halves, halves)
	consume("wide_blocks", length("blocks"), 4, func() {
		sums := []reg.VecVirtual{zeroedWide(), zeroedWide(), zeroedWide(), zeroedWide()}
		row, left := base("row"), length("row")
		multiply := func(codes int, raised reg.VecVirtual, load loader) {
			build.VPXORD(flip, raised, raised)
			for i, queries := range four(panel, stride, stride3) {
				build.VPDPBUSD(load(queries), raised, sums[i])
			}
			advance(codes, row)
			advance(8*codes, panel)
		}
		consume("two_steps", left, 8, func() {
			both := build.ZMM()
			build.VMOVQ(operand.Mem{Base: row}, both.AsX())
			build.VPERMD(both, halves, both)
			multiply(8, both, loadWide)
		})
		consume("one_step", left, 4, func() { multiply(4, spreadWide(operand.Mem{Base: row}), loadHalf) })
		for i, sum := range sums {
			block, total := terms.Offset(i*termBytes), build.YMM()
			build.VEXTRACTI64X4(operand.U8(1), sum, total)
			build.VPADDD(sum.AsY(), total, total)
			build.VPADDD(offsetOf(block), total, total)
			storeScores(total, scale, block, operand.Mem{Base: out, Disp: 32 * i})
		}
		build.ADDQ(stride3, panel)
		advance(128, out)
		advance(4*termBytes, terms.Base)
	})
}
