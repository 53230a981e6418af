package index

import (
	"math"

	"github.com/cluedb/cluedb/index/internal/simd"
)

// A candidate packs an estimated cosine, a node and a flag, so that one integer
// comparison orders two of them. Zero is no candidate.
type candidate uint64

const (
	expanded candidate = 1 // its links have been followed

	// Positive floats order as their bits do.
	positiveShift = 3
	// Estimates further apart than this still differ after the shift. Thresholds leave this margin.
	tieMargin = 1e-6
)

func newCandidate(node uint32, estimate float32) candidate {
	return candidate(math.Float32bits(estimate+positiveShift))<<32 | candidate(node)<<1
}

func (c candidate) node() uint32 { return uint32(c) >> 1 }

func (c candidate) estimate() float32 { return math.Float32frombits(uint32(c>>32)) - positiveShift }

// A beam is HNSW's candidate and result heaps as one sorted list of fixed width, nearest first.
type beam struct {
	list []candidate
	next int // no candidate before this one awaits expansion
}

const beamStep = 4

func (b *beam) reset(width int) {
	b.list, b.next = resize(b.list, roundUp(width, beamStep)), 0
	clear(b.list)
}

func (b *beam) last() candidate { return b.list[len(b.list)-1] }

func (b *beam) full() bool { return b.last() != 0 }

// threshold is what an estimate must exceed to enter the beam.
func (b *beam) threshold() float32 { return b.last().estimate() - tieMargin }

// cutoff returns a threshold that enough of the estimates exceed to fill the beam, and seldom many more.
func (b *beam) cutoff(estimates []float32) float32 {
	return simd.Cutoff(estimates, len(b.list)) - tieMargin
}

func (b *beam) candidates() []candidate {
	n := len(b.list)
	for n > 0 && b.list[n-1] == 0 {
		n--
	}
	return b.list[:n]
}

func (b *beam) insert(incoming []candidate) {
	if len(incoming) == 0 {
		return
	}
	nearest := incoming[0]
	for _, c := range incoming[1:] {
		nearest = max(nearest, c)
	}
	for b.next > 0 && b.list[b.next-1] < nearest {
		b.next--
	}
	simd.Insert(b.list[b.next/beamStep*beamStep:], incoming)
}

// pop returns the nearest node that awaits expansion, and marks it as expanded.
func (b *beam) pop() (node uint32, ok bool) {
	for ; b.next < len(b.list) && b.list[b.next] != 0; b.next++ {
		if c := b.list[b.next]; c&expanded == 0 {
			b.list[b.next] |= expanded
			return c.node(), true
		}
	}
	return 0, false
}
