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
	"github.com/cluedb/cluedb/solve/codenames/internal/legal"
	"github.com/cluedb/cluedb/solve/internal/listed"
	"github.com/cluedb/cluedb/solve/internal/listener"
	"github.com/cluedb/cluedb/store"
)

// A preselection picks the words that [Human] rates in full. A full rating takes thousands of dot products, so
// every word first gets a rough score from one product for each of the team's cards.
type preselection struct {
	*spymaster
	listener.Approximation
	byFrequency   bool
	count         int // about how many words to rate
	onlyHeadwords bool
}

// rateCandidates rates about count legal words, those of the highest rough score.
func (s *spymaster) rateCandidates(ctx context.Context, count int) ([]*rating, error) {
	p := preselection{
		spymaster: s, Approximation: s.listener.Approximate(ctx, s.team),
		byFrequency: s.space.Info().ByFrequency, count: count,
	}
	s.queries = p.Queries
	if s.Threshold != nil || s.Margin != nil {
		s.queries = slices.Concat(p.Queries, s.vectors) // The limits apply to the cosines to the cards themselves.
	}
	linked := slices.Collect(maps.Keys(p.Bonuses))
	enough := 2 * s.Limit // Some will be dropped as forms of better ones.
	if s.weights.UsesLists {
		ratings, err := p.rateHeadwords(ctx, linked, enough)
		if err != nil || len(ratings) >= enough {
			return ratings, err
		}
	}
	return nearThenAll(ctx, s.task, linked, enough, p.rateBest)
}

// rateHeadwords rates only words that have an association list, as nearly every good clue does. Unless the
// request names an engine, it looks no further than the words within two links of a card.
func (p preselection) rateHeadwords(ctx context.Context, linked []string, enough int) ([]*rating, error) {
	p.onlyHeadwords = true
	if p.Engine != "" && p.Engine != store.Auto {
		return nearThenAll(ctx, p.task, linked, enough, p.rateBest)
	}
	p.reportEngine(store.Scan)
	return p.rateBest(ctx, listed.Filter(p.space, linked))
}

// rateBest rates words in order of rough score, until about p.count of them are within the request's limits.
func (p *preselection) rateBest(ctx context.Context, words *store.Filter) (ratings []*rating, err error) {
	const smallestBatch, largestBatch = 32, 256
	q, _, err := p.scan(ctx, p.priority, words, math.MaxInt)
	if err != nil {
		return nil, err
	}
	q = append(q, p.linksWithoutVectors()...)
	heap.Init(&q)
	for len(q) > 0 && len(ratings) < p.count*3/4 { // A small shortfall is not worth another batch.
		var batch []solve.Term
		size := min(max(p.count-len(ratings), smallestBatch), largestBatch)
		for ; len(q) > 0 && len(batch) < size; heap.Pop(&q) {
			word, rank := q[0].word, int(q[0].rank)
			if p.onlyHeadwords && !legal.HasOwnList(word) || !p.language.Sayable(word, rank) || !p.allows(word, rank) {
				continue
			}
			if term, ok := p.space.Recognize(word); ok {
				batch = append(batch, term)
			}
		}
		heard, err := p.hear(ctx, batch...)
		if err != nil {
			return nil, err
		}
		for i := 0; i < len(heard) && ctx.Err() == nil; i++ {
			p.keepEligible(heard[i])
			if len(heard[i].Targets) >= p.MinTargets {
				p.chooseNumber(heard[i])
				ratings = append(ratings, heard[i])
			}
		}
	}
	return ratings, ctx.Err()
}

// priority returns the rough score of a scanned word, or ruledOut if it cannot meet the request's limits.
func (p *preselection) priority(e *store.Estimate) float32 {
	toQueries, toCards := e.Similarities[:len(p.team)], e.Similarities[len(p.team):]
	if len(toCards) > 0 {
		danger := float32(-2)
		for _, card := range p.bad {
			danger = max(danger, toCards[card])
		}
		var buffer [MaxTargets + 1]float32
		weakest := nearest(buffer[:p.MinTargets+1], toCards, p.team)[p.MinTargets-1]
		if !p.meetsLimits(weakest+e.Slack, danger-e.Slack) {
			return ruledOut
		}
	}
	return p.roughScore(e.Word, e.Rank, toQueries)
}

// roughScore adds up how well a word fits its best cards, less a penalty for being rare.
func (p *preselection) roughScore(word string, rank int, cosines []float32) (score float32) {
	const evenOdds, rarityPenalty = 3, 0.05 // At the z-score evenOdds, a card is as likely to fit as not.
	var buffer [MaxTargets + 1]float32
	best, bonuses := buffer[:0:p.MaxTargets+1], p.Bonuses[strings.ToLower(word)]
	for i, cosine := range cosines {
		excess := p.listener.Scale.ZScore(cosine) - evenOdds
		if bonuses != nil {
			excess += bonuses[i]
		}
		// A card that does not fit counts only if it is needed to reach MinTargets.
		if excess > 0 || len(best) < p.MinTargets || excess > best[p.MinTargets-1] {
			best = insertSorted(best, excess)
		}
	}
	for i, excess := range best {
		if i < p.MinTargets || excess > 0 {
			score += excess / (2 + max(excess, -excess))
		}
	}
	if p.byFrequency {
		score -= rarityPenalty * float32(bits.Len(uint(rank)))
	}
	return score
}

// linksWithoutVectors returns the words in the cards' lists that the model lacks, and that a scan therefore
// misses. Each bonus stands in for the word's z-score.
func (p *preselection) linksWithoutVectors() (q queue) {
	rank, scale, cosines := p.space.Info().Words+1, p.listener.Scale, make([]float32, len(p.team))
	for word, bonuses := range p.Bonuses {
		if slices.Max(bonuses) < listener.LinkBonus {
			continue
		}
		if _, ok := listed.Get(p.space, word); ok {
			continue
		}
		for i, bonus := range bonuses {
			cosines[i] = scale.Mean + bonus*scale.Deviation
		}
		q = append(q, candidate{priority: p.roughScore(word, rank, cosines), rank: int32(rank), word: word})
	}
	return q
}
