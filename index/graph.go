package index

import (
	"iter"
	"runtime"
	"slices"

	"github.com/cluedb/cluedb/index/internal/offheap"
)

const (
	// Degree is HNSW's M: the most links of a node in an upper layer. The
	// base layer allows twice as many.
	Degree     = 16
	baseDegree = 2 * Degree

	maxLayers = 12
	noEntry   = ^uint32(0)
)

// A Graph is an immutable HNSW index over [Rows].
//
// Link lists have a fixed size, and a node fills unused slots with its own number.
// A walk has always visited that node already, so a list needs no length.
type Graph struct {
	rows  *Rows
	cells cells
	entry uint32 // a node of the top layer, or noEntry
	base  []uint32
	// Node i owns the lists upperStart[i] to upperStart[i+1] of upper, one for
	// each layer above the base.
	upperStart []uint32
	upper      []uint32
	arena      *offheap.Arena

	doublings uint32 // of the default effort
}

func allocateGraph(rows *Rows, upperLists int) (*Graph, error) {
	g := &Graph{rows: rows, entry: noEntry, arena: new(offheap.Arena)}
	g.base = offheap.Alloc[uint32](g.arena, rows.Len()*baseDegree)
	g.upperStart = offheap.Alloc[uint32](g.arena, rows.Len()+1)
	g.upper = offheap.Alloc[uint32](g.arena, upperLists*Degree)
	return g, g.arena.Err()
}

// Rows returns the rows that the graph links. They equal those that it was built or
// read for, and should replace them, as their codes are in the graph's order.
func (g *Graph) Rows() *Rows { return g.rows }

// Layers returns the number of layers, the base included.
func (g *Graph) Layers() int {
	defer runtime.KeepAlive(g)
	if g.entry == noEntry {
		return min(g.rows.Len(), 1)
	}
	return g.topLayer(g.entry) + 1
}

// Layer yields the rows of a layer, 0 being the base, each with the rows that it
// links to. The slice is reused. Zero vectors are in the base, without links.
func (g *Graph) Layer(layer int) iter.Seq2[int, []uint32] {
	return func(yield func(int, []uint32) bool) {
		defer runtime.KeepAlive(g)
		var rows []uint32
		for row, node := range g.rows.nodeOf {
			if g.topLayer(node) < layer {
				continue
			}
			rows = rows[:0]
			for _, link := range g.links(node, layer) {
				rows = append(rows, g.rows.rowAt[link])
			}
			if !yield(row, rows) {
				return
			}
		}
	}
}

func (g *Graph) topLayer(node uint32) int { return int(g.upperStart[node+1] - g.upperStart[node]) }

// slots returns a node's whole list in a layer, unused slots included.
func (g *Graph) slots(node uint32, layer int) []uint32 {
	if layer == 0 {
		return g.base[int(node)*baseDegree:][:baseDegree:baseDegree]
	}
	return g.upper[(int(g.upperStart[node])+layer-1)*Degree:][:Degree:Degree]
}

func (g *Graph) links(node uint32, layer int) []uint32 {
	slots := g.slots(node, layer)
	if n := slices.Index(slots, node); n >= 0 {
		return slots[:n]
	}
	return slots
}

func (g *Graph) setLinks(node uint32, layer int, links []uint32) {
	slots := g.slots(node, layer)
	for i := copy(slots, links); i < len(slots); i++ {
		slots[i] = node
	}
}

// Check verifies the rules of the graph's structure, and returns the share of
// its rows that a walk from the entry can reach.
func (g *Graph) Check() (reachable float64, err error) {
	defer runtime.KeepAlive(g)
	if err := g.checkBounds(); err != nil {
		return 0, err
	}
	linkable := 0
	for node := range uint32(g.rows.Len()) {
		if g.rows.scales[node] == 0 {
			continue
		}
		linkable++
		if g.entry == noEntry || g.topLayer(node) >= g.Layers() {
			return 0, malformed("node %d is above the entry", node)
		}
		for layer := range g.topLayer(node) + 1 {
			links := g.links(node, layer)
			for i, link := range links {
				if g.rows.scales[link] == 0 || slices.Contains(links[:i], link) {
					return 0, malformed("node %d links to a zero vector, or twice to one node", node)
				}
			}
		}
	}
	if linkable == 0 {
		return 1, nil
	}
	return float64(g.countReachable()) / float64(linkable), nil
}

func (g *Graph) countReachable() int {
	seen, queue := NewBitset(g.rows.Len()), []uint32{g.entry}
	seen.Add(int(g.entry))
	for i := 0; i < len(queue); i++ {
		for _, link := range g.links(queue[i], 0) {
			if !seen.Has(int(link)) {
				seen.Add(int(link))
				queue = append(queue, link)
			}
		}
	}
	return len(queue)
}
