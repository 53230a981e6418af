package listener

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Chance returns how often people find all of a clue's targets before any wrong card. weights are the
// [Reading.PickWeights] for that many targets.
//
// It is fitted apart from the picks. A card that a spymaster meant is found more often than
// its pick weight says, as the spymaster may see a link that the evidence misses.
func (r *Reading) Chance(weights []float64, targets, wrong []int) float64 {
	return 1 / (1 + math.Exp(-floats.Dot(r.weights.Chance[:], ChanceFeatures(weights, targets, wrong))))
}

// ChanceFeatures returns what the chance depends on: a constant, the log odds that the weakest
// target is picked before any wrong card, and the log of the number of targets.
func ChanceFeatures(weights []float64, targets, wrong []int) []float64 {
	// On real boards the wrong cards weigh at least this much. Without the floor, a meaningless clue for a list
	// with no cards to avoid would seem to have a fair chance.
	const leastAgainst = 2.5
	weakest, against := math.Inf(1), GiveUpWeight
	for _, card := range targets {
		weakest = min(weakest, weights[card])
	}
	for _, card := range wrong {
		against += weights[card]
	}
	return []float64{1, math.Log(weakest / max(against, leastAgainst)), math.Log(float64(len(targets)))}
}

// AllFirst returns the probability that every target is picked before any wrong card,
// given the targets' pick weights and the sum of the wrong ones.
func AllFirst(targets []float64, wrong float64) float64 {
	// This is inclusion-exclusion over the sets of targets that a wrong card is picked before.
	var from func(rest []float64, ahead float64) float64
	from = func(rest []float64, ahead float64) float64 {
		if len(rest) == 0 {
			return wrong / ahead
		}
		return from(rest[1:], ahead) - from(rest[1:], ahead+rest[0])
	}
	return min(max(from(targets, wrong), 0), 1)
}
