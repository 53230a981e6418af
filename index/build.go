package index

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
)

// Build links rows into a graph, on all threads. Unless nil, progress is told
// how many rows are linked.
func Build(ctx context.Context, rows *Rows, progress func(done, total int)) (*Graph, error) {
	return (&Graph{entry: noEntry}).Update(ctx, rows, nil, progress)
}

// Update returns a graph for rows that keeps the links of g. For each row of g,
// moved holds its number in rows, or -1 if it is gone or has changed. Links to lost
// rows are mended, and the rows that are new are linked in.
func (g *Graph) Update(ctx context.Context, rows *Rows, moved []int32, progress func(done, total int)) (*Graph, error) {
	defer runtime.KeepAlive(g)
	if err := g.checkMoves(moved, rows); err != nil {
		return nil, err
	}
	if tooFewSurvive(moved) {
		moved = nil
	}
	if progress != nil {
		progress(0, rows.Len())
	}
	rng := rand.New(rand.NewPCG(uint64(rows.Len()), uint64(len(moved))))
	rows, cells, err := partition(ctx, rows, rng)
	if err != nil {
		return nil, err
	}
	successors := slices.Repeat([]int32{-1}, len(moved))
	for from, to := range moved {
		if to >= 0 {
			successors[g.rows.nodeOf[from]] = int32(rows.nodeOf[to])
		}
	}
	b, newcomers, err := newBuild(g, rows, successors, rng)
	if err != nil {
		return nil, err
	}
	defer runtime.KeepAlive(b.graph)
	b.graph.cells = cells
	if err := b.inherit(ctx, g, successors); err != nil {
		return nil, err
	}
	if err := b.linkAbove(ctx, newcomers, rng); err != nil {
		return nil, err
	}
	if err := b.linkBase(ctx, newcomers, progress); err != nil {
		return nil, err
	}
	if err := b.graph.calibrate(ctx, rng); err != nil {
		return nil, err
	}
	return b.graph, ctx.Err()
}

type build struct {
	graph   *Graph
	above   int // how many nodes of the upper layers are linked
	linkers []linker
}

// newBuild lays out a graph without links. Nodes from old keep their layers, and
// the others, which it returns, draw theirs.
func newBuild(old *Graph, rows *Rows, moved []int32, rng *rand.Rand) (b *build, newcomers []uint32, err error) {
	topLayers := slices.Repeat([]int8{-1}, rows.Len())
	for from, to := range moved {
		if to >= 0 {
			topLayers[to] = int8(old.topLayer(uint32(from)))
		}
	}
	upperLists := 0
	for node := range topLayers {
		if topLayers[node] < 0 {
			topLayers[node] = 0
			if rows.scales[node] != 0 {
				topLayers[node] = drawTopLayer(rng)
				newcomers = append(newcomers, uint32(node))
			}
		}
		upperLists += int(topLayers[node])
	}
	g, err := allocateGraph(rows, upperLists)
	if err != nil {
		return nil, nil, err
	}
	for node, top := range topLayers {
		g.upperStart[node+1] = g.upperStart[node] + uint32(top)
		for layer := range int(top) + 1 {
			g.setLinks(uint32(node), layer, nil)
		}
	}
	b = &build{graph: g, linkers: make([]linker, allThreads())}
	for i := range b.linkers {
		b.linkers[i].graph = g
	}
	return b, newcomers, nil
}

func drawTopLayer(rng *rand.Rand) (top int8) {
	for top < maxLayers-1 && rng.IntN(Degree) == 0 {
		top++
	}
	return top
}

// count notes that a node is part of the graph, perhaps as its entry.
func (b *build) count(node uint32) {
	g := b.graph
	b.above += min(g.topLayer(node), 1)
	if g.entry == noEntry || g.topLayer(node) > g.topLayer(g.entry) {
		g.entry = node
	}
}
