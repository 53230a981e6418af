package codenames

import (
	"errors"
	"slices"
	"testing"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
	"github.com/cluedb/cluedb/store"
)

func TestCardsAreLookedUpBySide(t *testing.T) {
	space := solvetest.Starter(t)
	cards, err := Cards(space, map[Side][]string{Assassin: {"Ice Cream"}, Team: {"dog"}})
	if err != nil || len(cards) != 2 || cards[0].Side != Team || cards[1].Typed != "Ice Cream" ||
		cards[1].Keys[0] != "ice_cream" {
		t.Errorf("got %v, %v", cards, err)
	}
	for word, want := range map[string]error{"DOG": ErrRequest, "qzxv": store.ErrNotFound} {
		if _, err := Cards(space, map[Side][]string{Team: {"dog"}, Neutral: {word}}); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", word, err, want)
		}
	}
}

func TestTermsOfAnotherModelAreRefused(t *testing.T) {
	space := solvetest.Starter(t)
	dog, foreign := resolveAll(t, space, "dog")[0], solve.Term{Typed: "cat", Vector: slices.Repeat([]float32{1}, 300)}
	for _, s := range []Strategy{Human{}, Naive{}, Centroid{}, Cluster{}, Cipher{}} {
		for _, card := range []Card{{foreign, Neutral}, {solve.Term{Typed: "cat"}, Team}, {dog, Assassin + 1}} {
			_, err := s.Clues(t.Context(), space, Request{Cards: []Card{{dog, Team}, card}})
			if !errors.Is(err, ErrRequest) {
				t.Errorf("%T, %s of %v: %v", s, card.Typed, card.Side, err)
			}
		}
		for i, turn := range []Turn{
			{Clue: foreign, Cards: []solve.Term{dog}},
			{Clue: dog, Cards: []solve.Term{foreign}},
			{Clue: dog, Cards: []solve.Term{dog}, Unfinished: []Unfinished{{foreign, 1}}},
		} {
			if _, err := s.Guess(t.Context(), space, turn); !errors.Is(err, ErrRequest) {
				t.Errorf("%T, turn %d: %v", s, i, err)
			}
		}
	}
	if _, err := (Human{}).Rate(space, Request{Cards: []Card{{dog, Team}}}, foreign, 1); !errors.Is(err, ErrRequest) {
		t.Errorf("rating: %v", err)
	}
}
