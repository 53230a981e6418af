package codenames

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/cluedb/cluedb/solve"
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
	j := leadJudge{task: t, least: t.MinTargets, onlySayable: !c.AnyWord}
	return t.amongNeighbours(ctx, c.centres(t), cmp.Or(c.Neighbours, 20), func(words [][]string) ([]Clue, error) {
		return t.search(ctx, j, space.FilterOf(slices.Concat(words...)...))
	})
}

// Guess implements [Guesser]. It picks the N nearest cards.
func (Centroid) Guess(ctx context.Context, space *solve.Space, turn Turn) ([]Guess, error) {
	return guessNearest(ctx, space, turn)
}

func (c Centroid) centres(t *task) (centres [][]float32) {
	random := rand.New(rand.NewPCG(c.Seed, 0))
	for _, group := range t.everyGroup() {
		centre := make([]float32, t.space.Info().Dimensions)
		for _, card := range group {
			solve.AddUnit(centre, t.vectors[card], 1)
		}
		for _, drawn := range random.Perm(len(t.bad))[:min(len(group), len(t.bad))] {
			solve.AddUnit(centre, t.vectors[t.bad[drawn]], -1)
		}
		centres = append(centres, centre)
	}
	return centres
}
