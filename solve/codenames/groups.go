package codenames

import (
	"math/bits"
	"slices"
)

// everyGroup returns the sets of the team's cards that a clue may be for. Their
// number doubles with each card, so a long list is taken a part at a time.
func (t *task) everyGroup() (groups [][]int) {
	for cards := range slices.Chunk(t.team, MaxTargets) {
		groups = append(groups, subsets(cards, t.MinTargets, t.MaxTargets)...)
	}
	return groups
}

// smallGroups returns the sets of the team's cards to search around: every small one,
// and the whole team.
func (t *task) smallGroups() [][]int {
	const mostGrouped = 10 // cards at a time
	groups := [][]int{t.team}
	for cards := range slices.Chunk(t.team, mostGrouped) {
		groups = append(groups, subsets(cards, min(t.MinTargets, 3), min(t.MaxTargets, 3))...)
	}
	return groups
}

func subsets(cards []int, least, most int) (sets [][]int) {
	for mask := uint(1); mask < 1<<len(cards); mask++ {
		if size := bits.OnesCount(mask); size < least || size > most {
			continue
		}
		var set []int
		for rest := mask; rest != 0; rest &= rest - 1 {
			set = append(set, cards[bits.TrailingZeros(rest)])
		}
		sets = append(sets, set)
	}
	return sets
}

// aimAt returns a described clue with the group for its targets, and whether the
// request's limits allow that.
func (t *task) aimAt(c Clue, group []int) (Clue, bool) {
	c.Targets = slices.DeleteFunc(slices.Clone(c.Targets), func(card int) bool { return !slices.Contains(group, card) })
	return c, t.meetsLimits(c.Weakest(), c.Similarities[max(c.Danger, 0)])
}
