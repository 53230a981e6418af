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
	if q[i].priority != q[j].priority {
		return q[i].priority > q[j].priority
	}
	return q[i].rank < q[j].rank || q[i].rank == q[j].rank && q[i].word < q[j].word
}
func (q *prospects) Push(x any) { *q = append(*q, x.(prospect)) }
func (q *prospects) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}

// cutTo keeps about n prospects, of the many more that there are: those above the
// priority that it returns.
func (q *prospects) cutTo(n int) float32 {
	// A sample finds the place well enough, and spares sorting all.
	every := max(n/12, 1)
	sample := make([]float32, 0, len(*q)/every+1)
	for i := 0; i < len(*q); i += every {
		sample = append(sample, (*q)[i].priority)
	}
	slices.Sort(sample)
	cut := sample[len(sample)-1-n/every]
	*q = slices.DeleteFunc(*q, func(p prospect) bool { return p.priority <= cut })
	return cut
}

// A bar is the ceiling that a word must beat to be queued. All threads share it.
type bar struct{ bits atomic.Uint32 }

func (b *bar) height() float32    { return math.Float32frombits(b.bits.Load()) }
func (b *bar) set(height float32) { b.bits.Store(math.Float32bits(height)) }

// nearest returns the highest len(buffer)-1 similarities of the cards, in order.
func nearest(buffer, similarities []float32, cards []int) []float32 {
	best := buffer[:0:len(buffer)]
	for _, card := range cards {
		best = insertSorted(best, similarities[card])
	}
	return best
}

// insertSorted adds a value to a list that is sorted from the highest down. The lowest
// falls off, so that one place of the list's capacity stays free.
func insertSorted(list []float32, value float32) []float32 {
	at := len(list)
	list = list[:at+1]
	for ; at > 0 && list[at-1] < value; at-- {
		list[at] = list[at-1]
	}
	list[at] = value
	return list[:min(len(list), cap(list)-1)]
}
