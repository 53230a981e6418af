//go:build !(amd64 || arm64) || purego

package simd

const accelerated, wide = false, false

// These are never called. They only let the dispatch compile.

func scanFast([]float32, []int8, []int8, []float32, int, float32, float32, int32)             {}
func gatherFast([]float32, []int8, []int8, []float32, []uint32, float32, float32)             {}
func crossFast([]float32, []int8, []terms, []int8, []float32, *[TileRows]uint32, []int8, int) {}
func sweepFast([]float32, []int8, []terms, []int8, float32)                                   {}
func dotFast(_, _ []float32) float32                                                          { return 0 }
func stretchFast([]float32, float64) float32                                                  { return 0 }
func roundFast([]int8, []float32, float32) int32                                              { return 0 }
func aboveFast([]uint32, []float32, float32) int                                              { return 0 }
func cutoffFast([]float32, *[Peaks]float32, int32) float32                                    { return 0 }
func skipBelowFast([]float32, float32) int                                                    { return 0 }
func maxFast([]float32) float32                                                               { return 0 }
func insertFast(_, _ []uint64)                                                                {}

// Go has no portable way to prefetch.

func prefetch(*byte, int)                           {}
func prefetchRows([]int8, []float32, []uint32, int) {}
