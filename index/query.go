package index

import (
	"cmp"
	"slices"
)

// A Query asks for the rows nearest to a vector.
type Query struct {
	Vector []float32
	Limit  int // the most rows to return
	Filter Filter
	// Effort is how widely a graph is searched: more finds more, more
	// slowly. Zero picks one that found over 95% of the nearest rows in
	// trials when the graph was built.
	Effort int
	// Threads caps the threads of a scan or a batch. Zero means all.
	Threads int
}

func (q Query) threads() int { return max(1, cmp.Or(q.Threads, allThreads())) }

// Deliver takes the hits for vector i of a batch, and must not keep the slice. It is called
// from several goroutines at once, in no order, and not at all if the limit is zero. An error
// ends the batch.
type Deliver func(i int, hits []Hit) error

// A Hit is a row and its cosine to the query.
type Hit struct {
	Row        int
	Similarity float32
}

// A Result is the outcome of a search.
type Result struct {
	Hits    []Hit // nearest first, then by row
	Visited int   // how many rows were scored
}

func compareHits(a, b Hit) int {
	switch {
	case a.Similarity > b.Similarity:
		return -1
	case a.Similarity < b.Similarity:
		return 1
	}
	return cmp.Compare(a.Row, b.Row)
}

// best keeps the nearest hits offered so far, in a heap with the worst on top.
// It is written out because container/heap allocates on every push.
type best struct {
	heap  []Hit
	limit int
}

func (b *best) reset(limit int) { b.heap, b.limit = b.heap[:0], limit }

// floor is the similarity that a hit must reach to be kept.
func (b *best) floor() float32 {
	if len(b.heap) < b.limit {
		return -2
	}
	return b.heap[0].Similarity
}

func (b *best) offer(hit Hit) {
	i := 0
	switch {
	case len(b.heap) < b.limit:
		b.heap = append(b.heap, hit)
		for i = len(b.heap) - 1; i > 0 && compareHits(hit, b.heap[(i-1)/2]) > 0; i = (i - 1) / 2 {
			b.heap[i] = b.heap[(i-1)/2]
		}
	case compareHits(hit, b.heap[0]) < 0:
		for child := 1; child < len(b.heap); i, child = child, 2*child+1 {
			if child+1 < len(b.heap) && compareHits(b.heap[child+1], b.heap[child]) > 0 {
				child++
			}
			if compareHits(b.heap[child], hit) < 0 {
				break
			}
			b.heap[i] = b.heap[child]
		}
	default:
		return
	}
	b.heap[i] = hit
}

// drain appends the hits to dst, nearest first, and spoils the heap.
func (b *best) drain(dst []Hit) []Hit {
	slices.SortFunc(b.heap, compareHits)
	return append(dst, b.heap...)
}
