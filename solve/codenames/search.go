package codenames

import (
	"cmp"
	"container/heap"
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cluedb/cluedb/solve/codenames/internal/legal"
	"github.com/cluedb/cluedb/store"
)

// A judge rates candidates for [task.search].
type judge interface {
	// upperBound returns a score that rate cannot exceed for the word, or ruledOut. It is called for every
	// candidate, on several goroutines.
	upperBound(e *store.Estimate) float32
	// rate keeps the best targets of a clue from [task.describe], and scores it.
	rate(c *Clue, entry store.Entry) (ok bool)
}

var ruledOut = float32(math.Inf(-1))

// search finds exactly the best clues among the candidates, but rates few of them. One fast scan gives each an
// upper bound. They are then rated from the highest bound down, until no bound is above the clues found.
func (t *task) search(ctx context.Context, j judge, candidates *store.Filter) ([]Clue, error) {
	rate := func(c candidate) *Clue {
		if !t.allows(c.word, int(c.rank)) {
			return nil
		}
		entry, _ := t.space.Get(c.word)
		clue := t.describe(c.word, entry.Vector)
		if !j.rate(&clue, entry) {
			return nil
		}
		return &clue
	}
	// The highest bounds are nearly always enough. If not, a second scan keeps every word.
	for keep := 256 * (t.Limit + 1); ; keep = math.MaxInt {
		q, cutoff, err := t.scan(ctx, j.upperBound, candidates, keep)
		if err != nil {
			return nil, err
		}
		clues := t.selectClues(ctx, q, cutoff, rate)
		if len(clues) == t.Limit || cutoff == ruledOut || ctx.Err() != nil {
			return clues, ctx.Err()
		}
	}
}

// scan queues at least about keep words of the highest priority. No word that it drops is above the cutoff.
func (t *task) scan(
	ctx context.Context, priority func(*store.Estimate) float32, words *store.Filter, keep int,
) (q queue, cutoff float32, err error) {
	var (
		mu         sync.Mutex
		visited    int
		cutoffBits atomic.Uint32 // Every goroutine reads it without the lock.
	)
	current := func() float32 { return math.Float32frombits(cutoffBits.Load()) }
	cutoffBits.Store(math.Float32bits(ruledOut))
	err = t.space.Score(ctx, t.queries, words, func(estimates []store.Estimate) {
		kept := make(queue, 0, min(len(estimates), keep/8))
		for i := range estimates {
			e := &estimates[i]
			if p := priority(e); p > current() {
				kept = append(kept, candidate{priority: p, rank: int32(e.Rank), word: e.Word})
			}
		}
		mu.Lock()
		defer mu.Unlock()
		q, visited = append(q, kept...), visited+len(estimates)
		if len(q)/2 > keep {
			cutoffBits.Store(math.Float32bits(max(current(), q.cutTo(keep))))
		}
	})
	if t.Plan != nil && keep != math.MaxInt {
		t.Plan.Visited += visited
	}
	return q, current(), err
}

// selectClues returns the best clues of a queue, for varied groups of cards and with no two forms of one word.
// It stops at the cutoff, below which a dropped word might have been better. rate returns nil for an unusable word.
func (t *task) selectClues(ctx context.Context, q queue, cutoff float32, rate func(candidate) *Clue) (clues []Clue) {
	heap.Init(&q)
	listed := legal.Set{Language: t.language}
	for len(q) > 0 && q[0].priority > cutoff && len(clues) < t.Limit && ctx.Err() == nil {
		top := &q[0]
		if top.clue == nil {
			top.clue = rate(*top)
		} else if t.priority(*top.clue, clues) >= top.priority {
			if _, repeated := listed.Relative(listed.FormOf(top.word)); !repeated {
				clues = append(clues, *top.clue)
				listed.Add(top.word)
			}
			top.clue = nil
		}
		if top.clue == nil {
			heap.Pop(&q)
		} else {
			top.priority = t.priority(*top.clue, clues)
			heap.Fix(&q, 0)
		}
	}
	slices.SortStableFunc(clues, func(a, b Clue) int { return cmp.Compare(b.Score, a.Score) })
	return clues
}

// priority is a clue's score, less a penalty that grows with the number of listed clues for the same cards.
// There is no penalty if every clue must be for all the team's cards.
func (t *task) priority(c Clue, listed []Clue) float32 {
	const penalty, mostRepeats = 0.1, 4
	repeats := 0
	notATarget := func(card int) bool { return !slices.Contains(c.Targets, card) }
	for _, other := range listed {
		sameCards := len(other.Targets) == len(c.Targets) && !slices.ContainsFunc(other.Targets, notATarget)
		if sameCards && t.MinTargets < len(t.team) {
			repeats = min(repeats+1, mostRepeats)
		}
	}
	return float32(c.Score - penalty*float64(repeats*repeats))
}

// A candidate is a word in a queue. Until it has been rated, clue is nil and priority is an upper bound.
type candidate struct {
	priority float32
	rank     int32
	word     string
	clue     *Clue
}

// A queue is a heap of candidates, highest priority first.
type queue []candidate

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q queue) Less(i, j int) bool {
	if q[i].priority != q[j].priority {
		return q[i].priority > q[j].priority
	}
	return q[i].rank < q[j].rank || q[i].rank == q[j].rank && q[i].word < q[j].word
}
func (q *queue) Push(x any) { *q = append(*q, x.(candidate)) }
func (q *queue) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}

// cutTo keeps about the best n candidates of a much longer queue. It returns the priority that they are above.
func (q *queue) cutTo(n int) float32 {
	// A sample finds that priority well enough, and is faster than sorting the queue.
	every := max(n/12, 1)
	sample := make([]float32, 0, len(*q)/every+1)
	for i := 0; i < len(*q); i += every {
		sample = append(sample, (*q)[i].priority)
	}
	slices.Sort(sample)
	cut := sample[len(sample)-1-n/every]
	*q = slices.DeleteFunc(*q, func(c candidate) bool { return c.priority <= cut })
	return cut
}

// nearest returns the highest len(buffer)-1 similarities of the cards, highest first.
func nearest(buffer, similarities []float32, cards []int) []float32 {
	best := buffer[:0:len(buffer)]
	for _, card := range cards {
		best = insertSorted(best, similarities[card])
	}
	return best
}

// insertSorted adds a value to a list that is sorted from the highest down. If that fills the list's capacity,
// it drops the lowest value, which leaves room for the next call.
func insertSorted(list []float32, value float32) []float32 {
	at := len(list)
	list = list[:at+1]
	for ; at > 0 && list[at-1] < value; at-- {
		list[at] = list[at-1]
	}
	list[at] = value
	return list[:min(len(list), cap(list)-1)]
}
