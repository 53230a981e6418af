package codenames

import (
	"cmp"
	"context"
	"math"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// Naive is the strategy of asaf-kali/codenames-solvers. Its candidates are the
// words nearest to the mean of each group of up to four of the team's cards. Those
// within its thresholds get a grade, which is their score. If there are none, it
// does without thresholds and gives each clue a warning.
//
// A distance is (1 − cosine) / 2. A nil threshold is the published one, scaled
// from GloVe 50d to the model. A clue's details are frequency, target_distance,
// and for each such side on the table neutral_distance, opponent_distance and
// assassin_distance.
type Naive struct {
	// Frequency is the least 1 − rank / size of a clue.
	Frequency *float64
	// Target is the most distance to the farthest target.
	Target *float64
	// Assassin, Neutral and Opponent are the least distances to the cards of those sides.
	Assassin, Neutral, Opponent *float64
	// Neighbours is how many words are taken for each group. Zero means 10.
	Neighbours int
}

// Clues implements [Spymaster].
func (n Naive) Clues(ctx context.Context, space *solve.Space, req Request) ([]Clue, error) {
	const mostTargets = 4
	t, err := newTask(space, req, mostTargets)
	if err != nil {
		return nil, err
	}
	choose := func(candidates *store.Filter, groups map[string][][]int) ([]Clue, error) {
		j := &naiveJudge{task: t, groups: groups, thresholds: n.thresholds(space)}
		clues, err := t.search(ctx, j, candidates)
		if err != nil || len(clues) > 0 {
			return clues, err
		}
		j.thresholds = naiveFigures{target: 1} // Every word is within these.
		clues, err = t.search(ctx, j, candidates)
		for i := range clues {
			clues[i].Warning = "dangerous: no clue is within the thresholds"
		}
		return clues, err
	}
	return groupSearch{task: t, centres: t.groupMeans, choose: choose}.run(ctx, cmp.Or(n.Neighbours, 10))
}

// Guess implements [Guesser]. It picks the N nearest cards.
func (Naive) Guess(ctx context.Context, space *solve.Space, turn Turn) ([]Guess, error) {
	return guessNearest(ctx, space, turn)
}

// groupMeans yields each group with the mean of its vectors. They are not normalised, as in the published method.
func (t *task) groupMeans(yield func([]int, []float32) bool) {
	for group := range t.groups(MaxTargets, t.MinTargets, t.MaxTargets) {
		mean := make([]float32, t.space.Info().Dimensions)
		for _, card := range group {
			solve.AddUnit(mean, t.vectors[card], solve.Length(t.vectors[card])/float64(len(group)))
		}
		if !yield(group, mean) {
			return
		}
	}
}

// The published thresholds, and the size and profile of GloVe 50d, which they suit.
const (
	publishedFrequency, publishedTarget, publishedAssassin = 0.82, 0.27, 0.38
	gloveWords, gloveMean, gloveDeviation                  = 400_000, 0.213, 0.174
)

// thresholds keeps the number of words that are frequent enough, and each
// distance's place among those of unrelated words. Distances are rounded to the
// published precision, which is also about that of a profile.
func (n Naive) thresholds(space *solve.Space) naiveFigures {
	profile := space.Profile()
	scaled := func(distance float64) float64 {
		deviations := (1 - 2*distance - gloveMean) / gloveDeviation
		return math.Round(100*distanceOf(profile.Mean+deviations*profile.Deviation)) / 100
	}
	or := func(set *float64, usual float64) float64 { return *cmp.Or(set, &usual) }
	frequent := math.Round((1 - publishedFrequency) * gloveWords)
	size := float64(space.Info().Words)
	return naiveFigures{
		frequency: or(n.Frequency, max(size-frequent, 0)/size),
		target:    or(n.Target, scaled(publishedTarget)),
		nearest:   [...]float64{Opponent: or(n.Opponent, 0), Neutral: or(n.Neutral, 0), Assassin: or(n.Assassin, scaled(publishedAssassin))},
	}
}
