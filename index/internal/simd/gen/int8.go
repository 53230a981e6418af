package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Four rows at a time share each load of the query and one reduction.
var widths = []int{4, 1}

// lookahead is simd.Lookahead.
const lookahead = 4096

func wordOnes() reg.VecVirtual {
	ones := zeroed()
	build.VPCMPEQW(ones, ones, ones)
	build.VPSRLW(operand.U8(15), ones, ones)
	return ones
}

// signBits turns signed bytes into unsigned ones that are 128 higher, by XOR.
func signBits() reg.VecVirtual {
	bits := zeroed()
	build.VPCMPEQB(bits, bits, bits)
	build.VPABSB(bits, bits)
	build.VPSLLW(operand.U8(7), bits, bits)
	return bits
}

// accumulate adds the products of unsigned and signed bytes to sum, four to a lane.
func accumulate(sum, ones, unsigned reg.Register, signed operand.Op) {
	product := build.YMM()
	build.VPMADDUBSW(signed, unsigned, product)
	build.VPMADDWD(ones, product, product)
	build.VPADDD(product, sum, sum)
}

// A multiplier adds the products of 32 codes of the query with each row to its sum.
// VPMADDUBSW wants one side unsigned, and there are two ways to make it so.
type multiplier func(query reg.VecVirtual, rows []operand.Mem, sums []reg.VecVirtual)

// bySigns moves the query's signs to the rows. Within ±127 that cannot saturate.
func bySigns() multiplier {
	ones := wordOnes()
	return func(query reg.VecVirtual, rows []operand.Mem, sums []reg.VecVirtual) {
		magnitudes := build.YMM()
		build.VPABSB(query, magnitudes)
		for i, row := range rows {
			signed := load(row)
			build.VPSIGNB(query, signed, signed)
			accumulate(sums[i], ones, magnitudes, signed)
		}
	}
}

// byOffset biases the rows by +128. That is faster, but needs a query within the
// pair limit, and 128 times the query's sum must be subtracted afterwards.
func byOffset() multiplier {
	ones, flip := wordOnes(), signBits()
	return func(query reg.VecVirtual, rows []operand.Mem, sums []reg.VecVirtual) {
		for i, row := range rows {
			biased := build.YMM()
			build.VPXOR(row, flip, biased)
			accumulate(sums[i], ones, biased, query)
		}
	}
}

// dots returns the products of the query with one or four rows, in the low lanes.
func dots(label string, multiply multiplier, query, stride reg.Register, rows []reg.Register) reg.Register {
	offset := counter()
	sums, places := make([]reg.VecVirtual, len(rows)), make([]operand.Mem, len(rows))
	for i, row := range rows {
		sums[i], places[i] = zeroed(), operand.Mem{Base: row, Index: offset, Scale: 1}
	}
	build.Label(label)
	multiply(load(operand.Mem{Base: query, Index: offset, Scale: 1}), places, sums)
	advance(32, offset)
	build.CMPQ(offset, stride)
	build.JL(operand.LabelRef(label))

	halves := byRow(sums)
	total := build.XMM()
	build.VEXTRACTI128(operand.U8(1), halves, total)
	build.VPADDD(halves.AsX(), total, total)
	return total
}

// byRow packs the sums of one or four rows, so that each 128 bits hold a part of each.
func byRow(sums []reg.VecVirtual) reg.VecVirtual {
	left := interleave(build.VPUNPCKLDQ, build.VPUNPCKHDQ, sums[0], sums[1%len(sums)])
	right := left
	if len(sums) == 4 {
		right = interleave(build.VPUNPCKLDQ, build.VPUNPCKHDQ, sums[2], sums[3])
	}
	return interleave(build.VPUNPCKLQDQ, build.VPUNPCKHQDQ, left, right)
}

// interleave halves the partial sums of a and b and packs them in one register.
func interleave(unpackLow, unpackHigh instruction, a, b reg.VecVirtual) reg.VecVirtual {
	lows, highs := newOfSameSize(a), newOfSameSize(a)
	unpackLow(b, a, lows)
	unpackHigh(b, a, highs)
	build.VPADDD(highs, lows, lows)
	return lows
}

func move(width int, from, to operand.Op) {
	if width == 1 {
		build.VMOVSS(from, to)
	} else {
		build.VMOVUPS(from, to)
	}
}

// low returns the part of a register that holds width lanes.
func low(width int, lanes reg.VecVirtual) reg.Register {
	if width <= 4 {
		return lanes.AsX()
	}
	return lanes.AsY()
}

