package index

import (
	"math/bits"
	"slices"

	"github.com/cluedb/cluedb/index/internal/simd"
)

// A walker holds the memory for one walk at a time.
type walker struct {
	graph  *Graph
	probe  probe
	tile   tile
	filter Filter

	beam    beam
	seen    Bitset
	trail   []uint32    // the nodes that links led to, in order
	scored  int         // how many of them have been offered to the beam
	spans   []span      // the cells that were scanned
	barred  []candidate // near enough for the beam when offered, but failing the filter
	visited int

	estimates       []float32
	cellRanking     beam
	nearest, places []uint32
	newcomers       []candidate
}

// start forgets the last walk. That marked few nodes, so it unmarks just those.
func (w *walker) start(width int) {
	for _, node := range w.trail {
		w.seen[node/64] = 0
	}
	for _, s := range w.spans {
		clear(w.seen[s.from/64 : ceilDiv(s.to, 64)])
	}
	if words := ceilDiv(w.graph.rows.Len(), 64); words > len(w.seen) {
		w.seen = make(Bitset, words)
	}
	w.trail, w.scored, w.spans, w.barred = w.trail[:0], 0, w.spans[:0], w.barred[:0]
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

// admit offers the beam those of the newcomers that pass the filter.
func (w *walker) admit(newcomers []candidate) {
	if !w.filter.passesAll() {
		passing := newcomers[:0]
		for _, c := range newcomers {
			if w.filter.Passes(int(w.graph.rows.rowAt[c.node()])) {
				passing = append(passing, c)
			} else {
				w.barred = append(w.barred, c)
			}
		}
		newcomers = passing
	}
	w.beam.insert(newcomers)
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
		due, popped := len(w.trail), 0
		for ; popped < nodesPerStep; popped++ {
			node, ok := w.beam.pop()
			if !ok {
				break
			}
			w.find(g.slots(node, layer))
		}
		if popped == 0 && w.scored == due {
			return
		}
		w.offerNodes(w.trail[w.scored:due])
		w.scored = due
	}
}

// find adds to the trail those of at most 64 nodes that it has not seen.
func (w *walker) find(nodes []uint32) {
	n, seen, unseen := len(w.trail), w.seen, uint64(0)
	for _, node := range slices.Backward(nodes) {
		unseen += unseen + uint64(oneIf(seen[node/64]&(1<<(node%64)) == 0))
	}
	for ; unseen != 0; unseen &= unseen - 1 {
		node := nodes[bits.TrailingZeros64(unseen)]
		seen.Add(int(node))
		w.trail = append(w.trail, node)
	}
	r := w.graph.rows
	simd.PrefetchRows(r.codes, r.scales, w.trail[n:], r.stride)
}

func (w *walker) offerNodes(nodes []uint32) {
	w.estimates = padded(w.estimate(nodes))
	w.places = simd.Above(resize(w.places, len(w.estimates)), w.estimates, w.beam.floor())
	w.newcomers = resize(w.newcomers, len(w.places))
	for i, place := range w.places {
		w.newcomers[i] = newCandidate(nodes[place], w.estimates[place])
		simd.Prefetch(w.graph.slots(nodes[place], 0))
	}
	w.admit(w.newcomers)
}

func (w *walker) estimate(nodes []uint32) []float32 {
	r := w.graph.rows
	w.visited += len(nodes)
	w.estimates = resize(w.estimates, len(nodes))
	simd.Gather(w.estimates, w.probe.Codes, r.codes, r.scales, nodes, w.probe.Mul, 0)
	return w.estimates
}
