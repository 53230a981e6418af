package codenames

import (
	"math"

	"github.com/cluedb/cluedb/store"
)

// naiveFigures are what [Naive] grades a clue by, or its thresholds for them.
type naiveFigures struct {
	frequency float64
	target    float64               // the distance to the farthest target
	nearest   [Assassin + 1]float64 // that to each side's nearest card; infinite without one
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

// ceiling has every candidate rated, as they are few.
func (*naiveJudge) ceiling(*store.Estimate) float32 { return math.MaxFloat32 }

func (j *naiveJudge) rate(c *Clue, entry store.Entry) (ok bool) {
	if !j.forbidden.sayable(c.Word, entry.Rank) {
		return false
	}
	described, figures := *c, j.measure(*c, entry.Rank)
	for _, group := range j.groups[c.Word] {
		aimed, allowed := j.aimAt(described, group)
		if figures.target = distanceOf(float64(aimed.Weakest())); !allowed || !leads(aimed) || !figures.within(j.thresholds) {
			continue
		}
		if aimed.Score, aimed.Details = figures.grade(len(group)); !ok || aimed.Score > c.Score {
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
