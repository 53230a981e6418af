package codenames

import (
	"context"
	"fmt"

	"github.com/cluedb/cluedb/solve"
)

// Rate judges a person's own clue for n cards, however bad; [Illegal] says whether
// it may be given. Its targets are the n of the team's cards that a person is likeliest
// to pick, or all if there are fewer. For [Unlimited] they are as many as are worth trying
// for, and for 0 there are none. The request's limits on the clue do not count.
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
	t, err := newTask(space, Request{Cards: req.Cards, Race: req.Race, Left: req.Left, OpponentLeft: req.OpponentLeft}, MaxTargets)
	if err != nil {
		return Clue{}, err
	}
	if n > 0 {
		t.MaxTargets = min(n, t.MaxTargets)
		t.MinTargets = t.MaxTargets
	}
	ctx := context.Background()
	s, err := h.newSpymaster(ctx, t, peopleFor(space))
	if err != nil {
		return Clue{}, err
	}
	heard, err := s.hear(ctx, word)
	if err != nil {
		return Clue{}, err
	}
	r := heard[0]
	if n == 0 {
		r.Targets = nil
	} else {
		s.choose(r)
	}
	return s.explain(r), nil
}
