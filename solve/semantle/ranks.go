package semantle

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// This file uses what the game says besides scores: ranks, cold marks and [Nearest].

// mistypePriors returns each score's prior of being wrong. Ranks rise with scores in any model, so a
// score that is out of order with several others is wrong. If two contradict only each other, either may be.
func mistypePriors(guesses []guess, nearest Nearest) []float64 {
	results := make([]Result, len(guesses))
	for i, g := range guesses {
		results[i] = g.Result
	}
	if nearest != (Nearest{}) {
		results = append(results, Result{Score: nearest.First, Rank: TopRank - 1},
			Result{Score: nearest.Tenth, Rank: TopRank - 10}, Result{Score: nearest.Thousandth, Rank: 1})
	}
	priors := slices.Repeat([]float64{mistypeRate}, len(results))
	for range mostMistyped + 1 {
		conflicts := make([]float64, len(results))
		for i, a := range results {
			for j, b := range results {
				if outranks(a, b) && a.Score < b.Score-orderSlack {
					conflicts[i]++
					conflicts[j]++
				}
			}
		}
		worst := floats.MaxIdx(conflicts)
		if conflicts[worst] < 2 {
			for i, count := range conflicts {
				priors[i] = max(priors[i], count/2)
				if count == 0 && results[i].Rank > 0 {
					priors[i] /= 10 // Its rank confirms it.
				}
			}
			break
		}
		priors[worst], results[worst] = 0.99, Result{}
	}
	return priors[:len(guesses)]
}

// orderSlack, in points, is needed because the page may count its thousand words with or without the secret.
const orderSlack = 0.5

// outranks reports whether the game placed a at least as near to the secret as b.
func outranks(a, b Result) bool { return a.Rank > 0 && (b.Rank > 0 && a.Rank >= b.Rank || b.Cold) }

// knownNeighbour returns the place of a near neighbour of the secret whose score is known, and that score.
func (r *history) knownNeighbour() (place int, score float64, ok bool) {
	const ideal, nearest, farthest = 10, 4, 30
	if r.opts.Nearest != (Nearest{}) {
		return ideal, r.opts.Nearest.Tenth, true
	}
	for _, g := range r.guesses {
		if at := TopRank - g.Rank; at >= nearest && at <= farthest && (!ok || at < place) {
			place, score, ok = at, g.Score, true
		}
	}
	return place, score, ok
}

// A neighbour scores a little more than its cosine predicts, with a wide spread.
const knownBias, knownSpread = 0.03, 0.09

// weighNeighbourhoods shifts probability among the likeliest hypotheses. If the secret's tenth neighbour scores
// high, the secret is in a dense region, and probably is in our model too.
func (r *history) weighNeighbourhoods(ctx context.Context, leaders []hypothesis) error {
	place, score, ok := r.knownNeighbour()
	if !ok || len(leaders) < 2 {
		return nil
	}
	before, after := make([]float64, len(leaders)), make([]float64, len(leaders))
	for i, h := range leaders {
		cosine, ok := r.neighbourCosines[[2]int{h.rank, place}]
		if !ok {
			neighbours, err := r.search(ctx, r.vector(h.word), place+1, nil)
			if err != nil || len(neighbours) <= place {
				return err
			}
			cosine = float64(neighbours[place].Similarity)
			r.neighbourCosines[[2]int{h.rank, place}] = cosine
		}
		before[i], after[i] = h.logJoint, h.logJoint
		switch {
		case !h.exact:
			miss := (score/100 - h.offset - h.slope*(cosine-r.space.Profile().Mean) - knownBias) / knownSpread
			after[i] -= 2.5 * math.Log1p(miss*miss/4) // Student's t, with 4 degrees of freedom
		case math.Abs(100*cosine-score) <= rounding:
			after[i] += math.Log(100 * knownSpread / lastDigit)
		default:
			after[i] += math.Log(0.1) // The game may rank other words than we have.
		}
	}
	// The other hypotheses were not tested, so these keep the total probability that they had.
	shift := floats.LogSumExp(before) - floats.LogSumExp(after)
	for i := range leaders {
		leaders[i].logJoint = after[i] + shift
	}
	return nil
}
