//go:build (amd64 || arm64) && !purego

package simd

// setBits lists the positions of the set bits of each byte, for aboveFast.
var setBits = func() (table [256][8]byte) { //nolint:unused // The assembly reads it.
	for mask := range table {
		places := table[mask][:0]
		for bit := range byte(8) {
			if mask>>bit&1 != 0 {
				places = append(places, bit)
			}
		}
	}
	return table
}()

//go:noescape
func scanFast(out []float32, query, codes []int8, scales []float32, gap int, mul, add float32, sum int32)

//go:noescape
func gatherFast(out []float32, query, codes []int8, scales []float32, ids []uint32, mul, add float32)

// crossFast uses tile, which has room for the rows, as scratch space.
//
//go:noescape
func crossFast(out []float32, panel []int8, blocks []terms,
	codes []int8, scales []float32, ids *[TileRows]uint32, tile []int8, steps int)

//go:noescape
func sweepFast(out []float32, panel []int8, blocks []terms, row []int8, scale float32)

//go:noescape
func dotFast(a, b []float32) float32

//go:noescape
func stretchFast(values []float32, factor float64) float32

//go:noescape
func roundFast(codes []int8, values []float32, factor float32) int32

//go:noescape
func aboveFast(places []uint32, values []float32, floor float32) int

// cutoffFast uses peaks as scratch space.
//
//go:noescape
func cutoffFast(values []float32, peaks *[Peaks]float32, n int32) float32

// skipBelowFast returns the length of a prefix of values in which none is above floor.
//
//go:noescape
func skipBelowFast(values []float32, floor float32) int

//go:noescape
func maxFast(values []float32) float32

//go:noescape
func insertFast(list, keys []uint64)

//go:noescape
func prefetch(first *byte, size int)

//go:noescape
func prefetchRows(codes []int8, scales []float32, ids []uint32, stride int)
