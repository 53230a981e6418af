// Package offheap allocates large blocks outside the Go heap, where the
// collector's headroom would double them.
package offheap

import (
	"fmt"
	"runtime"
	"sync/atomic"
	"unsafe"
)

const (
	// Smaller blocks are not worth a mapping.
	minMapped = 1 << 20
	// The collector cannot see mapped bytes, so it is run after this many.
	collectEvery = 512 << 20
)

var mappedSinceCollection atomic.Int64

// Number is a type that holds no pointer.
type Number interface {
	~int8 | ~uint32 | ~float32
}

// An Arena owns blocks and releases them once it is unreachable. A block does
// not keep its arena alive: whoever reads one must, with [runtime.KeepAlive].
type Arena struct {
	mappings []mapping
	err      error
}

type mapping struct {
	memory  []byte
	cleanup runtime.Cleanup
}

// Alloc returns n zeroed values that a owns. If memory runs out it returns nil
// and sets [Arena.Err].
func Alloc[T Number](a *Arena, n int) []T {
	size := n * int(unsafe.Sizeof(T(0)))
	if size < minMapped || !canMap {
		return make([]T, n)
	}
	mapped := mappedSinceCollection.Add(int64(size))
	if mapped > collectEvery {
		mappedSinceCollection.Store(0)
		runtime.GC()
	}
	memory, err := mapMemory(size)
	if err != nil {
		a.err = fmt.Errorf("allocate %d MiB: %w", size>>20, err)
		return nil
	}
	a.mappings = append(a.mappings, mapping{memory, runtime.AddCleanup(a, unmapMemory, memory)})
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), n)
}

// Err reports whether an allocation has failed.
func (a *Arena) Err() error { return a.err }

// Free releases the arena's blocks now. They must not be used again.
func (a *Arena) Free() {
	for _, m := range a.mappings {
		m.cleanup.Stop()
		unmapMemory(m.memory)
	}
	a.mappings = nil
}

// Bytes returns the memory of values, without copying it.
func Bytes[T Number](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(T(0))))
}
