package codenames

import (
	"errors"

	"github.com/cluedb/cluedb/store"
)

// MaxTargets is the most cards that one clue can be for.
const MaxTargets = 12

// ErrRequest is returned for a request that contradicts itself, and for a card or a clue
// whose vector does not suit the model.
var ErrRequest = errors.New("impossible request")

// A Request asks for clues.
type Request struct {
	// Cards are the cards still on the table. At least one is the team's.
	Cards []Card
	// OtherCards names the uncovered cards that are not in Cards, such as those that the model lacks.
	// They are neither targets nor avoided, but they make the same clues illegal as any card.
	OtherCards []string
	// Race says that the other team takes turns too, so that its cards left count.
	Race bool
	// Left and OpponentLeft count the cards that each team has still to find, if Cards lacks some.
	Left, OpponentLeft int
	// MinTargets and MaxTargets bound the clue's number. Zero leaves it to the strategy.
	MinTargets, MaxTargets int
	// Threshold, unless nil, is the least cosine to each target.
	Threshold *float64
	// Margin, unless nil, is the least [Clue.Margin].
	Margin *float64
	// Exclude lists words that, with their forms, may not be the clue.
	Exclude []string
	// Candidates, unless nil, holds the only words that may be.
	Candidates func(word string, rank int) bool
	// Limit is how many clues to return. Zero means one.
	Limit int
	// Engine finds the candidates: Scan rates every word, and a graph those near
	// the team's cards. By default a graph serves only large models.
	Engine store.Engine
	// Plan, unless nil, is filled in.
	Plan *store.Plan
}

// opponentLeft is 0 if no other team takes turns.
func (req Request) opponentLeft() int {
	if !req.Race {
		return 0
	}
	return max(req.count(Opponent), req.OpponentLeft)
}

func (req Request) count(side Side) (n int) {
	for _, card := range req.Cards {
		if card.Side == side {
			n++
		}
	}
	return n
}
