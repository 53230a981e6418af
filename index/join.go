package index

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/cluedb/cluedb/index/internal/simd"
)

// Nodes join in batches. Each searches the graph as it stood before its batch, so
// the threads share nothing and the result does not depend on them.

// linkAbove links the upper layers. A batch is a small part of them, because its
// nodes cannot find each other.
func (b *build) linkAbove(ctx context.Context, newcomers []uint32, rng *rand.Rand) error {
	const batchDivisor = 64
	g := b.graph
	if g.entry == noEntry && len(newcomers) > 0 {
		b.count(newcomers[0])
		newcomers = newcomers[1:]
	}
	nodes := slices.DeleteFunc(slices.Clone(newcomers), func(node uint32) bool { return g.topLayer(node) == 0 })
	rng.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	for len(nodes) > 0 {
		batch := nodes[:min(max(1, b.above/batchDivisor), len(nodes))]
		nodes = nodes[len(batch):]
		err := inParallel(ctx, len(b.linkers), len(batch), 4, func(worker, from, to int) {
			for _, node := range batch[from:to] {
				b.linkers[worker].connectAbove(node)
			}
		})
		for layer := 1; layer < g.Layers() && err == nil; layer++ {
			err = b.linkBothWays(ctx, batch, layer, false, func(i int) []uint32 {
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
			b.count(node)
		}
	}
	return nil
}

// linkBase links the base. There the cells let a batch's nodes find each other, and
// going through them in order keeps what they visit in the cache.
func (b *build) linkBase(ctx context.Context, newcomers []uint32, progress func(done, total int)) error {
	const batchSize = 2048
	chosen, done := make([][]uint32, min(batchSize, len(newcomers))), 0
	for batch := range slices.Chunk(newcomers, batchSize) {
		err := inParallel(ctx, len(b.linkers), len(batch), 32, func(worker, from, to int) {
			for i := from; i < to; i += simd.TileRows {
				b.linkers[worker].chooseForTile(chosen[i:], batch[i:min(i+simd.TileRows, to)])
			}
		})
		if err == nil {
			err = b.linkBothWays(ctx, batch, 0, true, func(i int) []uint32 { return chosen[i] })
		}
		if err != nil {
			return err
		}
		done += len(batch)
		if progress != nil {
			progress(done, len(newcomers))
		}
	}
	return nil
}

// linkBothWays links each node's chosen ones back to it and, if forwards is set, it
// to them. Each thread owns the lists of a share of the nodes.
func (b *build) linkBothWays(ctx context.Context, batch []uint32, layer int, forwards bool, chosen func(i int) []uint32) error {
	shares := uint32(min(len(b.linkers), 1+len(batch)/16))
	return inParallel(ctx, int(shares), int(shares), 1, func(worker, share, _ int) {
		for i, node := range batch {
			for _, other := range chosen(min(i+1, len(batch)-1)) {
				simd.Prefetch(b.graph.slots(other, layer))
			}
			for _, other := range chosen(i) {
				if forwards && node%shares == uint32(share) {
					b.linkers[worker].addLink(node, layer, other)
				}
				if other%shares == uint32(share) {
					b.linkers[worker].addLink(other, layer, node)
				}
			}
		}
	})
}
