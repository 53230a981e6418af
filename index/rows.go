package index

import (
	"context"
	"runtime"

	"github.com/cluedb/cluedb/index/internal/offheap"
	"github.com/cluedb/cluedb/index/internal/simd"
)

// Rows is an immutable list of vectors of one width.
//
// The vectors are in order of row. Their codes are in order of node, which a
// [Graph] chooses so that similar ones lie together.
type Rows struct {
	dims, stride int
	vectors      []float32
	inverseNorms []float32 // 0 where float32 cannot score the row
	vectorArena  *offheap.Arena

	codes     []int8    // stride for each node
	scales    []float32 // 0 for a zero vector
	rowAt     []uint32
	nodeOf    []uint32
	codeArena *offheap.Arena
}

// NewRows returns an empty list, to be grown with [Rows.Append]. A [Builder]
// is faster for many rows.
func NewRows(dims int) *Rows { return &Rows{dims: dims, stride: codeStride(dims)} }

func allocateRows(dims, n int) (*Rows, error) {
	r := NewRows(dims)
	r.vectorArena = new(offheap.Arena)
	r.vectors = offheap.Alloc[float32](r.vectorArena, n*dims)
	r.inverseNorms = offheap.Alloc[float32](r.vectorArena, n)
	if err := r.vectorArena.Err(); err != nil {
		return nil, err
	}
	return r, r.allocateCodes(n)
}

func (r *Rows) allocateCodes(n int) error {
	r.codeArena = new(offheap.Arena)
	r.codes = offheap.Alloc[int8](r.codeArena, n*r.stride)
	r.scales = offheap.Alloc[float32](r.codeArena, n)
	r.rowAt, r.nodeOf = offheap.Alloc[uint32](r.codeArena, n), offheap.Alloc[uint32](r.codeArena, n)
	return r.codeArena.Err()
}

// Len returns the number of rows.
func (r *Rows) Len() int { return len(r.scales) }

// Dimensions returns the width of the rows.
func (r *Rows) Dimensions() int { return r.dims }

// Vector appends a row's values, exactly as they came, to dst. Rows count from 0.
func (r *Rows) Vector(dst []float32, row int) []float32 {
	defer runtime.KeepAlive(r)
	return append(dst, r.vector(row)...)
}

// Append returns a list with one more row, which must pass [Validate]. The two
// lists share memory: r stays valid, but only the result may be appended to.
func (r *Rows) Append(v []float32) *Rows {
	grown := *r
	grown.vectors, grown.inverseNorms = append(grown.vectors, v...), append(grown.inverseNorms, 0)
	grown.codes, grown.scales = append(grown.codes, make([]int8, r.stride)...), append(grown.scales, 0)
	grown.rowAt, grown.nodeOf = append(grown.rowAt, 0), append(grown.nodeOf, 0)
	grown.encode(r.Len())
	return &grown
}

func (r *Rows) vector(row int) []float32 { return r.vectors[row*r.dims:][:r.dims] }

func (r *Rows) code(node uint32) []int8 { return r.codes[int(node)*r.stride:][:r.stride] }

// encode makes a row the node of the same number.
func (r *Rows) encode(row int) {
	length := norm(r.vector(row))
	if safeInFloat32(length) {
		r.inverseNorms[row] = float32(1 / length)
	}
	r.rowAt[row], r.nodeOf[row] = uint32(row), uint32(row)
	r.scales[row] = quantise(r.code(uint32(row)), r.vector(row), length)
}

func (r *Rows) encodeAll(ctx context.Context) error {
	defer runtime.KeepAlive(r)
	return parallelFor(ctx, allThreads(), r.Len(), 1024, func(_, from, to int) {
		for row := from; row < to; row++ {
			r.encode(row)
		}
	})
}

// reordered returns the same rows with their codes in the given order of rows.
func (r *Rows) reordered(rowAt []uint32) (*Rows, error) {
	defer runtime.KeepAlive(r)
	a := *r
	if err := a.allocateCodes(r.Len()); err != nil {
		return nil, err
	}
	copy(a.rowAt, rowAt)
	if err := a.invertOrder(); err != nil {
		return nil, err
	}
	for node, row := range rowAt {
		copy(a.code(uint32(node)), r.code(r.nodeOf[row]))
		a.scales[node] = r.scales[r.nodeOf[row]]
	}
	return &a, nil
}

