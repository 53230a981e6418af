package semantle

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/cluedb/cluedb/store"
)

// This file holds the ways in which words come to an agent's mind.

// nearestNew returns the unspent words nearest to a point that are recalled on this
// turn or, if there are none, those that are not.
func (r *record) nearestNew(ctx context.Context, target []float32, limit int) ([]Suggestion, error) {
	for fetch := 4 * (min(max(limit, 0), r.space.Info().Words) + 4); ; fetch *= 4 {
		matches, err := r.search(ctx, target, fetch, r.opts.Candidates)
		if err != nil {
			return nil, err
		}
		var recalled, forgotten []Suggestion
		for _, m := range matches {
			switch {
			case r.spent[m.Word], r.english.offensive(m.Word):
			case r.recalls(m.Rank):
				recalled = append(recalled, Suggestion{Word: m.Word})
			default:
				forgotten = append(forgotten, Suggestion{Word: m.Word})
			}
		}
		if len(recalled) >= limit || len(matches) < fetch {
			return firstOf(append(recalled, forgotten...), limit), nil
		}
	}
}

// atRandom draws unspent words, the familiar ones more often.
func (r *record) atRandom(ctx context.Context, limit int) ([]Suggestion, error) {
	// Drawing a few to spare costs less than looking every word up.
	const spare = 10
	drawn, err := r.draw(ctx, nil, min(max(limit, 0), r.space.Info().Words)+spare, r.turn(), func(store.Estimate) float64 { return 0 })
	var suggestions []Suggestion
	for _, d := range drawn {
		if len(suggestions) < limit && !r.english.offensive(d.word) {
			suggestions = append(suggestions, Suggestion{Word: d.word})
		}
	}
	return suggestions, err
}

// A ticket is a word that was drawn.
type ticket struct {
	word                string
	rank                int
	logWeight, priority float64
	// logChance is that of being drawn.
	logChance float64
}

// draw samples up to size unspent words, each with a weight of its familiarity times
// exp(logLikelihood). It is priority sampling: a heavy word is sure to be drawn, and a
// light one stands in for those that were not.
func (r *record) draw(ctx context.Context, queries [][]float32, size int, seed uint64, logLikelihood func(store.Estimate) float64) ([]ticket, error) {
	size = min(size, r.space.Info().Words)
	var (
		mu    sync.Mutex
		drawn []ticket
		bar   = math.Inf(-1) // the highest priority that was dropped
	)
	trim := func() {
		slices.SortFunc(drawn, func(a, b ticket) int { return cmp.Or(cmp.Compare(b.priority, a.priority), a.rank-b.rank) })
		if len(drawn) > size {
			drawn, bar = drawn[:size], max(bar, drawn[size].priority)
		}
	}
	err := r.scan(ctx, queries, r.opts.Candidates, func(estimates []store.Estimate) {
		mu.Lock()
		defer mu.Unlock()
		for _, e := range estimates {
			luck, fit := lot(seed, e.Rank), logLikelihood(e)
			boost := r.english.roughFamiliarity(e.Rank) / luck
			// The exponent bounds the logarithm, which most words are then spared.
			if _, exponent := math.Frexp(boost); fit+float64(exponent)*math.Ln2 <= bar {
				continue
			}
			if priority := fit + math.Log(boost); priority > bar && !r.spent[e.Word] {
				drawn = append(drawn, ticket{word: e.Word, rank: e.Rank, logWeight: priority + math.Log(luck), priority: priority})
			}
		}
		if len(drawn) > 2*size {
			trim()
		}
	})
	trim()
	for i := range drawn {
		drawn[i].logChance = min(0, drawn[i].logWeight-bar)
	}
	return drawn, err
}