// finish stores (dot*mul + add) * scale and steps past it.
func finish(width int, dot reg.Register, mul, add reg.VecVirtual, scale, out reg.Register) {
	build.VCVTDQ2PS(dot, dot)
	build.VMULPS(low(width, mul), dot, dot)
	build.VADDPS(low(width, add), dot, dot)
	build.VMULPS(scale, dot, dot)
	move(width, dot, operand.Mem{Base: out})
	advance(4*width, out)
}

func loadID(ids reg.Register, i int) reg.GPVirtual {
	id := build.GP64()
	build.MOVL(operand.Mem{Base: ids, Disp: 4 * i}, id.As32())
	return id
}

// rowAddress turns a row's id into its address, in place.
func rowAddress(id, codes, stride reg.Register) reg.Register {
	build.IMULQ(stride, id)
	build.ADDQ(codes, id)
	return id
}

// takeRows steps past some ids, and returns the addresses and scales of their rows.
func takeRows(width int, ids, codes, scales, stride reg.Register) (rows []reg.Register, scale reg.Register) {
	scale = zeroed().AsX()
	for i := range width {
		id := loadID(ids, i)
		build.VINSERTPS(operand.U8(i<<4), operand.Mem{Base: scales, Index: id, Scale: 4}, scale, scale)
		rows = append(rows, rowAddress(id, codes, stride))
	}
	advance(4*width, ids)
	return rows, scale
}

// readAhead returns where a scan that is at codes should prefetch.
func readAhead(codes reg.Register) reg.Register {
	ahead, end, beyond := clone(codes), base("codes"), scalar("gap")
	advance(lookahead, ahead)
	build.ADDQ(length("codes"), end)
	build.ADDQ(ahead, beyond)
	build.CMPQ(ahead, end)
	build.CMOVQCC(beyond, ahead)
	return ahead
}

func scanKernel() {
	begin("scanFast",
		"func(out []float32, query, codes []int8, scales []float32, gap int, mul, add float32, sum int32)")
	ifWide(scanWide)
	query, stride, codes, scales := base("query"), length("query"), base("codes"), base("scales")
	out, count := base("out"), length("out")
	multiply, mul, add, excess := byOffset(), broadcast("mul"), broadcast("add"), broadcast("sum")
	build.VPSLLD(operand.U8(7), excess, excess)
	for _, width := range widths {
		countedLoop(fmt.Sprint("rows", width), count, width, func() {
			rows := make([]reg.Register, width)
			for i := range rows {
				rows[i] = clone(codes)
				build.ADDQ(stride, codes)
			}
			// Reading four rows at once defeats the hardware prefetcher.
			ahead := readAhead(codes)
			prefetching := func(query reg.VecVirtual, rows []operand.Mem, sums []reg.VecVirtual) {
				for line := range width / 2 {
					build.PREFETCHT0(operand.Mem{Base: ahead, Disp: 64 * line})
				}
				advance(32*width, ahead)
				multiply(query, rows, sums)
			}
			dot, scale := dots(fmt.Sprint("bytes", width), prefetching, query, stride, rows), build.XMM()
			build.VPSUBD(excess.AsX(), dot, dot)
			move(width, operand.Mem{Base: scales}, scale)
			advance(4*width, scales)
			finish(width, dot, mul, add, scale, out)
		})
	}
	end()
}

func gatherKernel() {
	begin("gatherFast", "func(out []float32, query, codes []int8, scales []float32, ids []uint32, mul, add float32)")
	ifWide(gatherWide)
	query, stride, codes, scales := base("query"), length("query"), base("codes"), base("scales")
	out, ids, count := base("out"), base("ids"), length("ids")
	multiply, mul, add := bySigns(), broadcast("mul"), broadcast("add")
	for _, width := range widths {
		countedLoop(fmt.Sprint("rows", width), count, width, func() {
			rows, scale := takeRows(width, ids, codes, scales, stride)
			finish(width, dots(fmt.Sprint("bytes", width), multiply, query, stride, rows), mul, add, scale, out)
		})
	}
	end()
}

func prefetchKernels() {
	begin("prefetch", "func(first *byte, size int)")
	prefetchLines(scalar("first"), scalar("size"))
	build.RET()

	begin("prefetchRows", "func(codes []int8, scales []float32, ids []uint32, stride int)")
	codes, scales, ids, stride := base("codes"), base("scales"), base("ids"), scalar("stride")
	countedLoop("ids", length("ids"), 1, func() {
		id := loadID(ids, 0)
		build.PREFETCHT0(operand.Mem{Base: scales, Index: id, Scale: 4})
		prefetchLines(rowAddress(id, codes, stride), clone(stride))
		advance(4, ids)
	})
	build.RET()
}

func prefetchLines(first, size reg.Register) {
	build.Label("lines")
	build.PREFETCHT0(operand.Mem{Base: first})
	advance(64, first)
	build.SUBQ(operand.U8(64), size)
	build.JG(operand.LabelRef("lines"))
}
