package codenames

import (
	"container/heap"
	"context"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/internal/listed"
	"github.com/cluedb/cluedb/solve/internal/listener"
	"github.com/cluedb/cluedb/store"
)

// Hearing a word in full takes thousands of dot products, so [Human] first estimates every
// word's promise from one product for each of the team's cards, and hears only the best.
const usualCandidates, candidatesPerClue = 45, 3

// rateCandidates rates about count of the most promising words that may be clues.
func (s *spymaster) rateCandidates(ctx context.Context, count int) (ratings []*rating, err error) {
	e, onlyHeadwords := s.newEstimator(ctx), s.listener.UsesLists
	try := func(words *store.Filter) (enough bool, err error) {
		queue, err := s.gather(ctx, e.promise, words, math.MaxInt)
		if err != nil {
			return false, err
		}
		ratings, err = s.rateFirst(ctx, append(queue, e.withoutVectors()...), count, onlyHeadwords)
		return len(ratings) >= 2*s.Limit, err // Some will be forms of better ones.
	}
	// Nearly every good clue is a headword within two links of a card, so others are tried
	// only if those are too few, or if the request names an engine.
	linked := slices.Collect(maps.Keys(e.Bonuses))
	if s.listener.UsesLists {
		var enough bool
		if s.Engine == "" || s.Engine == store.Auto {
			s.report(store.Scan)
			enough, err = try(listed.Filter(s.space, linked))
		} else {
			err = s.nearThenAll(ctx, linked, try)
			enough = len(ratings) >= 2*s.Limit
		}
		if enough || err != nil {
			return ratings, err
		}
	}
	onlyHeadwords = false
	err = s.nearThenAll(ctx, linked, try)
	return ratings, err
}

// rateFirst rates words in order of promise, until about count of them are within the request's limits.
func (s *spymaster) rateFirst(ctx context.Context, queue prospects, count int, onlyHeadwords bool) (ratings []*rating, err error) {
	const smallestBatch, largestBatch = 32, 256
	heap.Init(&queue)
	for len(queue) > 0 && len(ratings) < count*3/4 { // A few short are not worth another batch.
		var batch []solve.Term
		for size := min(max(count-len(ratings), smallestBatch), largestBatch); len(queue) > 0 && len(batch) < size; heap.Pop(&queue) {
			word, rank := queue[0].word, int(queue[0].rank)
			if onlyHeadwords && !hasOwnList(word) || !s.forbidden.sayable(word, rank) || !s.allows(word, rank) {
				continue
			}
			if term, ok := s.space.Recognize(word); ok {
				batch = append(batch, term)
			}
		}
		heard, err := s.hear(ctx, batch...)
		if err != nil {
			return nil, err
		}
		for _, r := range heard {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			s.keepEligible(r)
			if len(r.Targets) >= s.MinTargets {
				s.choose(r)
				ratings = append(ratings, r)
			}
		}
	}
	return ratings, nil
}

// An estimator gives each word its promise.
type estimator struct {
	*task
	listener.Sketch
	scale       listener.Scale
	byFrequency bool
}

// newEstimator sets the task's queries: the sketch's and, if the request limits cosines,
// every card's own vector after those.
func (s *spymaster) newEstimator(ctx context.Context) *estimator {
	e := &estimator{s.task, s.hearer.Sketch(ctx, s.team), s.hearer.Scale, s.space.Info().ByFrequency}
	s.queries = e.Queries
	if s.Threshold != nil || s.Margin != nil {
		s.queries = slices.Concat(e.Queries, s.vectors)
	}
	return e
}

// promise adds up how well a word fits its best cards, less a cost for being rare.
func (e *estimator) promise(word *store.Estimate) float32 {
	const evenOdds, costOfRarity = 3, 0.05
	team := len(e.team)
	if len(word.Similarities) > team && !e.mayMeetLimits(word.Similarities[team:], word.Slack) {
		return ruledOut
	}
	var buffer [MaxTargets + 1]float32
	best, bonuses := buffer[:0:e.MaxTargets+1], e.Bonuses[strings.ToLower(word.Word)]
	for i, similarity := range word.Similarities[:team] {
		excess := e.scale.Of(similarity) - evenOdds
		if bonuses != nil {
			excess += bonuses[i]
		}
		// Beyond the least number, a card that does not fit is simply not a target.
		if excess > 0 || len(best) < e.MinTargets || excess > best[e.MinTargets-1] {
			best = insertSorted(best, excess)
		}
	}
	var promise float32
	for i, excess := range best {
		if i < e.MinTargets || excess > 0 {
			promise += excess / (2 + max(excess, -excess))
		}
	}
	if e.byFrequency {
		promise -= costOfRarity * float32(bits.Len(uint(word.Rank)))
	}
	return promise
}

func (e *estimator) mayMeetLimits(cosines []float32, slack float32) bool {
	danger := float32(-2)
	for _, card := range e.bad {
		danger = max(danger, cosines[card])
	}
	var buffer [MaxTargets + 1]float32
	weakest := nearest(buffer[:e.MinTargets+1], cosines, e.team)[e.MinTargets-1]
	return e.meetsLimits(weakest+slack, danger-slack)
}

// withoutVectors returns the linked words that the model lacks, which no pass over it meets.
func (e *estimator) withoutVectors() (queue prospects) {
	// Having no cosines, such a word is taken to be as near as its bonus suggests.
	estimate := store.Estimate{Rank: e.space.Info().Words + 1, Similarities: make([]float32, len(e.team))}
	for word, bonuses := range e.Bonuses {
		if slices.Max(bonuses) < listener.LinkBonus {
			continue
		}
		if _, ok := listed.Get(e.space, word); ok {
			continue
		}
		for i, bonus := range bonuses {
			estimate.Similarities[i] = e.scale.Mean + bonus*e.scale.Deviation
		}
		estimate.Word = word
		queue = append(queue, prospect{priority: e.promise(&estimate), rank: int32(estimate.Rank), word: word})
	}
	return queue
}
