package index

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cluedb/cluedb/index/internal/simd"
)

const (
	// Scoring the centres and scanning the nearest cells then cost about the same.
	cellsPerRoot = 2.5
	fewestInCell = 16
	// More of either gained nothing.
	samplePerCell, trainingRounds = 48, 5
)

// partition groups rows into cells by spherical k-means, trained on a sample. It
// returns the rows with their codes in order of cell.
func partition(ctx context.Context, r *Rows, rng *rand.Rand) (*Rows, cells, error) {
	nodes := r.appendNodes(nil, Filter{}, 0, r.Len())
	count := min(ceilDiv(int(cellsPerRoot*math.Sqrt(float64(len(nodes))))+1, simd.Peaks)*simd.Peaks, ceilDiv(len(nodes), fewestInCell))
	sample := make([]uint32, min(len(nodes), samplePerCell*count))
	for i, j := range rng.Perm(len(nodes))[:len(sample)] {
		sample[i] = nodes[j]
	}
	k := kmeans{rows: r, cells: cells{starts: make([]uint32, count+1), centres: make([]float32, count*r.dims)}}
	for cell, node := range sample[:count] {
		k.addTo(k.centre(cell), node, 1)
	}
	for round := range trainingRounds + 1 {
		members := sample
		if round == trainingRounds {
			members = nodes
		}
		if err := k.regroup(ctx, members); err != nil {
			return nil, cells{}, err
		}
	}
	k.evenOut()
	k.pack(r.dims)

	rowAt := k.members
	for i, node := range rowAt {
		rowAt[i] = r.rowAt[node]
	}
	for row, node := range r.nodeOf {
		if r.scales[node] == 0 {
			rowAt = append(rowAt, uint32(row))
		}
	}
	arranged, err := r.arranged(rowAt)
	return arranged, k.cells, err
}

type kmeans struct {
	rows *Rows
	cells
	members []uint32 // nodes, in order of cell
}

func (k *kmeans) centre(cell int) []float32 { return k.centres[cell*k.rows.dims:][:k.rows.dims] }

// The conversion keeps the compiler from fusing, so that all machines agree.
func (k *kmeans) addTo(centre []float32, node uint32, weight float32) {
	weight *= k.rows.scales[node]
	for i, code := range k.rows.code(node)[:len(centre)] {
		centre[i] += float32(float32(code) * weight)
	}
}

// regroup puts each node in the nearest cell, and moves the centres to their means.
func (k *kmeans) regroup(ctx context.Context, nodes []uint32) error {
	homes, err := k.nearestCells(ctx, nodes)
	if err != nil {
		return err
	}
	clear(k.starts)
	for _, cell := range homes {
		k.starts[cell]++
	}
	for cell := range k.count() {
		k.starts[cell+1] += k.starts[cell]
	}
	k.members = resize(k.members, len(nodes))
	for i, node := range slices.Backward(nodes) {
		k.starts[homes[i]]--
		k.members[k.starts[homes[i]]] = node
	}
	return inParallel(ctx, allThreads(), k.count(), 8, func(_, from, to int) {
		for cell := from; cell < to; cell++ {
			members := k.members[k.starts[cell]:k.starts[cell+1]]
			if len(members) > 0 {
				clear(k.centre(cell))
			}
			for _, node := range members {
				k.addTo(k.centre(cell), node, 1/float32(len(members)))
			}
		}
	})
}

func (k *kmeans) nearestCells(ctx context.Context, nodes []uint32) ([]uint32, error) {
	k.pack(k.rows.dims)
	r, homes, scratches := k.rows, make([]uint32, len(nodes)), make([]simd.Scratch, allThreads())
	return homes, inParallel(ctx, len(scratches), len(nodes), 2*simd.TileRows, func(worker, from, to int) {
		scores, stride := k.panel.Cross(&scratches[worker], r.codes, r.scales, nodes[from:to], r.stride), k.panel.Stride()
		for i := range to - from {
			homes[from+i] = uint32(highest(scores[i*stride:][:stride]))
		}
	})
}

// evenOut drops the empty cells and cuts up the huge ones. Many equal rows make
// one, and scanning it for each of them would take quadratic time.
func (k *kmeans) evenOut() {
	const mostOverMean = 16
	even := cells{starts: []uint32{0}}
	for cell := range k.count() {
		for from, end := k.starts[cell], k.starts[cell+1]; from < end; {
			from = min(from+uint32(mostOverMean*ceilDiv(len(k.members), k.count())), end)
			even.starts, even.centres = append(even.starts, from), append(even.centres, k.centre(cell)...)
		}
	}
	k.cells = even
}
