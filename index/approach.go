package index

import (
	"slices"

	"github.com/cluedb/cluedb/index/internal/simd"
)

// approach fills the beam from the nearest cells, before a walk. It scans them until
// the beam is full and they have held this many nodes, or more under a filter.
func (w *walker) approach(cellScores []float32, nodes int) {
	cells := &w.graph.cells
	for scanned, wanted := 0, nodes; scanned < wanted || !w.beam.full(); wanted = w.widen(nodes) {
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

// widen scales a number of nodes to scan. The beam reaches as far from the probe as a
// wider one that also held the nodes which the filter barred, so it needs as many cells.
func (w *walker) widen(nodes int) int {
	if last := w.beam.last(); w.beam.full() {
		w.barred = slices.DeleteFunc(w.barred, func(c candidate) bool { return c < last })
	}
	width := len(w.beam.list)
	return min(nodes*(width+len(w.barred))/width, w.graph.rows.Len())
}

// takeNearestCells appends the cells of the highest scores to dst, in order, and strikes
// them out. It takes as many as hold this many nodes, and at least one.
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
			dst, scores[c.node()] = append(dst, c.node()), struckOut
			nodes -= cells.span(c.node()).len()
			if nodes <= 0 {
				return dst
			}
		}
	}
}

// candidatesAbove returns the scores above floor, numbered from first.
func (w *walker) candidatesAbove(floor float32, scores []float32, first int) []candidate {
	w.places = simd.Above(resize(w.places, len(scores)), scores, floor)
	w.newcomers = resize(w.newcomers, len(w.places))
	for i, place := range w.places {
		w.newcomers[i] = newCandidate(uint32(first)+place, scores[place])
	}
	return w.newcomers
}

// offerSpan offers the beam the nodes of s. It reads ahead into next.
func (w *walker) offerSpan(s, next span) {
	r := w.graph.rows
	w.spans, w.visited = append(w.spans, s), w.visited+s.len()
	w.seen.addRange(s.from, s.to)
	w.estimates = resize(w.estimates, s.len())
	if next != s {
		simd.Prefetch(r.scales[next.from:next.to])
	}
	simd.Scan(w.estimates, &w.probe.Query, r.codes[s.from*r.stride:], r.scales[s.from:], (next.from-s.to)*r.stride)
	w.estimates = padded(w.estimates)
	floor := w.beam.floor()
	// Rows that fail a filter could make a cutoff too high.
	if !w.beam.full() && w.filter.passesAll() {
		floor = max(floor, w.beam.cutoff(w.estimates))
	}
	w.admit(w.candidatesAbove(floor, w.estimates, s.from))
}
