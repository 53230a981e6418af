// Command gen writes the AVX2 and AVX-512 kernels of package simd. It is a module
// of its own so that avo stays out of the product's dependencies.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	build.ConstraintExpr("!purego")
	scanKernel()
	gatherKernel()
	crossKernel()
	sweepKernel()
	dotKernel()
	stretchKernel()
	roundKernel()
	firstAboveKernel()
	aboveKernel()
	maxKernel()
	cutoffKernel()
	insertKernel()
	prefetchKernels()
	build.Generate()
}

func begin(name, signature string) {
	build.TEXT(name, build.NOSPLIT, signature)
}

// ifWide emits a kernel's AVX-512 form. What follows it is the AVX2 form.
func ifWide(body func()) {
	build.CMPB(global("wide"), operand.U8(0))
	build.JE(operand.LabelRef("narrow"))
	body()
	end()
	build.Label("narrow")
}

func global(name string) operand.Mem {
	return operand.NewDataAddr(operand.Symbol{Name: "·" + name}, 0)
}

func end() {
	build.VZEROUPPER()
	build.RET()
}

// endWithResult ends a kernel that has a result.
func endWithResult(result reg.Register) {
	build.VZEROUPPER()
	build.Store(result, build.ReturnIndex(0))
	build.RET()
}

func base(slice string) reg.Register {
	return build.Load(build.Param(slice).Base(), build.GP64())
}

func length(slice string) reg.Register {
	return build.Load(build.Param(slice).Len(), build.GP64())
}

func broadcast(param string) reg.VecVirtual { return splat(address(param)) }

func address(param string) operand.Mem {
	resolved, err := build.Param(param).Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

func clone(from reg.Register) reg.Register {
	to := build.GP64()
	build.MOVQ(from, to)
	return to
}

type instruction func(operands ...operand.Op)

func load(from operand.Mem) reg.VecVirtual {
	lanes := build.YMM()
	build.VMOVUPS(from, lanes)
	return lanes
}

func loadWide(from operand.Mem) reg.VecVirtual {
	lanes := build.ZMM()
	build.VMOVUPS(from, lanes)
	return lanes
}

func splat(from operand.Mem) reg.VecVirtual {
	lanes := build.YMM()
	build.VBROADCASTSS(from, lanes)
	return lanes
}

func splatWide(from operand.Mem) reg.VecVirtual {
	lanes := build.ZMM()
	build.VBROADCASTSS(from, lanes)
	return lanes
}

// splatConstant returns 16 lanes of the same bits. It needs AVX-512.
func splatConstant(bits uint32) reg.VecVirtual {
	value, lanes := build.GP32(), build.ZMM()
	build.MOVL(operand.U32(bits), value)
	build.VPBROADCASTD(value, lanes)
	return lanes
}

// newOfSameSize returns a new register of the same size.
func newOfSameSize(other reg.VecVirtual) reg.VecVirtual {
	if other.Size() == reg.S256.Size() {
		return build.YMM()
	}
	return build.ZMM()
}

func copyOf(from reg.VecVirtual) reg.VecVirtual {
	to := newOfSameSize(from)
	build.VMOVAPS(from, to)
	return to
}

func counter() reg.GPVirtual {
	n := build.GP64()
	build.XORQ(n, n)
	return n
}

func scalar(param string) reg.Register { return build.Load(build.Param(param), build.GP64()) }

func zeroed() reg.VecVirtual {
	lanes := build.YMM()
	build.VPXOR(lanes, lanes, lanes)
	return lanes
}

func zeroedWide() reg.VecVirtual {
	lanes := build.ZMM()
	build.VPXORD(lanes, lanes, lanes)
	return lanes
}

// countedLoop emits: for ; count >= step; count -= step { body }.
func countedLoop(label string, count reg.Register, step int, body func()) {
	build.CMPQ(count, operand.U32(step))
	build.JL(operand.LabelRef(label + "_done"))
	build.Label(label)
	body()
	build.SUBQ(operand.U32(step), count)
	build.CMPQ(count, operand.U32(step))
	build.JGE(operand.LabelRef(label))
	build.Label(label + "_done")
}

func advance(bytes int, pointers ...reg.Register) {
	for _, pointer := range pointers {
		build.ADDQ(operand.U32(bytes), pointer)
	}
}
