package codenames

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"math/bits"
	"slices"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// groups yields the sets of least to most of the team's cards. Their number doubles with each card, so only
// sets within one chunk of the team are made.
func (t *task) groups(chunk, least, most int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for cards := range slices.Chunk(t.team, chunk) {
			for mask := uint(1); mask < 1<<len(cards); mask++ {
				if size := bits.OnesCount(mask); size < least || size > most {
					continue
				}
				var group []int
				for rest := mask; rest != 0; rest &= rest - 1 {
					group = append(group, cards[bits.TrailingZeros(rest)])
				}
				if !yield(group) {
					return
				}
			}
		}
	}
}

// aimAt returns a described clue with the group as its targets, and whether the request's limits allow that.
func (t *task) aimAt(c Clue, group []int) (Clue, bool) {
	c.Targets = slices.DeleteFunc(slices.Clone(c.Targets), func(card int) bool { return !slices.Contains(group, card) })
	return c, t.meetsLimits(c.Weakest(), c.Similarities[max(c.Danger, 0)])
}

// A groupSearch takes its candidates from the nearest neighbours of each group of the team's cards.
type groupSearch struct {
	*task
	// centres yields each group with its query vector. It must yield the same when it is called again.
	centres iter.Seq2[[]int, []float32]
	// choose finds clues among the candidates, given the groups that each is a neighbour of.
	choose func(candidates *store.Filter, groups map[string][][]int) ([]Clue, error)

	taken   []string      // the cards and the excluded words
	allowed *store.Filter // the request's candidates; made on first need, as that takes a pass over all words
}

// run takes count neighbours of each group. If they give no clue, as when all are forms of the cards, it
// tries once more with many more.
func (s groupSearch) run(ctx context.Context, count int) ([]Clue, error) {
	const widening = 20
	if count < 0 {
		return nil, fmt.Errorf("%w: a clue from %d neighbours", ErrRequest, count)
	}
	s.taken = slices.Concat(s.OtherCards, s.Exclude)
	for _, card := range s.Cards {
		s.taken = append(s.taken, card.Keys...)
	}
	count = min(count, s.space.Info().Words)
	for _, count := range []int{count, widening * count} {
		groups := map[string][][]int{}
		for group, centre := range s.centres {
			matches, err := s.neighbours(ctx, centre, count)
			if err != nil {
				return nil, err
			}
			for _, match := range matches {
				groups[match.Word] = append(groups[match.Word], group)
			}
		}
		clues, err := s.choose(s.space.FilterOf(slices.Collect(maps.Keys(groups))...), groups)
		if err != nil || len(clues) > 0 {
			return clues, err
		}
	}
	return nil, nil
}

// neighbours returns the request's candidates that are nearest to centre.
func (s *groupSearch) neighbours(ctx context.Context, centre []float32, count int) ([]store.Match, error) {
	if ctx.Err() != nil || solve.Length(centre) == 0 {
		return nil, ctx.Err()
	}
	if s.Candidates != nil && s.allowed == nil {
		const oversampling = 5
		matches, err := s.nearest(ctx, centre, oversampling*count)
		matches = slices.DeleteFunc(matches, func(m store.Match) bool { return !s.Candidates(m.Word, m.Rank) })
		if err != nil || len(matches) >= count {
			return matches[:min(count, len(matches))], err
		}
		keep := func(word string, rank int) bool { return ctx.Err() == nil && s.Candidates(word, rank) }
		s.allowed = s.space.Filter(keep)
	}
	return s.nearest(ctx, centre, count)
}

func (s *groupSearch) nearest(ctx context.Context, centre []float32, count int) ([]store.Match, error) {
	var plan store.Plan
	matches, err := s.space.Search(ctx, centre, store.SearchOptions{
		Limit: count, Filter: s.allowed, Exclude: s.taken, Engine: s.Engine, Plan: &plan,
	})
	if s.Plan != nil {
		s.Plan.Engine, s.Plan.Visited = plan.Engine, s.Plan.Visited+plan.Visited
	}
	return matches, err
}
