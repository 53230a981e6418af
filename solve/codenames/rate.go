package codenames

import (
	"fmt"

	"github.com/cluedb/cluedb/solve"
)

// Rate judges a person's own clue for n cards, however bad; [Illegal] says whether
// it may be given. Its targets are the team's n nearest cards, or all if there are
// fewer. For [Unlimited] they are as many as are worth trying for, and for 0 there
// are none. Only the request's Cards and Race count.
func (h Human) Rate(space *solve.Space, req Request, word solve.Term, n int) (Clue, error) {
	if word.Vector == nil {
		return Clue{}, fmt.Errorf("%w: the model does not know the clue %.60q", ErrRequest, word.Typed)
	}
	if err := checkTerms(space, word); err != nil {
		return Clue{}, err
	}
	if n < Unlimited {
		return Clue{}, fmt.Errorf("%w: a clue for %d cards", ErrRequest, n)
	}
	t, err := newTask(space, Request{Cards: req.Cards, Race: req.Race}, MaxTargets)
	if err != nil {
		return Clue{}, err
	}
	clue := t.describe(word.Typed, word.Vector)
	if n == 0 {
		clue.Targets = nil
		return clue, nil
	}
	if n != Unlimited {
		t.MaxTargets = min(n, t.MaxTargets)
		t.MinTargets = t.MaxTargets
	}
	j := h.newJudge(t)
	rarity := 0.0
	if len(word.Keys) == 1 {
		entry, _ := space.Get(word.Keys[0])
		rarity = j.rarity(entry.Rank)
	}
	j.choose(&clue, word.Vector, t.MaxTargets, rarity)
	j.explain(&clue)
	return clue, nil
}
