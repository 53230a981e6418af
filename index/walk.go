package index

import (
	"math/bits"
	"slices"

	"github.com/cluedb/cluedb/index/internal/simd"
)

// A walker holds the memory for one walk at a time.
type walker struct {
	graph  *Graph
	query  preparedQuery
	tile   tile
	filter Filter
	subset *subset // unless nil, the only nodes that links lead to

	beam       beam
	seen       Bitset
	discovered []uint32    // the nodes that links led to, in order
	scored     int         // how many of them have been offered to the beam
	spans      []span      // the cells that were scanned
	rejected   []candidate // near enough for the beam when offered, but failing the filter
	visited    int

	estimates        []float32
	cellRanking      beam
	nearest, indexes []uint32
	incoming         []candidate
}

// start resets the walker. The last walk saw few nodes, so it clears just those from seen.
func (w *walker) start(width int) {
	for _, node := range w.discovered {
		w.seen[node/64] = 0
	}
	for _, s := range w.spans {
		clear(w.seen[s.from/64 : ceilDiv(s.to, 64)])
	}
	if words := ceilDiv(w.graph.rows.Len(), 64); words > len(w.seen) {
		w.seen = make(Bitset, words)
	}
	w.discovered, w.scored, w.spans, w.rejected = w.discovered[:0], 0, w.spans[:0], w.rejected[:0]
	w.beam.reset(width)
}

// descend walks greedily down from the entry, and returns where to start in layer.
func (w *walker) descend(layer int) uint32 {
	g := w.graph
	nearest := newCandidate(g.entry, w.estimate([]uint32{g.entry})[0])
	for above := g.topLayer(g.entry); above > layer; above-- {
		for from := candidate(0); from != nearest; {
			from = nearest
			links := g.links(from.node(), above)
			simd.PrefetchRows(g.rows.codes, g.rows.scales, links, g.rows.stride)
			for i, estimate := range w.estimate(links) {
				nearest = max(nearest, newCandidate(links[i], estimate))
			}
		}
	}
	return nearest.node()
}

// oneIf compiles without a branch, for conditions that cannot be predicted.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// insertPassing offers the beam the candidates that pass the filter.
func (w *walker) insertPassing(incoming []candidate) {
	if !w.filter.passesAll() {
		passing := incoming[:0]
		for _, c := range incoming {
			if w.filter.Passes(int(w.graph.rows.rowAt[c.node()])) {
				passing = append(passing, c)
			} else {
				w.rejected = append(w.rejected, c)
			}
		}
		incoming = passing
	}
	w.beam.insert(incoming)
}

// walk follows the links of the beam's nodes in a layer until none is left. Nodes
// are scored a step after they are found, so that fetching them overlaps other work.
func (w *walker) walk(layer int) {
	const nodesPerStep = 8
	g := w.graph
	if layer == 0 {
		for _, c := range w.beam.candidates() {
			simd.Prefetch(g.slots(c.node(), 0))
		}
	}
	for {
		due, popped := len(w.discovered), 0
		for ; popped < nodesPerStep; popped++ {
			node, ok := w.beam.pop()
			if !ok {
				break
			}
			w.discover(g.slots(node, layer))
		}
		if popped == 0 && w.scored == due {
			return
		}
		w.offerNodes(w.discovered[w.scored:due])
		w.scored = due
	}
}

// discover appends the unseen nodes to w.discovered, and prefetches their codes. It takes at most 64 nodes.
func (w *walker) discover(nodes []uint32) {
	n, seen, unseen := len(w.discovered), w.seen, uint64(0)
	for _, node := range slices.Backward(nodes) {
		unseen += unseen + uint64(oneIf(seen[node/64]&(1<<(node%64)) == 0))
	}
	if w.subset != nil {
		unseen &= w.subset.among(nodes)
	}
	for ; unseen != 0; unseen &= unseen - 1 {
		node := nodes[bits.TrailingZeros64(unseen)]
		seen.Add(int(node))
		w.discovered = append(w.discovered, node)
	}
	r := w.graph.rows
	simd.PrefetchRows(r.codes, r.scales, w.discovered[n:], r.stride)
}

func (w *walker) offerNodes(nodes []uint32) {
	w.estimates = padded(w.estimate(nodes))
	w.indexes = simd.Above(resize(w.indexes, len(w.estimates)), w.estimates, w.beam.threshold())
	w.incoming = resize(w.incoming, len(w.indexes))
	for i, at := range w.indexes {
		w.incoming[i] = newCandidate(nodes[at], w.estimates[at])
		simd.Prefetch(w.graph.slots(nodes[at], 0))
	}
	w.insertPassing(w.incoming)
}

