// Package coderhnsw connects our graphs to the library github.com/coder/hnsw:
// it reads and writes the library's files, and searches our graph with the
// library's code.
//
// The library is not the default engine because its search stops at the first
// step that does not improve on the best hit, and so misses many neighbours.
package coderhnsw

import (
	"bufio"
	"context"
	"encoding/binary"
	"io"
	"math"

	"github.com/cluedb/cluedb/index"
)

// exportedEffort is the EfSearch that the files ask the library to use.
const exportedEffort = 200

// Write writes g as a file that the library loads as a Graph[string], with
// key(row) as each row's key.
func Write(ctx context.Context, w io.Writer, g *index.Graph, key func(row int) string) error {
	return write(ctx, w, g, func(b []byte, row int) []byte { return appendString(b, key(row)) })
}

func write(ctx context.Context, w io.Writer, g *index.Graph, appendKey func(b []byte, row int) []byte) error {
	const version = 1
	b := appendInt(appendInt(nil, version), index.Degree)
	b = binary.LittleEndian.AppendUint64(b, math.Float64bits(1.0/index.Degree))
	b = appendInt(appendString(appendInt(b, exportedEffort), "cosine"), g.Layers())

	out := bufio.NewWriterSize(w, 64<<10)
	var vector []float32
	for layer := range g.Layers() {
		nodes := 0
		for range g.Layer(layer) {
			nodes++
		}
		b = appendInt(b, nodes)
		for row, links := range g.Layer(layer) {
			vector = g.Rows().Vector(vector[:0], row)
			b = appendInt(appendKey(b, row), len(vector))
			for _, x := range vector {
				b = binary.LittleEndian.AppendUint32(b, math.Float32bits(x))
			}
			b = appendInt(b, len(links))
			for _, link := range links {
				b = appendKey(b, int(link))
			}
			if _, err := out.Write(b); err != nil {
				return err
			}
			b = b[:0]
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
	}
	if _, err := out.Write(b); err != nil {
		return err
	}
	return out.Flush()
}

func appendInt(b []byte, n int) []byte { return binary.AppendVarint(b, int64(n)) }

func appendString(b []byte, s string) []byte { return append(appendInt(b, len(s)), s...) }
