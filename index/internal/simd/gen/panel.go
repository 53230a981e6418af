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

// biasCorrection returns what the sums of a block must start from, to cancel the rows' bias of +128.
func biasCorrection(terms operand.Mem) reg.VecVirtual {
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

// crossKernel copies eight rows into a tile, biased by +128, and then scores them
// against one block of queries after another.
func crossKernel() {
	begin("crossFast", "func(out []float32, panel []int8, blocks [][4][8]float32, "+
		"codes []int8, scales []float32, ids *[8]uint32, tile []int8, steps int)")
	stride, ids, flip := length("tile"), scalar("ids"), signBits()
	build.SHRQ(operand.U8(3), stride)
	to, next, rows := base("tile"), clone(ids), build.GP64()
	build.MOVQ(operand.U32(8), rows)
	countedLoop("rows", rows, 1, func() {
		from := rowAddress(loadID(next, 0), base("codes"), stride)
		countedLoop("bytes", clone(stride), 32, func() {
			biased := build.YMM()
			build.VPXOR(operand.Mem{Base: from}, flip, biased)
			build.VMOVUPS(biased, operand.Mem{Base: to})
			advance(32, from, to)
		})
		advance(4, next)
	})

	ifWide(func() { crossWide(stride, ids) })
	out, panel, terms := base("out"), base("panel"), operand.Mem{Base: base("blocks")}
	ones, stride3 := wordOnes(), triple(stride)
	countedLoop("blocks", length("blocks"), 1, func() {
		sums := []reg.VecVirtual{biasCorrection(terms)}
		for len(sums) < 8 {
			sums = append(sums, copyOf(sums[0]))
		}
		first := base("tile")
		countedLoop("steps", scalar("steps"), 1, func() {
			queries := load(operand.Mem{Base: panel})
			for i, row := range eightRows(first, stride, stride3) {
				accumulate(sums[i], ones, splat(row), queries)
			}
			advance(4, first)
			advance(32, panel)
		})
		to, outStride, scales := clone(out), length("out"), base("scales")
		build.SHRQ(operand.U8(1), outStride) // An eighth of the floats, in bytes.
		for i, sum := range sums {
			scale := splat(operand.Mem{Base: scales, Index: loadID(ids, i), Scale: 4})
			storeScores(sum, scale, terms, operand.Mem{Base: to})
			build.ADDQ(outStride, to)
		}
		advance(32, out)
		advance(termBytes, terms.Base)
	})
	end()
}

func fourRows(first, stride, stride3 reg.Register) []operand.Mem {
	return []operand.Mem{
		{Base: first}, {Base: first, Index: stride, Scale: 1},
		{Base: first, Index: stride, Scale: 2}, {Base: first, Index: stride3, Scale: 1},
	}
}

func eightRows(first, stride, stride3 reg.Register) []operand.Mem {
	fifth := build.GP64()
	build.LEAQ(operand.Mem{Base: first, Index: stride, Scale: 4}, fifth)
	return append(fourRows(first, stride, stride3), fourRows(fifth, stride, stride3)...)
}

// sweepKernel scores one row against four blocks of queries at a time.
func sweepKernel() {
	begin("sweepFast", "func(out []float32, panel []int8, blocks [][4][8]float32, row []int8, scale float32)")
	ifWide(sweepWide)
	out, panel, terms, stride := base("out"), base("panel"), operand.Mem{Base: base("blocks")}, length("row")
	build.SHLQ(operand.U8(3), stride)
	ones, flip, scale, stride3 := wordOnes(), signBits(), broadcast("scale"), triple(stride)
	countedLoop("blocks", length("blocks"), 4, func() {
		sums := make([]reg.VecVirtual, 4)
		for i := range sums {
			sums[i] = biasCorrection(terms.Offset(i * termBytes))
		}
		row := base("row")
		countedLoop("steps", length("row"), 4, func() {
			biased := splat(operand.Mem{Base: row})
			build.VPXOR(flip, biased, biased)
			for i, queries := range fourRows(panel, stride, stride3) {
				accumulate(sums[i], ones, biased, queries)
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

func loadPair(lower, upper operand.Mem) reg.VecVirtual {
	lanes := loadHalf(lower)
	build.VINSERTF64X4(operand.U8(1), upper, lanes, lanes)
	return lanes
}

// crossWide scores the tile against two blocks at a time. A panel has an even number
// of them, but out may have no room for the last.
func crossWide(stride, ids reg.Register) {
	out, panel, terms, stride3 := base("out"), base("panel"), operand.Mem{Base: base("blocks")}, triple(stride)
	term := func(offset int) reg.VecVirtual { return loadPair(terms.Offset(offset), terms.Offset(termBytes+offset)) }
	blocks, blockBytes := length("blocks"), scalar("steps")
	build.SHLQ(operand.U8(5), blockBytes)
	build.INCQ(blocks)
	countedLoop("pairs", blocks, 2, func() {
		sums := []reg.VecVirtual{zeroedWide()}
		build.VPSUBD(term(sumTerm), sums[0], sums[0])
		build.VPSLLD(operand.U8(7), sums[0], sums[0])
		for len(sums) < 8 {
			sums = append(sums, copyOf(sums[0]))
		}
		first := base("tile")
		countedLoop("wide_steps", scalar("steps"), 1, func() {
			queries := loadPair(operand.Mem{Base: panel}, at(panel, blockBytes))
			for i, row := range eightRows(first, stride, stride3) {
				build.VPDPBUSD(queries, splatWide(row), sums[i])
			}
			advance(4, first)
			advance(32, panel)
		})
		build.ADDQ(blockBytes, panel)

		mul, add, floor, wanted := term(mulTerm), term(addTerm), term(floorTerm), storeMask(blocks)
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

// storeMask masks the second block off if blocks, which counts one too many, is 2.
func storeMask(blocks reg.Register) reg.Register {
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
	flip, scale, stride3, halves := splatConstant(0x80808080), broadcast("scale"), triple(stride), build.ZMM()
	build.VPMOVZXBD(global("ascending"), halves)
	build.VPSRLD(operand.U8(3), halves, halves)
	countedLoop("wide_blocks", length("blocks"), 4, func() {
		sums := []reg.VecVirtual{zeroedWide(), zeroedWide(), zeroedWide(), zeroedWide()}
		row, left := base("row"), length("row")
		multiply := func(codes int, biased reg.VecVirtual, load loader) {
			build.VPXORD(flip, biased, biased)
			for i, queries := range fourRows(panel, stride, stride3) {
				build.VPDPBUSD(load(queries), biased, sums[i])
			}
			advance(codes, row)
			advance(8*codes, panel)
		}
		countedLoop("two_steps", left, 8, func() {
			both := build.ZMM()
			build.VMOVQ(operand.Mem{Base: row}, both.AsX())
			build.VPERMD(both, halves, both)
			multiply(8, both, loadWide)
		})
		countedLoop("one_step", left, 4, func() { multiply(4, splatWide(operand.Mem{Base: row}), loadHalf) })
		for i, sum := range sums {
			block, total := terms.Offset(i*termBytes), build.YMM()
			build.VEXTRACTI64X4(operand.U8(1), sum, total)
			build.VPADDD(sum.AsY(), total, total)
			build.VPADDD(biasCorrection(block), total, total)
			storeScores(total, scale, block, operand.Mem{Base: out, Disp: 32 * i})
		}
		build.ADDQ(stride3, panel)
		advance(128, out)
		advance(4*termBytes, terms.Base)
	})
}
