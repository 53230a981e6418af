package codenames

import (
	"math"
	"slices"
	"sync/atomic"
)

// A prospect is a word in the queue: by its ceiling until it has been rated.
type prospect struct {
	priority float32
	rank     int32
	word     string
	clue     *Clue
}

// prospects is a heap, highest priority first.
type prospects []prospect

func (q prospects) Len() int      { return len(q) }
func (q prospects) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q prospects) Less(i, j int) bool {
	return q[i].priority > q[j].priority || q[i].priority == q[j].priority && q[i].rank < q[j].rank
}
func (q *prospects) Push(x any) { *q = append(*q, x.(prospect)) }
func (q *prospects) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}

// aboutNth returns about the nth highest priority, or ruledOut if there are fewer.
func aboutNth[T any](n int, items []T, priority func(T) float32) float32 {
	// A sample finds the place well enough, and spares sorting all.
	every := max(n/12, 1)
	sample := make([]float32, 0, len(items)/every+1)
	for i := 0; i < len(items); i += every {
		sample = append(sample, priority(items[i]))
	}
	if n/every >= len(sample) {
		return ruledOut
	}
	slices.Sort(sample)
	return sample[len(sample)-1-n/every]
}

// cutTo keeps about n prospects: those above the priority that it returns.
func (q *prospects) cutTo(n int) float32 {
	cut := aboutNth(n, *q, func(p prospect) float32 { return p.priority })
	*q = slices.DeleteFunc(*q, func(p prospect) bool { return p.priority <= cut })
	return cut
}

// A bar is the ceiling that a word must beat to be queued. All threads share it.
type bar struct{ bits atomic.Uint32 }

func (b *bar) height() float32    { return math.Float32frombits(b.bits.Load()) }
func (b *bar) set(height float32) { b.bits.Store(math.Float32bits(height)) }

// nearest returns the highest len(buffer)-1 similarities of the cards, in order.
func nearest(buffer, similarities []float32, cards []int) []float32 {
	n := 0
	for _, card := range cards {
		at, similarity := n, similarities[card]
		for ; at > 0 && buffer[at-1] < similarity; at-- {
			buffer[at] = buffer[at-1]
		}
		buffer[at], n = similarity, min(n+1, len(buffer)-1)
	}
	return buffer[:n]
}
