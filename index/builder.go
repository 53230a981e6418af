package index

import (
	"context"

	"github.com/cluedb/cluedb/index/internal/offheap"
)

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
		_ = inParallel(context.WithoutCancel(ctx), allThreads(), len(block.vectors), grain, func(_, from, to int) {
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
