package codenames

import (
	"container/heap"
	"context"
	"math"
	"sync"

	"github.com/cluedb/cluedb/store"
)

// A judge rates candidates for [task.search].
type judge interface {
	// ceiling returns a score that rate cannot exceed for the word, or ruledOut. It
	// runs for every candidate, on several goroutines. It need not be tight for
	// a word that is under the task's bar.
	ceiling(e *store.Estimate) float32
	// rate cuts a described clue to its best targets and scores it.
	rate(c *Clue, entry store.Entry) (ok bool)
}

var ruledOut = float32(math.Inf(-1))

// search finds exactly the best clues among the candidates, but rates few of them.
// One fast pass gives each a ceiling, and they are then rated from the highest
// down, until no ceiling is left above the clues in hand.
func (t *task) search(ctx context.Context, j judge, candidates *store.Filter) ([]Clue, error) {
	if t.rated == nil {
		t.rated = map[string]*Clue{}
	}
	// Nearly always the highest ceilings are enough. If not, a second pass keeps all.
	for keep := 256 * (t.Limit + 1); ; keep = math.MaxInt {
		queue, err := t.gather(ctx, j.ceiling, candidates, keep)
		if err != nil {
			return nil, err
		}
		clues := t.pick(ctx, j, queue)
		if len(clues) == t.Limit || t.bar.height() == ruledOut || ctx.Err() != nil {
			return clues, ctx.Err()
		}
	}
}

// gather returns the words whose priorities are above the bar, which it raises
// whenever it has twice as many as it is to keep.
func (t *task) gather(ctx context.Context, priority func(*store.Estimate) float32, candidates *store.Filter, keep int) (prospects, error) {
	var (
		mu      sync.Mutex
		queue   prospects
		visited int
	)
	t.bar.set(ruledOut)
	err := t.space.Score(ctx, t.queries, candidates, func(estimates []store.Estimate) {
		kept := make(prospects, 0, min(len(estimates), keep/8))
		for i := range estimates {
			e := &estimates[i]
			if p := priority(e); p > t.bar.height() {
				kept = append(kept, prospect{priority: p, rank: int32(e.Rank), word: e.Word})
			}
		}
		mu.Lock()
		defer mu.Unlock()
		if queue, visited = append(queue, kept...), visited+len(estimates); len(queue)/2 > keep {
			t.bar.set(max(t.bar.height(), queue.cutTo(keep)))
		}
	})
	if t.Plan != nil && keep != math.MaxInt {
		t.Plan.Visited += visited
	}
	return queue, err
}

// pick lists the best clues, as far as they are above the bar: below it, a word
// that was dropped might have been better.
func (t *task) pick(ctx context.Context, j judge, queue prospects) []Clue {
	heap.Init(&queue)
	list := t.newShortlist()
	for len(queue) > 0 && queue[0].priority > t.bar.height() && len(list.clues) < t.Limit && ctx.Err() == nil {
		top := &queue[0]
		if top.clue == nil {
			if top.clue = t.rated[top.word]; top.clue == nil {
				top.clue = t.rate(j, top.word, int(top.rank))
				t.rated[top.word] = top.clue
			}
		} else if list.priority(*top.clue) >= top.priority {
			list.offer(*top.clue)
			top.clue = nil
		}
		if top.clue == nil {
			heap.Pop(&queue)
		} else {
			top.priority = list.priority(*top.clue)
			heap.Fix(&queue, 0)
		}
	}
	return list.sorted()
}

func (t *task) rate(j judge, word string, rank int) *Clue {
	if !t.allows(word, rank) {
		return nil
	}
	entry, _ := t.space.Get(word)
	if clue := t.describe(word, entry.Vector); j.rate(&clue, entry) {
		return &clue
	}
	return nil
}
