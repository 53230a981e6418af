package index

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"

	"github.com/cluedb/cluedb/index/internal/simd"
)

// Build links rows into a graph, on all threads. Unless nil, progress is told
// how many rows are linked.
func Build(ctx context.Context, rows *Rows, progress func(done, total int)) (*Graph, error) {
	return (&Graph{entry: noEntry}).Update(ctx, rows, nil, progress)
}

// Update returns a graph for rows that keeps the links of g. For each row of g,
// moved holds its number in rows, or -1 if it is gone or has changed. Links to lost
// rows are repaired, and the rows that are new are linked in.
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
	newNodeOf := slices.Repeat([]int32{-1}, len(moved))
	for from, to := range moved {
		if to >= 0 {
			newNodeOf[g.rows.nodeOf[from]] = int32(rows.nodeOf[to])
		}
	}
	b, newNodes, err := newBuild(g, rows, newNodeOf, rng)
	if err != nil {
		return nil, err
	}
	defer runtime.KeepAlive(b.graph)
	b.graph.cells = cells
	if err := b.copyAndRepairLinks(ctx, g, newNodeOf); err != nil {
		return nil, err
	}
	if err := b.linkUpperLayers(ctx, newNodes, rng); err != nil {
		return nil, err
	}
	if err := b.linkBase(ctx, newNodes, progress); err != nil {
		return nil, err
	}
	if err := b.graph.calibrate(ctx, rng); err != nil {
		return nil, err
	}
	return b.graph, ctx.Err()
}

type build struct {
	graph      *Graph
	upperNodes int // how many nodes of the upper layers are linked
	linkers    []linker
}

// newBuild lays out a graph without links. Nodes from old keep their layers. The new
// nodes, which it returns, get a random top layer.
func newBuild(old *Graph, rows *Rows, moved []int32, rng *rand.Rand) (b *build, newNodes []uint32, err error) {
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
				topLayers[node] = randomTopLayer(rng)
				newNodes = append(newNodes, uint32(node))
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
	return b, newNodes, nil
}

func randomTopLayer(rng *rand.Rand) (top int8) {
	for top < maxLayers-1 && rng.IntN(Degree) == 0 {
		top++
	}
	return top
}

// register records that a node is in the graph, and makes it the entry point if it is the highest.
func (b *build) register(node uint32) {
	g := b.graph
	b.upperNodes += min(g.topLayer(node), 1)
	if g.entry == noEntry || g.topLayer(node) > g.topLayer(g.entry) {
		g.entry = node
	}
}

// Nodes are inserted in batches. Each searches the graph as it stood before its batch, so
// the threads share nothing and the result does not depend on them.

// linkUpperLayers links the upper layers. A batch is a small part of them, because its
// nodes cannot find each other.
func (b *build) linkUpperLayers(ctx context.Context, newNodes []uint32, rng *rand.Rand) error {
	const batchDivisor = 64
	g := b.graph
	if g.entry == noEntry && len(newNodes) > 0 {
		b.register(newNodes[0])
		newNodes = newNodes[1:]
	}
	nodes := slices.DeleteFunc(slices.Clone(newNodes), func(node uint32) bool { return g.topLayer(node) == 0 })
	rng.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	for len(nodes) > 0 {
		batch := nodes[:min(max(1, b.upperNodes/batchDivisor), len(nodes))]
		nodes = nodes[len(batch):]
		err := parallelFor(ctx, len(b.linkers), len(batch), 4, func(worker, from, to int) {
			for _, node := range batch[from:to] {
				b.linkers[worker].connectUpperLayers(node)
			}
		})
		for layer := 1; layer < g.Layers() && err == nil; layer++ {
			err = b.linkBothWays(ctx, batch, layer, func(i int) []uint32 {
				if g.topLayer(batch[i]) < layer {
					return nil
				}
				return g.links(batch[i], layer)
			})
		}
		if err != nil {
			return err
		}
		for _, node := range batch {
			b.register(node)
		}
	}
	return nil
}

