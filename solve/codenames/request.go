package codenames

import (
	"cmp"
	"errors"
	"slices"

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
	// Candidates, unless nil, reports whether a word may be the clue.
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

// A Clue is a word and the cards that it is meant for. Cards are given by their
// places in the [Request].
type Clue struct {
	Word string
	// Targets are the cards that it is for, nearest first.
	Targets []int
	// Reasons holds a few words on why for each of the Targets, from strategies that know.
	Reasons []string
	// Probabilities holds each card's probability of being picked first by a person, from
	// strategies that know it.
	Probabilities []float64
	// Similarities holds the word's cosine to every card.
	Similarities []float32
	// Danger is the nearest card to avoid, or -1 if there is none.
	Danger int
	// Score is the strategy's own measure; more is better.
	Score float64
	// Chance is the probability that all targets are found, from strategies that know it.
	Chance float64
	// Details are the strategy's own figures, the same for each of its clues.
	Details []Detail
	// Warning, unless empty, is what a spymaster should know before saying it.
	Warning string
}

// A Detail is a named figure of a [Clue].
type Detail struct {
	Name  string
	Value float64
}

// Weakest returns the cosine to the farthest target, or 0 if there is none.
func (c Clue) Weakest() float32 {
	if len(c.Targets) == 0 {
		return 0
	}
	return c.Similarities[c.Targets[len(c.Targets)-1]]
}

// Margin returns how much nearer the farthest target is than the nearest card to
// avoid. It reports false if there is no such card, or no target.
func (c Clue) Margin() (float32, bool) {
	if c.Danger < 0 || len(c.Targets) == 0 {
		return 0, false
	}
	return c.Weakest() - c.Similarities[c.Danger], true
}

// nearestFirst orders places by similarity. Ties go by name, since the order of
// the cards may betray the key.
func nearestFirst(places []int, similarities []float32, name func(place int) string) {
	slices.SortFunc(places, func(a, b int) int {
		if order := cmp.Compare(similarities[b], similarities[a]); order != 0 {
			return order
		}
		return cmp.Compare(name(a), name(b))
	})
}

// leads reports whether every target is nearer than every card to avoid.
func leads(c Clue) bool {
	margin, ok := c.Margin()
	return !ok || margin > 0
}
