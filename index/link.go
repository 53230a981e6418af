package index

import (
	"slices"

	"github.com/cluedb/cluedb/index/internal/simd"
)

const (
	// buildWidth is the paper's efConstruction. It can be low, as the cells start a
	// walk where it would end.
	buildWidth = 32
	// buildScan is how many nodes of the nearest cells a new node looks at.
	buildScan = 1200
	// buildFollow is how many of the nearest of those it then follows the links of.
	// Walking further found little more.
	buildFollow = 12
	// A link hides a candidate only if it is nearer to it by this factor (as in
	// Vamana). That keeps more of the short links, which are what the cells need.
	leniency = 1.1
)

// A linker chooses links for one node at a time.
type linker struct {
	walker

	candidates []candidate
	nodes      []uint32
	chosen     []uint32
	between    []float32
}

func (l *linker) setProbe(p *probe, node uint32) {
	r := l.graph.rows
	_ = p.set(r.vector(int(r.rowAt[node])), r.dims) // The row is valid, and not zero.
}

// connectAbove gives a node its links in each of its upper layers that the graph
// already has.
func (l *linker) connectAbove(node uint32) {
	g := l.graph
	l.setProbe(&l.probe, node)
	top := min(g.topLayer(node), g.topLayer(g.entry))
	start := l.descend(top)
	for layer := top; layer > 0; layer-- {
		l.start(buildWidth)
		l.find([]uint32{start})
		l.walk(layer)
		start = l.beam.list[0].node()
		g.setLinks(node, layer, l.choose(nil, l.beam.candidates(), Degree))
	}
}

// chooseForTile sets chosen[i] to the nodes that nodes[i] should be linked with in the base.
func (l *linker) chooseForTile(chosen [][]uint32, nodes []uint32) {
	for i, node := range nodes {
		l.setProbe(&l.tile.probes[i], node)
	}
	for i, cellScores := range l.aimAtEach(len(nodes), &l.graph.cells) {
		chosen[i] = append(chosen[i][:0], l.chooseInBase(nodes[i], cellScores)...)
	}
}

func (l *linker) chooseInBase(node uint32, cellScores []float32) []uint32 {
	g := l.graph
	l.start(buildWidth)
	l.approach(cellScores, buildScan)
	l.find(g.links(node, 0))
	nearest := l.beam.candidates()
	for _, c := range nearest[:min(buildFollow, len(nearest))] {
		l.find(g.slots(c.node(), 0))
	}
	l.offerNodes(l.trail)
	others := slices.DeleteFunc(l.beam.candidates(), func(c candidate) bool { return c.node() == node })
	links := l.choose(nil, others, Degree)
	if g.topLayer(node) > 0 {
		// The layer above knows the way to other clusters, which the nearest nodes may not.
		l.nodes = slices.DeleteFunc(append(l.nodes[:0], g.links(node, 1)...), func(far uint32) bool { return slices.Contains(links, far) })
		links = l.choose(links, l.rank(node, l.nodes), Degree)
	}
	return links
}

// addLink links node to other, and thins its list if that overflows. Thinning leaves
// room, so that it is seldom needed again.
func (l *linker) addLink(node uint32, layer int, other uint32) {
	g := l.graph
	links := g.links(node, layer)
	if slices.Contains(links, other) {
		return
	}
	if len(links) < cap(links) {
		g.slots(node, layer)[len(links)] = other
		return
	}
	l.chosen = append(append(l.chosen[:0], links...), other)
	g.setLinks(node, layer, l.choose(nil, l.rank(node, l.chosen), cap(links)*3/4))
}

// rank returns others as candidates, nearest to node first.
func (l *linker) rank(node uint32, others []uint32) []candidate {
	r := l.graph.rows
	simd.PrefetchRows(r.codes, r.scales, others, r.stride)
	l.candidates = l.candidates[:0]
	for i, estimate := range l.compare(node, others) {
		l.candidates = append(l.candidates, newCandidate(others[i], estimate))
	}
	slices.Sort(l.candidates)
	slices.Reverse(l.candidates)
	return l.candidates
}

// choose is the paper's heuristic. It extends kept to at most limit links,
// nearest first, passing over each candidate that is well nearer to a link than to
// the node, so that the links point in different directions.
func (l *linker) choose(kept []uint32, candidates []candidate, limit int) []uint32 {
	l.chosen, l.nodes = append(l.chosen[:0], kept...), l.nodes[:0]
	for _, c := range candidates {
		l.nodes = append(l.nodes, c.node())
	}
	nodes := l.nodes
	for applied := 0; len(nodes) > 0 && len(l.chosen) < limit; applied++ {
		if applied == len(l.chosen) {
			l.chosen = append(l.chosen, nodes[0])
			nodes, candidates = nodes[1:], candidates[1:]
		}
		n := 0
		for i, toLink := range l.compare(l.chosen[applied], nodes) {
			nodes[n], candidates[n] = nodes[i], candidates[i]
			n += oneIf((1-toLink)*leniency > 1-candidates[i].estimate())
		}
		nodes, candidates = nodes[:n], candidates[:n]
	}
	return l.chosen
}

func (l *linker) compare(node uint32, others []uint32) []float32 {
	r := l.graph.rows
	l.between = resize(l.between, len(others))
	simd.Gather(l.between, r.code(node), r.codes, r.scales, others, r.scales[node], 0)
	return l.between
}
