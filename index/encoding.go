package index

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"

	"github.com/cluedb/cluedb/index/internal/offheap"
)

// Format versions of the data that can be rebuilt from the vectors. A caller stores
// the version with the data, and rebuilds the data if the version differs.
const (
	CodesVersion = 1
	GraphVersion = 1
)

// ErrMalformed is returned for a graph that does not fit its rows or their moves, or
// that breaks the rules of its structure.
var ErrMalformed = errors.New("malformed graph")

func malformed(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrMalformed, fmt.Sprintf(format, args...))
}

// WriteVectors writes the rows' values as they lie in memory, which is
// little-endian on every supported machine.
func (r *Rows) WriteVectors(w io.Writer) error {
	defer runtime.KeepAlive(r)
	return writeBlocks(w, offheap.Bytes(r.vectors))
}

// WriteCodes writes the int8 codes and the other data derived from the vectors.
func (r *Rows) WriteCodes(w io.Writer) error {
	defer runtime.KeepAlive(r)
	return writeBlocks(w, r.codeBlocks()...)
}

func (r *Rows) codeBlocks() [][]byte {
	return [][]byte{
		offheap.Bytes(r.codes), offheap.Bytes(r.scales), offheap.Bytes(r.inverseNorms), offheap.Bytes(r.rowAt),
	}
}

// ReadRows reads n rows from what [Rows.WriteVectors] and [Rows.WriteCodes]
// wrote. If codes is nil, it derives them again.
func ReadRows(ctx context.Context, dims, n int, vectors, codes io.Reader) (*Rows, error) {
	if dims < 1 || n < 0 {
		return nil, fmt.Errorf("%w: there cannot be %d rows of %d", ErrDimensions, n, dims)
	}
	r, err := allocateRows(dims, n)
	if err != nil {
		return nil, err
	}
	if err := readBlocks(vectors, offheap.Bytes(r.vectors)); err != nil {
		return nil, err
	}
	if codes == nil {
		err = r.encodeAll(ctx)
	} else {
		err = readBlocks(codes, r.codeBlocks()...)
		if err == nil {
			err = r.invertOrder()
		}
	}
	if err != nil {
		return nil, err
	}
	// A row that is not finite has no scale.
	if slices.ContainsFunc(r.scales, func(scale float32) bool { return math.IsNaN(float64(scale)) }) {
		return nil, ErrNotFinite
	}
	return r, nil
}

type graphHeader struct{ Nodes, UpperLists, Entry, Cells uint32 }

// Write writes the graph's links, without its rows.
func (g *Graph) Write(w io.Writer) error {
	defer runtime.KeepAlive(g)
	header := graphHeader{uint32(g.rows.Len()), uint32(len(g.upper) / Degree), g.entry, uint32(g.cells.count())}
	if err := binary.Write(w, binary.LittleEndian, header); err != nil {
		return err
	}
	err := writeBlocks(w, g.blocks(g.rows.rowAt)...)
	if err != nil || g.doublings == 0 {
		return err
	}
	return binary.Write(w, binary.LittleEndian, g.doublings)
}

func (g *Graph) blocks(rowAt []uint32) [][]byte {
	return [][]byte{
		offheap.Bytes(rowAt), offheap.Bytes(g.cells.starts), offheap.Bytes(g.cells.centroids),
		offheap.Bytes(g.base), offheap.Bytes(g.upperStart), offheap.Bytes(g.upper),
	}
}

// ReadGraph reads what [Graph.Write] wrote for the same rows, which must be all that
// r holds. Whatever it reads, the graph that it returns is safe to search.
func ReadGraph(r io.Reader, rows *Rows) (*Graph, error) {
	var header graphHeader
	if err := binary.Read(r, binary.LittleEndian, &header); err != nil {
		return nil, err
	}
	if int(header.Nodes) != rows.Len() || int(header.UpperLists) > rows.Len()*maxLayers || header.Cells > header.Nodes {
		return nil, malformed("it is not for %d rows", rows.Len())
	}
	g, err := allocateGraph(rows, int(header.UpperLists))
	if err != nil {
		return nil, err
	}
	defer runtime.KeepAlive(g)
	g.entry = header.Entry
	g.cells = cells{starts: make([]uint32, header.Cells+1), centroids: make([]float32, int(header.Cells)*rows.dims)}
	rowAt := make([]uint32, rows.Len())
	if err := readBlocks(r, g.blocks(rowAt)...); err != nil {
		return nil, err
	}
	if err := binary.Read(r, binary.LittleEndian, &g.doublings); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	g.cells.pack(rows.dims)
	if !slices.Equal(rowAt, rows.rowAt) {
		g.rows, err = rows.reordered(rowAt)
		if err != nil {
			return nil, err
		}
	}
	if err := g.checkBounds(); err != nil {
		return nil, err
	}
	return g, nil
}

// checkBounds makes sure that no walk can leave the graph's memory: the kernels
// do not check.
func (g *Graph) checkBounds() error {
	nodes := uint32(g.rows.Len())
	if !slices.IsSorted(g.upperStart) || int(g.upperStart[nodes])*Degree != len(g.upper) {
		return malformed("its layers do not add up")
	}
	if starts := g.cells.starts; !slices.IsSorted(starts) || starts[0] != 0 || starts[len(starts)-1] > nodes ||
		g.entry != noEntry && g.cells.count() == 0 {
		return malformed("its cells do not add up")
	}
	if g.entry != noEntry && g.entry >= nodes || nodes > 0 && slices.Max(g.base) >= nodes {
		return malformed("a link leads past the last row")
	}
	if g.doublings > maxDoublings {
		return malformed("its default effort is past the limit")
	}
	for node := range nodes {
		if g.topLayer(node) >= maxLayers {
			return malformed("node %d is in too many layers", node)
		}
		for layer := 1; layer <= g.topLayer(node); layer++ {
			for _, link := range g.slots(node, layer) {
				if link >= nodes || g.topLayer(link) < layer {
					return malformed("a link of node %d leaves layer %d", node, layer)
				}
			}
		}
	}
	return nil
}

func writeBlocks(w io.Writer, blocks ...[]byte) error {
	for _, block := range blocks {
		if _, err := w.Write(block); err != nil {
			return err
		}
	}
	return nil
}

func readBlocks(r io.Reader, blocks ...[]byte) error {
	for _, block := range blocks {
		if _, err := io.ReadFull(r, block); err != nil {
			return err
		}
	}
	return nil
}
