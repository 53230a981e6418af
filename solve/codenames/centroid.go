package codenames

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// Centroid is the strategy of jzh001/codenames. Its candidates are the words
// nearest to each group of the team's cards, less as many other cards drawn at
// random. It gives the one from which its own guesser gets most, and scores it as
// [Cipher] does.
type Centroid struct {
	// Neighbours is how many words are taken for each group. Zero means 20.
	Neighbours int
	// Seed decides which cards are drawn.
	Seed uint64
	// AnyWord also allows clues that are not fit to say to people, as [Cipher] does.
	AnyWord bool
}

// Clues implements [Spymaster].
func (c Centroid) Clues(ctx context.Context, space *solve.Space, req Request) ([]Clue, error) {
	t, err := newTask(space, req, MaxTargets)
	if err != nil {
		return nil, err
	}
	centres := func(yield func([]int, []float32) bool) {
		random := rand.New(rand.NewPCG(c.Seed, 0))
		for group := range t.groups(MaxTargets, t.MinTargets, t.MaxTargets) {
			centre := make([]float32, space.Info().Dimensions)
			for _, card := range group {
				solve.AddUnit(centre, t.vectors[card], 1)
			}
			for _, drawn := range random.Perm(len(t.bad))[:min(len(group), len(t.bad))] {
				solve.AddUnit(centre, t.vectors[t.bad[drawn]], -1)
			}
			if !yield(group, centre) {
				return
			}
		}
	}
	choose := func(candidates *store.Filter, _ map[string][][]int) ([]Clue, error) {
		return t.search(ctx, leadJudge{task: t, least: t.MinTargets, onlySayable: !c.AnyWord}, candidates)
	}
	return groupSearch{task: t, centres: centres, choose: choose}.run(ctx, cmp.Or(c.Neighbours, 20))
}

// Guess implements [Guesser]. It picks the N nearest cards.
func (Centroid) Guess(ctx context.Context, space *solve.Space, turn Turn) ([]Guess, error) {
	return guessNearest(ctx, space, turn)
}
