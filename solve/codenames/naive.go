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

// thresholds scales the published thresholds to the model. As many words stay frequent enough, and each distance
// stays as many standard deviations from that of unrelated words. Distances are rounded as the published ones are.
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
		nearest: [...]float64{
			Opponent: or(n.Opponent, 0), Neutral: or(n.Neutral, 0), Assassin: or(n.Assassin, scaled(publishedAssassin)),
		},
	}
}

// naiveFigures are what [Naive] grades a clue by, or its thresholds for them.
type naiveFigures struct {
	frequency float64
	target    float64               // the distance to the farthest target
	nearest   [Assassin + 1]float64 // the distance to each side's nearest card, or +Inf if it has none
}

func distanceOf(cosine float64) float64 { return (1 - cosine) / 2 }

// sidesToAvoid holds each side's weight in a grade.
var sidesToAvoid = []struct {
	side   Side
	weight float64
}{{Neutral, 1}, {Opponent, 2}, {Assassin, 3}}

func (f naiveFigures) within(thresholds naiveFigures) bool {
	for _, s := range sidesToAvoid {
		if f.nearest[s.side] < thresholds.nearest[s.side] {
			return false
		}
	}
	return f.frequency >= thresholds.frequency && f.target <= thresholds.target
}

func (f naiveFigures) grade(targets int) (float64, []Detail) {
	grade := 1.6*float64(targets) + 1.8*f.frequency - 3.5*f.target
	details := []Detail{{"frequency", f.frequency}, {"target_distance", f.target}}
	for _, s := range sidesToAvoid {
		if distance := f.nearest[s.side]; !math.IsInf(distance, 1) {
			grade += s.weight * distance
			details = append(details, Detail{s.side.String() + "_distance", distance})
		}
	}
	return grade, details
}

type naiveJudge struct {
	*task
	groups     map[string][][]int // those that each candidate is a neighbour of
	thresholds naiveFigures
}

// upperBound rules nothing out, since the candidates are few enough to rate them all.
func (*naiveJudge) upperBound(*store.Estimate) float32 { return math.MaxFloat32 }

func (j *naiveJudge) rate(c *Clue, entry store.Entry) (ok bool) {
	if !j.language.Sayable(c.Word, entry.Rank) {
		return false
	}
	described, figures := *c, j.measure(*c, entry.Rank)
	for _, group := range j.groups[c.Word] {
		aimed, allowed := j.aimAt(described, group)
		figures.target = distanceOf(float64(aimed.Weakest()))
		if !allowed || !leads(aimed) || !figures.within(j.thresholds) {
			continue
		}
		aimed.Score, aimed.Details = figures.grade(len(group))
		if !ok || aimed.Score > c.Score {
			*c, ok = aimed, true
		}
	}
	return ok
}

// measure returns the figures that do not depend on the targets.
func (j *naiveJudge) measure(c Clue, rank int) naiveFigures {
	f := naiveFigures{frequency: 1}
	if info := j.space.Info(); info.ByFrequency {
		f.frequency = float64(max(info.Words-rank, 0)) / float64(info.Words)
	}
	for side := range f.nearest {
		f.nearest[side] = math.Inf(1)
	}
	for _, card := range j.bad {
		side := max(j.Cards[card].Side, Opponent) // A card of unknown side may be theirs.
		f.nearest[side] = min(f.nearest[side], distanceOf(float64(c.Similarities[card])))
	}
	return f
}