func (w *walker) estimate(nodes []uint32) []float32 {
	r := w.graph.rows
	w.visited += len(nodes)
	w.estimates = resize(w.estimates, len(nodes))
	simd.Gather(w.estimates, w.query.Codes, r.codes, r.scales, nodes, w.query.Mul, 0)
	return w.estimates
}

// scanNearestCells fills the beam from the nearest cells, before a walk. It stops once the beam is
// full and the given number of nodes have been scanned. A filter raises that number.
func (w *walker) scanNearestCells(cellScores []float32, nodes int) {
	cells := &w.graph.cells
	for scanned, wanted := 0, nodes; scanned < wanted || !w.beam.full(); wanted = w.widenForFilter(nodes) {
		w.nearest = w.takeNearestCells(w.nearest[:0], cellScores, wanted-scanned)
		if len(w.nearest) == 0 {
			return
		}
		w.graph.rows.prefetchSpan(cells.span(w.nearest[0]))
		for i, cell := range w.nearest {
			w.offerSpan(cells.span(cell), cells.span(w.nearest[min(i+1, len(w.nearest)-1)]))
			scanned += cells.span(cell).len()
		}
	}
}

// widenForFilter scales up the number of nodes to scan. A filtered beam reaches as far from the query
// as a wider beam that also held the rejected nodes, so it needs as many cells as that would.
func (w *walker) widenForFilter(nodes int) int {
	if last := w.beam.last(); w.beam.full() {
		w.rejected = slices.DeleteFunc(w.rejected, func(c candidate) bool { return c < last })
	}
	width := len(w.beam.list)
	return min(nodes*(width+len(w.rejected))/width, w.graph.rows.Len())
}

// takeNearestCells appends the highest-scoring cells to dst, in order, and sets their scores
// to -Inf. It takes enough cells to hold the given number of nodes, and at least one.
func (w *walker) takeNearestCells(dst []uint32, scores []float32, nodes int) []uint32 {
	cells, ranking := &w.graph.cells, &w.cellRanking
	for {
		likely := 1 + max(nodes, 0)*cells.count()/w.graph.rows.Len()
		ranking.reset(min(likely+1, simd.Peaks/2))
		ranking.insert(w.candidatesAbove(ranking.cutoff(scores), scores, 0))
		if ranking.list[0] == 0 {
			return dst
		}
		for _, c := range ranking.candidates() {
			dst, scores[c.node()] = append(dst, c.node()), minusInf
			nodes -= cells.span(c.node()).len()
			if nodes <= 0 {
				return dst
			}
		}
	}
}

// candidatesAbove returns the scores above threshold, numbered from first.
func (w *walker) candidatesAbove(threshold float32, scores []float32, first int) []candidate {
	w.indexes = simd.Above(resize(w.indexes, len(scores)), scores, threshold)
	w.incoming = resize(w.incoming, len(w.indexes))
	for i, at := range w.indexes {
		w.incoming[i] = newCandidate(uint32(first)+at, scores[at])
	}
	return w.incoming
}

// offerSpan offers the beam the nodes of s. It prefetches from next.
func (w *walker) offerSpan(s, next span) {
	r := w.graph.rows
	w.spans, w.visited = append(w.spans, s), w.visited+s.len()
	w.seen.addRange(s.from, s.to)
	w.estimates = resize(w.estimates, s.len())
	if next != s {
		simd.Prefetch(r.scales[next.from:next.to])
	}
	simd.Scan(w.estimates, &w.query.Query, r.codes[s.from*r.stride:], r.scales[s.from:], (next.from-s.to)*r.stride)
	w.estimates = padded(w.estimates)
	w.insertPassing(w.candidatesAbove(w.thresholdFor(w.estimates), w.estimates, s.from))
}

// thresholdFor returns what one of these padded estimates must exceed to be worth offering to the beam.
func (w *walker) thresholdFor(estimates []float32) float32 {
	threshold := w.beam.threshold()
	// Rows that fail a filter could make a cutoff too high.
	if !w.beam.full() && w.filter.passesAll() {
		threshold = max(threshold, w.beam.cutoff(estimates))
	}
	return threshold
}
