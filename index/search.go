package index

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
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
	top        topK
	cellScores []float32
	hits       []Hit

	// For a subset.
	cellsTaken int // of those in nearest
	offered    int // how many nodes those cells gave
	batch      []uint32
	arrivals   []arrival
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
	if err := s.query.set(q.Vector, g.rows.dims); err != nil {
		return Result{}, err
	}
	s.cellScores = g.cells.score(s.cellScores, &s.query)
	hits := s.run(g, dst, q, s.cellScores)
	return Result{Hits: hits, Visited: s.visited}, nil
}

func (g *Graph) canWalk(q Query) bool {
	return g.entry != noEntry && q.Limit > 0 && g.width(q) <= maxWidth
}

// run appends the hits for s.query to dst. It overwrites cellScores.
func (s *search) run(g *Graph, dst []Hit, q Query, cellScores []float32) []Hit {
	s.graph, s.filter, s.visited = g, q.Filter, g.cells.count()
	s.start(g.width(q))
	if q.hasSubset() {
		s.subset, s.filter.Only = q.FilterCache.subset(g, q.Filter.Only), nil
		s.scanSubset(cellScores, g.nodesToScan(q))
	} else {
		s.scanNearestCells(cellScores, g.nodesToScan(q))
	}
	// Descending the upper layers can reach neighbours whose centroid is far from the
	// query, but at low effort scanning one more cell gains more. So it does for a subset.
	if g.effort(q) >= defaultEffort && s.subset == nil {
		s.discover([]uint32{s.descend(0)})
	}
	s.walk(0)
	s.rescore(q.Limit)
	return s.top.appendSorted(dst)
}

// release lets go of the graph, which the pool would otherwise keep in memory.
func (s *search) release() {
	s.graph, s.filter, s.subset = nil, Filter{}, nil
	searches.Put(s)
}

// rescore takes the true cosines of the candidates that may be among the nearest.
func (s *search) rescore(limit int) {
	r, candidates := s.graph.rows, s.beam.candidates()
	// Rounding errors mostly cancel: the query's quantisation step is about three standard deviations.
	likelyError := s.query.Mul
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
	s.top.reset(limit)
	for _, c := range candidates {
		row := int(r.rowAt[c.node()])
		s.top.offer(Hit{row, r.cosine(&s.query, row)})
	}
}

func (g *Graph) effort(q Query) int {
	if q.Effort > 0 {
		return min(q.Effort, maxWidth+1)
	}
	return max(defaultEffort, 3*min(q.Limit, maxWidth)/2) << g.doublings
}

// width is the beam width. It exceeds the limit, in case quantisation ranks a true hit just too low.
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
		visitsPerSlot    = 12  // nodes that a walk scores for each slot in its beam
		randomAccessCost = 300 // of fetching a node out of order
		minSpeedup       = 3
	)
	if g.entry == noEntry || passing <= 0 || g.width(q) > maxWidth {
		return false
	}
	rows, stride, width := float64(g.rows.Len()), float64(g.rows.stride), float64(g.width(q))
	share, nodes := float64(passing)/rows, float64(g.nodesToScan(q))
	scan, walk := nodes/share*stride, width*visitsPerSlot*(stride+randomAccessCost+width)
	if q.hasSubset() {
		scan, walk = subsetShare*nodes*(stride+randomAccessCost), share*walk
	}
	search := float64(g.cells.count())*stride + scan + walk
	return minSpeedup*search < min(rows*stride, float64(passing)*(stride+randomAccessCost))
}

// SearchBatch is [Graph.Search] for q with each of the vectors in place of its own. It
// reads the cells' centroids once for several of them, which is a little faster.
func (g *Graph) SearchBatch(ctx context.Context, vectors [][]float32, q Query, deliver Deliver) error {
	defer runtime.KeepAlive(g)
	if !g.canWalk(q) {
		return g.rows.ScanBatch(ctx, vectors, q, deliver)
	}
	return tryParallel(ctx, q.threads(), len(vectors), simd.TileRows, func(_ context.Context, from, to int) error {
		s := searches.Get().(*search)
		defer s.release()
		if err := prepareQueries(s.tile.queries[:to-from], vectors, from, g.rows.dims); err != nil {
			return err
		}
		for i, cellScores := range s.eachTileQuery(to-from, &g.cells) {
			s.hits = s.run(g, s.hits[:0], q, cellScores)
			if err := deliver(from+i, s.hits); err != nil {
				return err
			}
		}
		return nil
	})
}

// After this many doublings the default effort is past maxWidth, so a search scans.
const maxDoublings = 8

// calibrate doubles the default effort until trial searches find enough of the
// nearest rows. Small embeddings seldom need it. Without it, recall would be low on
// rows that lack structure, or that differ by less than the quantisation error.
func (g *Graph) calibrate(ctx context.Context, rng *rand.Rand) error {
	// A limit near the effort is the hardest case, as the beam has the least spare room.
	const limit, wantedPercent = 20, 96
	trials := g.trialQueries(rng)
	groundTruth := make([][]Hit, len(trials))
	err := g.rows.ScanBatch(ctx, trials, Query{Limit: limit}, func(i int, hits []Hit) error {
		groundTruth[i] = slices.Clone(hits)
		return nil
	})
	if err != nil {
		return err
	}
	for ; g.doublings < maxDoublings; g.doublings++ {
		found, wanted, visited := 0, 0, 0
		for i, truth := range groundTruth {
			result, err := g.Search(ctx, nil, Query{Vector: trials[i], Limit: limit})
			if err != nil {
				return err
			}
			for _, hit := range result.Hits {
				found += oneIf(hit.Similarity >= truth[len(truth)-1].Similarity)
			}
			wanted, visited = wanted+len(truth), visited+result.Visited
		}
		if 100*found >= wantedPercent*wanted {
			break
		}
		if 2*visited > len(trials)*g.rows.Len() {
			g.doublings = maxDoublings // Twice the effort would cost more than a scan.
			break
		}
	}
	return nil
}

// trialQueries returns queries that lie midway between two rows. Those are harder than
// the rows themselves, which the graph was built to find.
func (g *Graph) trialQueries(rng *rand.Rand) (trials [][]float32) {
	const count = 128
	r := g.rows
	linked := int(g.cells.starts[g.cells.count()])
	for range min(count, linked) {
		trial := make([]float32, r.dims)
		for range 2 {
			v := r.vector(int(r.rowAt[rng.IntN(linked)]))
			length := norm(v)
			for i, x := range v {
				trial[i] += float32(float64(x) / length)
			}
		}
		if norm(trial) != 0 {
			trials = append(trials, trial)
		}
	}
	return trials
}
