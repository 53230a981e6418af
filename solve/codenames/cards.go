package codenames

import (
	"fmt"
	"maps"
	"slices"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// Cards looks up the words of each side, as [solve.Space.Recognize] does. It fails with
// [store.ErrNotFound] for words that the model lacks, and with [ErrRequest] for one
// that comes twice.
func Cards(space *solve.Space, words map[Side][]string) ([]Card, error) {
	var (
		cards   []Card
		unknown []string
		seen    = map[string]bool{}
	)
	for _, side := range slices.Sorted(maps.Keys(words)) {
		for _, word := range words[side] {
			if seen[solve.Fold(word)] {
				return nil, fmt.Errorf("%w: the card %q comes twice", ErrRequest, word)
			}
			seen[solve.Fold(word)] = true
			if term, ok := space.Recognize(word); ok {
				cards = append(cards, Card{term, side})
			} else {
				unknown = append(unknown, word)
			}
		}
	}
	if len(unknown) > 0 {
		return nil, fmt.Errorf("%w: %q", store.ErrNotFound, unknown)
	}
	return cards, nil
}

// checkTerms refuses terms without a vector of the model's width.
func checkTerms(space *solve.Space, terms ...solve.Term) error {
	for _, term := range terms {
		if want := space.Info().Dimensions; len(term.Vector) != want {
			return fmt.Errorf("%w: %.60q has a vector of %d dimensions, but the model has %d", ErrRequest, term.Typed, len(term.Vector), want)
		}
	}
	return nil
}
