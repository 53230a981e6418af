//go:build !purego

package simd

import "golang.org/x/sys/cpu"

// The kernels need the dot product instructions, which Apple silicon and most servers have.
var accelerated = cpu.ARM64.HasASIMDDP

const wide = false
