package codenames

import (
	"context"
	"fmt"
	"slices"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// amongNeighbours has choose find clues among the words nearest to each centre. If
// there are none, as when all are forms of the cards, it looks once more, further out.
func (t *task) amongNeighbours(ctx context.Context, centres [][]float32, count int, choose func(words [][]string) ([]Clue, error)) ([]Clue, error) {
	if count < 0 {
		return nil, fmt.Errorf("%w: a clue from %d neighbours", ErrRequest, count)
	}
	const widening = 20
	n := neighbourhood{task: t, taken: slices.Concat(t.OtherCards, t.Exclude)}
	for _, card := range t.Cards {
		n.taken = append(n.taken, card.Keys...)
	}
	count = min(count, t.space.Info().Words)
	for _, count := range []int{count, widening * count} {
		words := make([][]string, len(centres))
		for i, centre := range centres {
			matches, err := n.around(ctx, centre, count)
			if err != nil {
				return nil, err
			}
			for _, match := range matches {
				words[i] = append(words[i], match.Word)
			}
		}
		if clues, err := choose(words); err != nil || len(clues) > 0 {
			return clues, err
		}
	}
	return nil, nil
}

// A neighbourhood finds the request's candidates near a point.
type neighbourhood struct {
	*task
	taken      []string      // the cards and the excluded words
	candidates *store.Filter // made on first need, as that takes a pass over all words
}

func (n *neighbourhood) around(ctx context.Context, centre []float32, count int) ([]store.Match, error) {
	if solve.Length(centre) == 0 {
		return nil, nil
	}
	if n.Candidates != nil && n.candidates == nil {
		const spare = 5
		matches, err := n.nearest(ctx, centre, spare*count)
		matches = slices.DeleteFunc(matches, func(m store.Match) bool { return !n.Candidates(m.Word, m.Rank) })
		if err != nil || len(matches) >= count {
			return matches[:min(count, len(matches))], err
		}
		n.candidates = n.space.Filter(n.Candidates)
	}
	return n.nearest(ctx, centre, count)
}

func (n *neighbourhood) nearest(ctx context.Context, centre []float32, count int) ([]store.Match, error) {
	var plan store.Plan
	matches, err := n.space.Search(ctx, centre, store.SearchOptions{
		Limit: count, Filter: n.candidates, Exclude: n.taken, Engine: n.Engine, Plan: &plan,
	})
	if n.Plan != nil {
		n.Plan.Engine, n.Plan.Visited = plan.Engine, n.Plan.Visited+plan.Visited
	}
	return matches, err
}
