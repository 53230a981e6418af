package index

import (
	"math"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/cluedb/cluedb/index/internal/simd"
)

// A FilterCache keeps the rows of a [Filter.Only] in a graph's order, so that searches read no other
// rows. The first search fills it, in time proportional to their number, and the set must not change
// after that. The zero value is ready to use, from several goroutines at once.
type FilterCache struct{ last atomic.Pointer[subset] }

// A subset is a set of rows, as nodes of one graph.
type subset struct {
	graph  *Graph
	rows   Bitset
	nodes  Bitset
	list   []uint32 // the same nodes, in order
	starts []uint32 // where each cell begins in list, and then where the last ends
}

func (q Query) hasSubset() bool { return q.FilterCache != nil && len(q.Filter.Only) > 0 }

func (c *FilterCache) subset(g *Graph, rows Bitset) *subset {
	s := c.last.Load()
	if s == nil || s.graph != g || len(s.rows) != len(rows) || &s.rows[0] != &rows[0] {
		s = newSubset(g, rows)
		c.last.Store(s)
	}
	return s
}

func newSubset(g *Graph, rows Bitset) *subset {
	n, filter := g.rows.Len(), Filter{Only: rows}
	s := &subset{graph: g, rows: rows, nodes: NewBitset(n), starts: make([]uint32, len(g.cells.starts))}
	for first := 0; first < n; first += 64 {
		for word := filter.passing(first, n); word != 0; word &= word - 1 {
			s.nodes.Add(int(g.rows.nodeOf[first+bits.TrailingZeros64(word)]))
		}
	}
	s.list = Filter{Only: s.nodes}.appendPassing(make([]uint32, 0, filter.count(0, n)), 0, n)
	at := 0
	for cell, first := range g.cells.starts {
		for at < len(s.list) && s.list[at] < first {
			at++
		}
		s.starts[cell] = uint32(at)
	}
	return s
}

func (s *subset) inCell(cell uint32) []uint32 { return s.list[s.starts[cell]:s.starts[cell+1]] }

// among returns a bit for each of at most 64 nodes, which is set if the subset has it.
func (s *subset) among(nodes []uint32) (has uint64) {
	for _, node := range slices.Backward(nodes) {
		has += has + s.nodes[node/64]>>(node%64)&1
	}
	return has
}

// subsetShare is the fewest nodes of a subset that a search scores, as a share of [Graph.nodesToScan].
// It can be under one because the search goes on for as long as it finds nearer nodes.
const subsetShare = 0.35

// An arrival is a candidate, and how many nodes were scored before it.
type arrival struct {
	candidate
	position int
}

// scanSubset fills the beam with the subset's nodes in the nearest cells. It goes on until the beam's nodes are
// mostly ones that came early, which shows that the order of the cells leads to the nearest.
func (s *search) scanSubset(cellScores []float32, nodes int) {
	s.nearest, s.arrivals, s.cellsTaken, s.offered = s.nearest[:0], s.arrivals[:0], 0, 0
	nearby := s.shareNearby(cellScores, nodes)
	// Centroids are a poor guide to rows that lie far from the query, so those need a longer search.
	scarcity := max(1, float64(len(s.subset.list))/float64(s.graph.rows.Len())/nearby)
	// The more of a node's links pass, the more of what the cells miss is found by the walk. These numbers keep
	// recall over 0.96 on sentence and word embeddings, whether or not the filter depends on the vectors.
	maxLateness := 0.16 + 0.15*nearby
	more := int(subsetShare * math.Sqrt(scarcity) * float64(nodes))
	for s.offerCells(cellScores, more) {
		if s.beam.full() && s.lateness() <= maxLateness {
			return
		}
		more = s.offered / 4
	}
}

// shareNearby returns the subset's share of the nearest cells, which is never zero. It looks at enough cells to hold
// the given number of nodes.
func (s *search) shareNearby(cellScores []float32, nodes int) float64 {
	all, passing := 1, 1
	for i := 0; all <= nodes && s.rankCells(cellScores, i); i++ {
		all += s.graph.cells.span(s.nearest[i]).len()
		passing += len(s.subset.inCell(s.nearest[i]))
	}
	return float64(passing) / float64(all)
}

// lateness is the mean position of a full beam's nodes among those scored, from 0 to 1. In a random order it is a half.
func (s *search) lateness() float64 {
	last, sum := s.beam.last(), 0
	s.arrivals = slices.DeleteFunc(s.arrivals, func(a arrival) bool { return a.candidate < last })
	for _, a := range s.arrivals {
		sum += a.position
	}
	return float64(sum) / float64(len(s.arrivals)) / float64(s.offered)
}

// rankCells extends s.nearest to hold the cell of rank i, and reports whether there is one.
func (s *search) rankCells(cellScores []float32, i int) bool {
	if i == len(s.nearest) {
		s.cellRanking.reset(simd.Peaks / 2)
		s.cellRanking.insert(s.candidatesAbove(s.cellRanking.cutoff(cellScores), cellScores, 0))
		for _, c := range s.cellRanking.candidates() {
			s.nearest, cellScores[c.node()] = append(s.nearest, c.node()), minusInf
		}
	}
	return i < len(s.nearest)
}

// offerCells offers the beam the subset's nodes in the next cells, until it has passed the given
// number. It reports whether there were any.
func (s *search) offerCells(cellScores []float32, nodes int) bool {
	s.batch = s.batch[:0]
	for ; len(s.batch) <= nodes && s.rankCells(cellScores, s.cellsTaken); s.cellsTaken++ {
		cell := s.nearest[s.cellsTaken]
		whole := s.graph.cells.span(cell)
		s.spans, s.batch = append(s.spans, whole), append(s.batch, s.subset.inCell(cell)...)
		s.seen.addRange(whole.from, whole.to)
	}
	if len(s.batch) == 0 {
		return false
	}
	s.estimates = padded(s.estimate(s.batch))
	s.indexes = simd.Above(resize(s.indexes, len(s.estimates)), s.estimates, s.thresholdFor(s.estimates))
	s.incoming = resize(s.incoming, len(s.indexes))
	for i, at := range s.indexes {
		s.incoming[i] = newCandidate(s.batch[at], s.estimates[at])
		s.arrivals = append(s.arrivals, arrival{s.incoming[i], s.offered + int(at)})
	}
	s.offered += len(s.batch)
	s.insertPassing(s.incoming)
	return true
}
