package index

import (
	"context"
	"runtime"
	"sync"

	"github.com/cluedb/cluedb/index/internal/simd"
)

const (
	defaultEffort = 40
	// The beam's insertions take time in proportion to its width, so past this
	// a scan is faster.
	maxWidth = 1 << 13
)

type search struct {
	walker
	best       best
	cellScores []float32
	hits       []Hit
}

var searches = sync.Pool{New: func() any { return new(search) }}

// Search finds nearly all of the nearest rows by walking the graph, and appends
// them to dst. It returns q.Limit rows whenever that many pass the filter.
func (g *Graph) Search(ctx context.Context, dst []Hit, q Query) (Result, error) {
	defer runtime.KeepAlive(g)
	if !g.canWalk(q) || ctx.Err() != nil {
		return g.rows.Scan(ctx, dst, q)
	}
	s := searches.Get().(*search)
	defer s.release()
	if err := s.probe.set(q.Vector, g.rows.dims); err != nil {
		return Result{}, err
	}
	s.cellScores = g.cells.score(s.cellScores, &s.probe)
	hits := s.run(g, dst, q, s.cellScores)
	return Result{Hits: hits, Visited: s.visited}, nil
}

func (g *Graph) canWalk(q Query) bool {
	return g.entry != noEntry && q.Limit > 0 && g.width(q) <= maxWidth
}

// run appends the hits for the probe to dst. It spoils the probe's scores for the cells.
func (s *search) run(g *Graph, dst []Hit, q Query, cellScores []float32) []Hit {
	s.graph, s.filter, s.visited = g, q.Filter, g.cells.count()
	s.start(g.width(q))
	s.approach(cellScores, g.nodesToScan(q))
	// Coming down through the upper layers can reach a neighbourhood whose cell looks
	// far, but a narrow search gains less by it than by one more cell.
	if g.effort(q) >= defaultEffort {
		s.find([]uint32{s.descend(0)})
	}
	s.walk(0)
	s.rescore(q.Limit)
	return s.best.drain(dst)
}

// release lets go of the graph, which the pool would otherwise keep in memory.
func (s *search) release() {
	s.graph, s.filter = nil, Filter{}
	searches.Put(s)
}

// rescore takes the true cosines of the candidates that may be among the nearest.
func (s *search) rescore(limit int) {
	r, candidates := s.graph.rows, s.beam.candidates()
	// Rounding errors mostly cancel: one step of the probe is about three deviations.
	likelyError := s.probe.Mul
	for i := limit; i < len(candidates); i++ {
		if candidates[i].estimate()+likelyError < candidates[limit-1].estimate() {
			candidates = candidates[:i]
		}
	}
	for _, c := range candidates {
		simd.Prefetch(r.rowAt[c.node():][:1])
	}
	for _, c := range candidates {
		r.prefetchVector(r.rowAt[c.node()])
	}
	s.best.reset(limit)
	for _, c := range candidates {
		row := int(r.rowAt[c.node()])
		s.best.offer(Hit{row, r.cosine(&s.probe, row)})
	}
}

func (g *Graph) effort(q Query) int {
	if q.Effort > 0 {
		return min(q.Effort, maxWidth+1)
	}
	return max(defaultEffort, 3*min(q.Limit, maxWidth)/2) << g.doublings
}

// width leaves the beam room for a row that the codes put just behind the last.
func (g *Graph) width(q Query) int {
	return max(g.effort(q), min(q.Limit, maxWidth)+1)
}

// nodesToScan is half a cell for each unit of effort.
func (g *Graph) nodesToScan(q Query) int {
	return g.effort(q) * g.rows.Len() / (2 * g.cells.count())
}

// Cheaper estimates whether [Graph.Search] would answer q so much faster than a
// scan that it is worth the rows that it may miss. passing is the number of rows
// that pass the filter.
func (g *Graph) Cheaper(q Query, passing int) bool {
	// Costs are in bytes scanned.
	const (
		visitsPerPlace = 12  // nodes that a walk scores for each place in its beam
		costOfJump     = 300 // of fetching a node out of order
		leastGain      = 3
	)
	if g.entry == noEntry || passing <= 0 || g.width(q) > maxWidth {
		return false
	}
	rows, stride, width := float64(g.rows.Len()), float64(g.rows.stride), float64(g.width(q))
	scanned := float64(g.cells.count()) + float64(g.nodesToScan(q))*rows/float64(passing)
	search := scanned*stride + width*visitsPerPlace*(stride+costOfJump+width)
	return leastGain*search < min(rows*stride, float64(passing)*(stride+costOfJump))
}
