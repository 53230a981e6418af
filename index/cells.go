package index

import (
	"math"
	"slices"

	"github.com/cluedb/cluedb/index/internal/simd"
)

// cells part a graph's nodes into runs of similar ones. Reading a run from end to
// end costs a fraction of jumping to each node, so a search starts with the nearest
// runs, and follows links only to what they miss. Zero vectors come after the last.
type cells struct {
	starts  []uint32  // one more than there are cells
	centres []float32 // the mean of each cell's unit vectors
	panel   simd.Panel
}

// A span is a range of nodes.
type span struct{ from, to int }

func (s span) len() int { return s.to - s.from }

func (c *cells) count() int { return len(c.starts) - 1 }

// struckOut is a score that is never the highest.
var struckOut = float32(math.Inf(-1))

// padded fills scores up to a length that the kernels take.
func padded(scores []float32) []float32 {
	return append(scores, padding[:-len(scores)&(simd.Peaks-1)]...)
}

var padding = slices.Repeat([]float32{struckOut}, simd.Peaks)

// pack makes the centres ready for scoring.
func (c *cells) pack(dims int) {
	n := len(c.centres) / dims
	c.panel.Reset(ceilDiv(n, simd.Peaks)*simd.Peaks, dims)
	var p probe
	for i := range n {
		// A centre that is zero or damaged scores 0, which is merely a poor guide.
		if p.set(c.centres[i*dims:][:dims], dims) == nil {
			c.panel.Set(i, &p.Query)
		}
	}
	for i := n; i < c.panel.Padded(); i++ {
		c.panel.SetFloor(i, -struckOut)
	}
}

func (c *cells) score(scores []float32, p *probe) []float32 {
	scores = resize(scores, c.panel.Padded())
	c.panel.Sweep(scores, p.Codes, p.Mul)
	return scores
}

func (c *cells) span(cell uint32) span { return span{int(c.starts[cell]), int(c.starts[cell+1])} }

// highest returns the index of the highest score, or len(scores) if all are struck out.
func highest(scores []float32) int {
	return simd.FirstAbove(scores, math.Nextafter32(simd.Max(scores), struckOut))
}
