package codenames

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve"
)

// plain is the human spymaster with a guesser that goes by the cosine alone.
type plain struct{ Human }

func (plain) Guess(ctx context.Context, space *solve.Space, turn Turn) ([]Guess, error) {
	return guessNearest(ctx, space, turn)
}

func resolveAll(t testing.TB, space *solve.Space, words ...string) (terms []solve.Term) {
	t.Helper()
	for _, word := range words {
		term, ok := space.Recognize(word)
		if !ok {
			t.Fatalf("the model lacks %q", word)
		}
		terms = append(terms, term)
	}
	return terms
}

// layOut reads the cards of the team, the opponent, the neutral side and the assassin.
func layOut(t testing.TB, space *solve.Space, sides ...string) (cards []Card) {
	t.Helper()
	for i, words := range sides {
		for _, term := range resolveAll(t, space, strings.Fields(words)...) {
			cards = append(cards, Card{term, Team + Side(i)})
		}
	}
	return cards
}

// coverAll asks for clues for all the team's cards.
func coverAll(t testing.TB, space *solve.Space, limit int, sides ...string) Request {
	t.Helper()
	return Request{Cards: layOut(t, space, sides...), MinTargets: len(strings.Fields(sides[0])), Limit: limit}
}

func dealBoard(t testing.TB, words []solve.Term, seed uint64) []Card {
	t.Helper()
	cards, err := Deal(words, 25, seed)
	if err != nil {
		t.Fatal(err)
	}
	return cards
}

func askHuman(t testing.TB, h Human, space *solve.Space, req Request) []Clue {
	t.Helper()
	clues, err := h.Clues(t.Context(), space, req)
	if err != nil {
		t.Fatal(err)
	}
	return clues
}

func clueWords(clues []Clue) (words []string) {
	for _, clue := range clues {
		words = append(words, clue.Word)
	}
	return words
}

func spellOut(cards []Card, clue Clue) string {
	var targets []string
	for _, card := range clue.Targets {
		targets = append(targets, cards[card].Typed)
	}
	return fmt.Sprintf("%s %v %.0f%%", clue.Word, targets, 100*clue.Chance)
}
