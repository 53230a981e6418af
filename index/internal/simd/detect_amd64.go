//go:build !purego

package simd

import "golang.org/x/sys/cpu"

var (
	accelerated = cpu.X86.HasAVX2
	// wide makes the assembly take its AVX-512 branches.
	wide = accelerated && cpu.X86.HasAVX512F && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VNNI
)

// ascending numbers the lanes of an AVX-512 register.
var ascending = [16]byte{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} //nolint:unused // The assembly reads it.
