package codenames

import (
	"context"

	"github.com/cluedb/cluedb/store"
)

// A winnower is a judge that can bound a word's score from the team's cards alone.
type winnower interface {
	judge
	// hope is like ceiling, but its estimates are for the team's cards only.
	hope(e *store.Estimate) float32
}

// searchAll is [task.search] over every word. On a full board most words are too far
// from the team's cards to be worth comparing with the others, so it sets those aside,
// and takes back any that might beat the clues that it then finds.
func (t *task) searchAll(ctx context.Context, j judge, favourites []string) ([]Clue, error) {
	// With few other cards or few words, the second pass costs more than it saves.
	const fewestOthers, leastShare = 6, 4
	w, ok := j.(winnower)
	keep := 512 * (t.Limit + 1)
	if !ok || len(t.bad) < fewestOthers || leastShare*keep > t.space.Info().Words {
		return t.search(ctx, j, nil, favourites)
	}
	hopes, err := t.hopesByRank(ctx, w)
	if err != nil {
		return nil, err
	}
	for least := aboutNth(keep, hopes, func(hope float32) float32 { return hope }); ; least = t.lastPriority {
		hopeful := t.space.Filter(func(_ string, rank int) bool { return rank >= len(hopes) || hopes[rank] >= least })
		clues, err := t.search(ctx, j, hopeful, favourites)
		if len(clues) < t.Limit {
			t.lastPriority = ruledOut
		}
		if err != nil || t.lastPriority >= least {
			return clues, err
		}
	}
}

// hopesByRank leaves out the ranks past the number of words, which a model has once
// some are deleted.
func (t *task) hopesByRank(ctx context.Context, w winnower) ([]float32, error) {
	var teamQueries [][]float32
	for _, card := range t.team {
		teamQueries = append(teamQueries, t.queries[card])
	}
	words := t.space.Info().Words
	if t.Plan != nil {
		t.Plan.Visited += words
	}
	hopes := make([]float32, words+1)
	return hopes, t.space.Score(ctx, teamQueries, nil, func(estimates []store.Estimate) {
		for i := range estimates {
			if e := &estimates[i]; e.Rank < len(hopes) {
				hopes[e.Rank] = w.hope(e)
			}
		}
	})
}
