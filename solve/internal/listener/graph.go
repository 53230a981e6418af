package listener

import (
	"sync"

	"github.com/cluedb/cluedb/solve/associations"
)

// A graph holds the lists' links by number, which makes walking them quick. Each list is read
// on first need.
type graph struct {
	mu    sync.Mutex
	ids   map[string]int32
	words []string
	edges [][]edge // nil until the word's list is read
	// During a walk, reach holds each word's strength by id, and reached lists the ids at which it is not zero.
	reach   []float32
	reached []int32
}

type edge struct {
	to       int32
	strength float32
}

// linkGraph holds only words of the lists, so it stops growing at a few megabytes.
var linkGraph = graph{ids: map[string]int32{}}

func (g *graph) id(word string) int32 {
	id, ok := g.ids[word]
	if !ok {
		id = int32(len(g.words))
		g.ids[word], g.words, g.edges, g.reach = id, append(g.words, word), append(g.edges, nil), append(g.reach, 0)
	}
	return id
}

func (g *graph) from(word string) []edge {
	id, known := g.ids[word]
	if known && g.edges[id] != nil {
		return g.edges[id]
	}
	edges := make([]edge, 0, usualLinks)
	for link := range associations.BySense(word) {
		edges = append(edges, edge{g.id(link.Word), float32(link.Strength)})
	}
	if known || len(edges) > 0 {
		id = g.id(word)
		g.edges[id] = edges
	}
	return edges
}

// walk calls use with the graph locked and its reach set for w. A word's reach is the sum, over all paths of
// two links from w to it, of the product of their strengths.
func (g *graph) walk(w *word, use func(*graph)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, first := range w.associates {
		for _, second := range g.from(first.Word) {
			if g.reach[second.to] == 0 {
				g.reached = append(g.reached, second.to)
			}
			g.reach[second.to] += float32(first.Strength) * second.strength
		}
	}
	use(g)
	for _, id := range g.reached {
		g.reach[id] = 0
	}
	g.reached = g.reached[:0]
}

// reachOf returns how strongly two steps lead from a word to each of some others.
func (g *graph) reachOf(from *word, others []*word) []float64 {
	reach := make([]float64, len(others))
	g.walk(from, func(g *graph) {
		for i, other := range others {
			if id, ok := g.ids[other.key]; ok {
				reach[i] = float64(g.reach[id])
			}
		}
	})
	return reach
}
