package codenames

import (
	"context"
	"slices"

	"github.com/cluedb/cluedb/solve"
)

// A Strategy is a way to play both roles.
type Strategy interface {
	Spymaster
	Guesser
}

// A Spymaster is a way to find clues.
type Spymaster interface {
	// Clues returns legal clues that meet the request, best first; perhaps none.
	Clues(ctx context.Context, space *solve.Space, req Request) ([]Clue, error)
}

// A Guesser is a way to find the cards that a clue means.
type Guesser interface {
	// Guess returns every card, best first. Those to touch come first, in order.
	Guess(ctx context.Context, space *solve.Space, turn Turn) ([]Guess, error)
}

// A Turn is what a guesser knows. Its cards are terms, so it cannot see the key.
type Turn struct {
	// Clue has no vector if the model lacks the word.
	Clue solve.Term
	// N is how many cards are still to find for the clue, or [Unlimited]. A clue
	// of 0 says that none of the team's cards is near it.
	N int
	// ExtraOnly means that N is 0 because the clue's cards have been found, which
	// leaves the one extra guess.
	ExtraOnly bool
	// Cards are the cards that are not covered.
	Cards []solve.Term
	// Unfinished lists the team's earlier clues that still have cards to find.
	Unfinished []Unfinished
	// Left and OpponentLeft count the cards that each team has still to find. They are
	// zero if that is not known, or if no other team takes turns.
	Left, OpponentLeft int
}

// check refuses vectors that are not the model's. Only a clue may have none.
func (t Turn) check(space *solve.Space) error {
	clues := []solve.Term{t.Clue}
	for _, old := range t.Unfinished {
		clues = append(clues, old.Clue)
	}
	clues = slices.DeleteFunc(clues, func(clue solve.Term) bool { return clue.Vector == nil })
	return checkTerms(space, append(clues, t.Cards...)...)
}

// An Unfinished is an earlier clue, and how many of its cards were not found.
type Unfinished struct {
	Clue solve.Term
	Left int
}

// A Guess is a guesser's view of one card.
type Guess struct {
	Card       int // its place among the cards
	Similarity float32
	// Probability is that of a person picking this card first.
	Probability float64
	// Pick is whether the guesser would touch it this turn.
	Pick bool
	// Reason is a few words on what links it to the clue, if the guesser knows of a link.
	Reason string
}
