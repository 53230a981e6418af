package index

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cluedb/cluedb/index/internal/simd"
)

// cells are k-means clusters of a graph's nodes, like the lists of an IVF index. Each is a
// contiguous range, which is much cheaper to scan than to fetch node by node. So a search scans
// the nearest cells, and follows links only to what they miss. Zero vectors follow the last cell.
type cells struct {
	starts    []uint32  // one more than there are cells
	centroids []float32 // the mean of each cell's unit vectors
	panel     simd.Panel
}

// A span is a range of nodes.
type span struct{ from, to int }

func (s span) len() int { return s.to - s.from }

func (c *cells) count() int { return len(c.starts) - 1 }

// minusInf is the score of padding, and of cells that have been taken.
var minusInf = float32(math.Inf(-1))

// padded extends scores with -Inf to a length that the kernels accept.
func padded(scores []float32) []float32 {
	return append(scores, padding[:-len(scores)&(simd.Peaks-1)]...)
}

var padding = slices.Repeat([]float32{minusInf}, simd.Peaks)

// pack quantises the centroids into the panel, for scoring.
func (c *cells) pack(dims int) {
	n := len(c.centroids) / dims
	c.panel.Reset(roundUp(n, simd.Peaks), dims)
	var p preparedQuery
	for i := range n {
		// A centroid that is zero or damaged scores 0, which only lowers recall.
		if err := p.set(c.centroids[i*dims:][:dims], dims); err == nil {
			c.panel.Set(i, &p.Query)
		}
	}
	for i := n; i < c.panel.Padded(); i++ {
		c.panel.SetThreshold(i, -minusInf)
	}
}

func (c *cells) score(scores []float32, p *preparedQuery) []float32 {
	scores = resize(scores, c.panel.Padded())
	c.panel.Sweep(scores, p.Codes, p.Mul)
	return scores
}

func (c *cells) span(cell uint32) span { return span{int(c.starts[cell]), int(c.starts[cell+1])} }

// argmax returns the index of the highest score, or len(scores) if all are -Inf.
func argmax(scores []float32) int {
	return simd.FirstAbove(scores, math.Nextafter32(simd.Max(scores), minusInf))
}

const (
	// Scoring the centroids and scanning the nearest cells then cost about the same.
	cellsPerSqrtN = 2.5
	minCellSize   = 16
	// A larger sample or more rounds do not improve recall.
	samplePerCell, trainingRounds = 48, 5
)

// partition groups rows into cells by spherical k-means, trained on a sample. It
// returns the rows with their codes in order of cell.
func partition(ctx context.Context, r *Rows, rng *rand.Rand) (*Rows, cells, error) {
	nodes := r.appendNodes(nil, Filter{}, 0, r.Len())
	target := int(cellsPerSqrtN*math.Sqrt(float64(len(nodes)))) + 1
	count := min(roundUp(target, simd.Peaks), ceilDiv(len(nodes), minCellSize))
	sample := make([]uint32, min(len(nodes), samplePerCell*count))
	for i, j := range rng.Perm(len(nodes))[:len(sample)] {
		sample[i] = nodes[j]
	}
	k := kmeans{rows: r, cells: cells{starts: make([]uint32, count+1), centroids: make([]float32, count*r.dims)}}
	for cell, node := range sample[:count] {
		k.addTo(k.centroid(cell), node, 1)
	}
	for round := range trainingRounds + 1 {
		members := sample
		if round == trainingRounds {
			members = nodes
		}
		if err := k.iterate(ctx, members); err != nil {
			return nil, cells{}, err
		}
	}
	k.rebalance()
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
	reordered, err := r.reordered(rowAt)
	return reordered, k.cells, err
}

type kmeans struct {
	rows *Rows
	cells
	members []uint32 // nodes, in order of cell
}

func (k *kmeans) centroid(cell int) []float32 { return k.centroids[cell*k.rows.dims:][:k.rows.dims] }

// The conversion keeps the compiler from fusing the multiply and add, so that all machines agree.
func (k *kmeans) addTo(centroid []float32, node uint32, weight float32) {
	weight *= k.rows.scales[node]
	for i, code := range k.rows.code(node)[:len(centroid)] {
		centroid[i] += float32(float32(code) * weight)
	}
}

// iterate puts each node in the nearest cell, and moves the centroids to their means.
func (k *kmeans) iterate(ctx context.Context, nodes []uint32) error {
	assignments, err := k.nearestCells(ctx, nodes)
	if err != nil {
		return err
	}
	clear(k.starts)
	for _, cell := range assignments {
		k.starts[cell]++
	}
	for cell := range k.count() {
		k.starts[cell+1] += k.starts[cell]
	}
	k.members = resize(k.members, len(nodes))
	for i, node := range slices.Backward(nodes) {
		k.starts[assignments[i]]--
		k.members[k.starts[assignments[i]]] = node
	}
	return parallelFor(ctx, allThreads(), k.count(), 8, func(_, from, to int) {
		for cell := from; cell < to; cell++ {
			members := k.members[k.starts[cell]:k.starts[cell+1]]
			if len(members) > 0 {
				clear(k.centroid(cell))
			}
			for _, node := range members {
				k.addTo(k.centroid(cell), node, 1/float32(len(members)))
			}
		}
	})
}

func (k *kmeans) nearestCells(ctx context.Context, nodes []uint32) ([]uint32, error) {
	k.pack(k.rows.dims)
	r, assignments, scratches := k.rows, make([]uint32, len(nodes)), make([]simd.Scratch, allThreads())
	return assignments, parallelFor(ctx, len(scratches), len(nodes), 2*simd.TileRows, func(worker, from, to int) {
		scores := k.panel.Cross(&scratches[worker], r.codes, r.scales, nodes[from:to], r.stride)
		stride := k.panel.Stride()
		for i := range to - from {
			assignments[from+i] = uint32(argmax(scores[i*stride:][:stride]))
		}
	})
}

// rebalance drops the empty cells and splits the huge ones. Many equal rows make a
// huge cell, and scanning it for each of them would take quadratic time.
func (k *kmeans) rebalance() {
	const maxOverMean = 16
	even := cells{starts: []uint32{0}}
	for cell := range k.count() {
		for from, end := k.starts[cell], k.starts[cell+1]; from < end; {
			from = min(from+uint32(maxOverMean*ceilDiv(len(k.members), k.count())), end)
			even.starts, even.centroids = append(even.starts, from), append(even.centroids, k.centroid(cell)...)
		}
	}
	k.cells = even
}