// invertOrder derives nodeOf from rowAt, which may be damaged.
func (r *Rows) invertOrder() error {
	placed := NewBitset(r.Len())
	for node, row := range r.rowAt {
		if int(row) >= r.Len() || placed.Has(int(row)) {
			return malformed("its order of rows is no permutation")
		}
		placed.Add(int(row))
		r.nodeOf[row] = uint32(node)
	}
	return nil
}

func (r *Rows) cosine(p *preparedQuery, row int) float32 {
	if inverse := r.inverseNorms[row]; inverse != 0 {
		return clamp(simd.Dot(p.unit, r.vector(row)) * inverse)
	}
	return Cosine(p.unit, r.vector(row))
}

// prefetchVector starts loading what cosine will read.
func (r *Rows) prefetchVector(row uint32) {
	simd.Prefetch(r.inverseNorms[row : row+1])
	simd.Prefetch(r.vector(int(row)))
}

// prefetchSpan starts loading the first rows of a span, which a scan's own prefetching does not cover.
func (r *Rows) prefetchSpan(s span) {
	simd.Prefetch(r.codes[s.from*r.stride : min(s.from*r.stride+simd.Lookahead, s.to*r.stride)])
	simd.Prefetch(r.scales[s.from:s.to])
}

// appendBlock appends the non-zero nodes of a range that pass a filter. It is a range of nodes,
// which are contiguous in memory, or for a sparse filter a range of rows, which are quick to test.
func (r *Rows) appendBlock(nodes []uint32, filter Filter, sparse bool, from, to int) []uint32 {
	if sparse {
		return r.appendNodes(nodes, filter, from, to)
	}
	all := filter.passesAll()
	for node := from; node < to; node++ {
		if r.scales[node] != 0 && (all || filter.Passes(int(r.rowAt[node]))) {
			nodes = append(nodes, uint32(node))
		}
	}
	return nodes
}

// appendNodes appends the nodes of a range of rows that pass a filter and are not zero.
func (r *Rows) appendNodes(nodes []uint32, filter Filter, from, to int) []uint32 {
	n := len(nodes)
	nodes = filter.appendPassing(nodes, from, to)
	for _, row := range nodes[n:] {
		nodes[n] = r.nodeOf[row]
		if r.scales[nodes[n]] != 0 {
			n++
		}
	}
	return nodes[:n]
}

// Blocks double up to this many floats, which is all the memory that building
// needs beyond the finished rows.
const maxBlockFloats = 4 << 20

// A Builder collects vectors, when their number is not known in advance.
type Builder struct {
	dims, rows int
	blocks     []block
}

type block struct {
	vectors []float32
	arena   *offheap.Arena
}

// NewBuilder returns a builder for vectors of the given width.
func NewBuilder(dims int) *Builder { return &Builder{dims: dims} }

// Add copies v in as the next row, if it passes [Validate].
func (b *Builder) Add(v []float32) error {
	if err := Validate(v, b.dims); err != nil {
		return err
	}
	if n := len(b.blocks); n == 0 || len(b.blocks[n-1].vectors) == cap(b.blocks[n-1].vectors) {
		arena := new(offheap.Arena)
		vectors := offheap.Alloc[float32](arena, (min(b.rows, maxBlockFloats/b.dims)+1)*b.dims)
		if err := arena.Err(); err != nil {
			return err
		}
		b.blocks = append(b.blocks, block{vectors[:0], arena})
	}
	last := &b.blocks[len(b.blocks)-1]
	last.vectors = append(last.vectors, v...)
	b.rows++
	return nil
}

// Rows returns what was added and leaves the builder empty.
func (b *Builder) Rows(ctx context.Context) (*Rows, error) {
	rows, err := allocateRows(b.dims, b.rows)
	if err != nil {
		return nil, err
	}
	rest := rows.vectors
	for _, block := range b.blocks {
		const grain = 1 << 19 // Fresh pages are slow to touch, so threads share the copying.
		_ = parallelFor(context.WithoutCancel(ctx), allThreads(), len(block.vectors), grain, func(_, from, to int) {
			copy(rest[from:], block.vectors[from:to])
		})
		rest = rest[len(block.vectors):]
		block.arena.Free()
	}
	b.rows, b.blocks = 0, nil
	if err := rows.encodeAll(ctx); err != nil {
		return nil, err
	}
	return rows, nil
}