// linkBase links the base. There the cells let a batch's nodes find each other, and
// going through them in order keeps what they visit in the cache.
func (b *build) linkBase(ctx context.Context, newNodes []uint32, progress func(done, total int)) error {
	const batchSize = 2048
	chosen, done := make([][]uint32, min(batchSize, len(newNodes))), 0
	for batch := range slices.Chunk(newNodes, batchSize) {
		err := parallelFor(ctx, len(b.linkers), len(batch), 32, func(worker, from, to int) {
			for i := from; i < to; i += simd.TileRows {
				b.linkers[worker].chooseForTile(chosen[i:], batch[i:min(i+simd.TileRows, to)])
			}
		})
		if err == nil {
			err = b.linkBothWays(ctx, batch, 0, func(i int) []uint32 { return chosen[i] })
		}
		if err != nil {
			return err
		}
		done += len(batch)
		if progress != nil {
			progress(done, len(newNodes))
		}
	}
	return nil
}

// linkBothWays links the neighbours chosen for each node back to it. In the base it also adds the
// forward links, which upper layers already have. Each thread owns the lists of one shard of the nodes.
func (b *build) linkBothWays(ctx context.Context, batch []uint32, layer int, chosen func(i int) []uint32) error {
	forwards := layer == 0
	shards := uint32(min(len(b.linkers), 1+len(batch)/16))
	return parallelFor(ctx, int(shards), int(shards), 1, func(worker, shard, _ int) {
		for i, node := range batch {
			for _, other := range chosen(min(i+1, len(batch)-1)) {
				simd.Prefetch(b.graph.slots(other, layer))
			}
			for _, other := range chosen(i) {
				if forwards && node%shards == uint32(shard) {
					b.linkers[worker].addLink(node, layer, other)
				}
				if other%shards == uint32(shard) {
					b.linkers[worker].addLink(other, layer, node)
				}
			}
		}
	})
}

func (g *Graph) checkMoves(moved []int32, rows *Rows) error {
	if len(moved) > 0 && len(moved) != g.rows.Len() {
		return malformed("it has %d rows, but %d are moved", g.rows.Len(), len(moved))
	}
	taken := NewBitset(rows.Len())
	for from, to := range moved {
		if to < 0 {
			continue
		}
		if int(to) >= rows.Len() || taken.Has(int(to)) {
			return malformed("row %d cannot move to %d", from, to)
		}
		taken.Add(int(to))
	}
	return nil
}

// tooFewSurvive reports whether so much of a graph is lost that a repair would
// leave it disconnected. Linking the survivors from scratch then costs little.
func tooFewSurvive(moved []int32) bool {
	survivors := 0
	for _, to := range moved {
		if to >= 0 {
			survivors++
		}
	}
	return 5*survivors < 2*len(moved)
}

// copyAndRepairLinks copies the links of the rows that survive from old. A node that lost
// neighbours replaces them from among the lost neighbours' own links.
func (b *build) copyAndRepairLinks(ctx context.Context, old *Graph, moved []int32) error {
	for _, to := range moved {
		if to >= 0 && b.graph.rows.scales[to] != 0 {
			b.register(uint32(to))
		}
	}
	return parallelFor(ctx, len(b.linkers), len(moved), 256, func(worker, from, to int) {
		var kept, secondHop []uint32
		for oldNode := uint32(from); oldNode < uint32(to); oldNode++ {
			if moved[oldNode] < 0 {
				continue
			}
			l, node := &b.linkers[worker], uint32(moved[oldNode])
			for layer := range old.topLayer(oldNode) + 1 {
				links := old.links(oldNode, layer)
				kept, secondHop = appendSurvivors(kept[:0], links, moved), secondHop[:0]
				for _, link := range links {
					if moved[link] < 0 {
						secondHop = appendSurvivors(secondHop, old.links(link, layer), moved)
					}
				}
				slices.Sort(secondHop)
				secondHop = slices.DeleteFunc(slices.Compact(secondHop), func(other uint32) bool {
					return other == node || slices.Contains(kept, other)
				})
				b.graph.setLinks(node, layer, l.selectNeighbours(kept, l.sortNearestFirst(node, secondHop), cap(links)))
			}
		}
	})
}

func appendSurvivors(dst, nodes []uint32, moved []int32) []uint32 {
	for _, node := range nodes {
		if to := moved[node]; to >= 0 {
			dst = append(dst, uint32(to))
		}
	}
	return dst
}
