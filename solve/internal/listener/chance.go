package listener

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Chance returns how often people find all of a clue's targets before any wrong card.
//
// It is fitted apart from the picks. A card that a spymaster meant is found more often than
// its pull says, as the spymaster may see a link that the evidence misses.
func (r *Reading) Chance(targets, wrong []int) float64 {
	return 1 / (1 + math.Exp(-floats.Dot(r.weights.Chance[:], r.Prospects(targets, wrong))))
}

// Prospects returns what the chance depends on: a constant, the log odds that the weakest
// target is picked before any wrong card, and the log of the number of targets.
func (r *Reading) Prospects(targets, wrong []int) []float64 {
	// Even the quietest real tables have this much against a target. With less, as in a list
	// without cards to avoid, a clue that means nothing would seem to have a fair chance.
	const leastAgainst = 2.5
	pulls, weakest, against := r.Pulls(len(targets)), math.Inf(1), NothingFits
	for _, card := range targets {
		weakest = min(weakest, pulls[card])
	}
	for _, card := range wrong {
		against += pulls[card]
	}
	return []float64{1, math.Log(weakest / max(against, leastAgainst)), math.Log(float64(len(targets)))}
}

// AllFirst returns the probability that every target is picked before any wrong card,
// given the targets' pulls and the sum of the wrong ones.
func AllFirst(targets []float64, wrong float64) float64 {
	// It includes and excludes over the sets of targets that a wrong card gets ahead of.
	var from func(rest []float64, ahead float64) float64
	from = func(rest []float64, ahead float64) float64 {
		if len(rest) == 0 {
			return wrong / ahead
		}
		return from(rest[1:], ahead) - from(rest[1:], ahead+rest[0])
	}
	return min(max(from(targets, wrong), 0), 1)
}
