package index

import (
	"slices"

	"github.com/cluedb/cluedb/index/internal/simd"
)

const (
	// efConstruction is the beam width while building. It can be low, as scanning the
	// cells starts a walk close to its goal.
	efConstruction = 32
	// buildScan is how many nodes of the nearest cells a new node looks at.
	buildScan = 1200
	// buildFollow is how many of the nearest of those it then follows the links of.
	// Walking further found little more.
	buildFollow = 12
	// A candidate is pruned only if a chosen neighbour is nearer to it than the node is, by
	// this factor (Vamana's α). That keeps more short links, which a search from the cells needs.
	pruneAlpha = 1.1
)

// A linker chooses links for one node at a time.
type linker struct {
	walker

	candidates []candidate
	nodes      []uint32
	chosen     []uint32
	pairScores []float32
}

func (l *linker) setQuery(p *preparedQuery, node uint32) {
	r := l.graph.rows
	_ = p.set(r.vector(int(r.rowAt[node])), r.dims) // The row is valid, and not zero.
}

// connectUpperLayers gives a node its links in each of its upper layers that the graph
// already has.
func (l *linker) connectUpperLayers(node uint32) {
	g := l.graph
	l.setQuery(&l.query, node)
	top := min(g.topLayer(node), g.topLayer(g.entry))
	start := l.descend(top)
	for layer := top; layer > 0; layer-- {
		l.start(efConstruction)
		l.discover([]uint32{start})
		l.walk(layer)
		start = l.beam.list[0].node()
		g.setLinks(node, layer, l.selectNeighbours(nil, l.beam.candidates(), Degree))
	}
}

// chooseForTile sets chosen[i] to the nodes that nodes[i] should be linked with in the base.
func (l *linker) chooseForTile(chosen [][]uint32, nodes []uint32) {
	for i, node := range nodes {
		l.setQuery(&l.tile.queries[i], node)
	}
	for i, cellScores := range l.eachTileQuery(len(nodes), &l.graph.cells) {
		chosen[i] = append(chosen[i][:0], l.chooseInBase(nodes[i], cellScores)...)
	}
}

func (l *linker) chooseInBase(node uint32, cellScores []float32) []uint32 {
	g := l.graph
	l.start(efConstruction)
	l.scanNearestCells(cellScores, buildScan)
	l.discover(g.links(node, 0))
	nearest := l.beam.candidates()
	for _, c := range nearest[:min(buildFollow, len(nearest))] {
		l.discover(g.slots(c.node(), 0))
	}
	l.offerNodes(l.discovered)
	others := slices.DeleteFunc(l.beam.candidates(), func(c candidate) bool { return c.node() == node })
	links := l.selectNeighbours(nil, others, Degree)
	if g.topLayer(node) > 0 {
		// Links in the layer above lead to other clusters, which the nearest nodes may not.
		l.nodes = append(l.nodes[:0], g.links(node, 1)...)
		l.nodes = slices.DeleteFunc(l.nodes, func(far uint32) bool { return slices.Contains(links, far) })
		links = l.selectNeighbours(links, l.sortNearestFirst(node, l.nodes), Degree)
	}
	return links
}

// addLink links node to other, and prunes its list if that overflows. Pruning leaves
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
	g.setLinks(node, layer, l.selectNeighbours(nil, l.sortNearestFirst(node, l.chosen), cap(links)*3/4))
}

// sortNearestFirst returns others as candidates, nearest to node first.
func (l *linker) sortNearestFirst(node uint32, others []uint32) []candidate {
	r := l.graph.rows
	simd.PrefetchRows(r.codes, r.scales, others, r.stride)
	l.candidates = l.candidates[:0]
	for i, estimate := range l.similarities(node, others) {
		l.candidates = append(l.candidates, newCandidate(others[i], estimate))
	}
	slices.Sort(l.candidates)
	slices.Reverse(l.candidates)
	return l.candidates
}

// selectNeighbours is HNSW's neighbour selection heuristic. It extends kept to at most limit
// links, nearest first. It skips each candidate that is much nearer to a chosen neighbour
// than to the node, so that the links point in different directions.
func (l *linker) selectNeighbours(kept []uint32, candidates []candidate, limit int) []uint32 {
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
		for i, toLink := range l.similarities(l.chosen[applied], nodes) {
			nodes[n], candidates[n] = nodes[i], candidates[i]
			n += oneIf((1-toLink)*pruneAlpha > 1-candidates[i].estimate())
		}
		nodes, candidates = nodes[:n], candidates[:n]
	}
	return l.chosen
}

func (l *linker) similarities(node uint32, others []uint32) []float32 {
	r := l.graph.rows
	l.pairScores = resize(l.pairScores, len(others))
	simd.Gather(l.pairScores, r.code(node), r.codes, r.scales, others, r.scales[node], 0)
	return l.pairScores
}
