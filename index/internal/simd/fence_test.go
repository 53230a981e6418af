//go:build unix

package simd

import (
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A fence is memory that is followed by a page which faults when touched.
type fence []byte

func newFence(t *testing.T) fence {
	t.Helper()
	page := os.Getpagesize()
	memory, err := unix.Mmap(-1, 0, 5*page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err == nil {
		t.Cleanup(func() { _ = unix.Munmap(memory) })
		err = unix.Mprotect(memory[4*page:], unix.PROT_NONE)
	}
	if err != nil {
		t.Fatal(err)
	}
	return memory[:4*page]
}

// last returns the n values before the fence, each set to value.
func last[T any](f fence, n int, value T) []T {
	values := unsafe.Slice((*T)(unsafe.Pointer(&f[len(f)-n*int(unsafe.Sizeof(value))])), n)
	for i := range values {
		values[i] = value
	}
	return values
}

// Rows are mapped, so a kernel that reads a byte too many can crash the process.
func TestKernelsStayWithinTheirSlices(t *testing.T) {
	var fences [5]fence
	for i := range fences {
		fences[i] = newFence(t)
	}
	for n := 1; n <= 70; n++ {
		for stride := Width; stride <= 5*Width; stride += Width {
			out, scales := last(fences[0], n, float32(0)), last(fences[1], n, float32(1))
			codes, ids := last(fences[2], n*stride, int8(1)), last(fences[3], n, uint32(n-1))
			q := &Query{Codes: last(fences[4], stride, int8(1)), Sum: int32(stride), Mul: 1}
			var panel Panel
			panel.Reset(n, stride)
			panel.Set(n-1, q)
			crossed := panel.Cross(new(Scratch), codes, scales, ids, stride)[n-1]
			Scan(out, q, codes, scales, 1<<40)
			scanned := out[n-1]
			Gather(out, q.Codes, codes, scales, ids, 1, 0)
			if want := float32(stride); crossed != want || scanned != want || out[n-1] != want {
				t.Fatalf("%d × %d: got %v, %v and %v", n, stride, crossed, scanned, out[n-1])
			}
			if Dot(scales, scales) != float32(n) || FirstAbove(scales, 1) != n {
				t.Fatalf("%d ones are miscounted", n)
			}
			out = last(fences[0], panel.Padded(), float32(0))
			panel.Sweep(out, q.Codes, 1)
			if Max(out) != float32(stride) {
				t.Fatalf("%d × %d: got %v", n, stride, out)
			}
		}
		values := last(fences[0], (1+n%8)*Peaks, float32(1))
		peak, sum := Scale(values, 1), Round(last(fences[1], len(values), int8(0)), values, 1)
		if peak != 2 || sum != int32(len(values)) ||
			Cutoff(values, 3) != 1 || len(Above(last(fences[1], len(values), uint32(0)), values, 0)) != len(values) {
			t.Fatalf("%d ones are miscounted", len(values))
		}
		list := last(fences[0], 4*n, uint64(0))
		Insert(list, last(fences[1], n, uint64(1<<62)))
		if list[n-1] != 1<<62 || list[n] != 0 {
			t.Fatalf("got %v", list)
		}
	}
}
