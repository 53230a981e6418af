package codenames_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
	"github.com/cluedb/cluedb/solve/hashed"
	"github.com/cluedb/cluedb/store"
)

var publishedStrategies = map[string]codenames.Strategy{
	"naive": codenames.Naive{}, "centroid": codenames.Centroid{}, "cluster": codenames.Cluster{},
	"cipher": codenames.Cipher{},
}

// cardsBySide looks up the team's cards, the opponent's, the neutral ones and the assassin.
func cardsBySide(t testing.TB, space *solve.Space, lists ...string) (cards []codenames.Card) {
	t.Helper()
	for i, list := range lists {
		for word := range strings.FieldsSeq(list) {
			term, ok := space.Resolve(word)
			if !ok {
				t.Fatalf("the model lacks %q", word)
			}
			cards = append(cards, codenames.Card{Term: term, Side: codenames.Team + codenames.Side(i)})
		}
	}
	return cards
}

func cluesFrom(t testing.TB, s codenames.Spymaster, space *solve.Space, req codenames.Request) []codenames.Clue {
	t.Helper()
	clues, err := s.Clues(t.Context(), space, req)
	if err != nil {
		t.Fatal(err)
	}
	return clues
}

// asSaid returns clues as "role 4".
func asSaid(clues []codenames.Clue) (said []string) {
	for _, clue := range clues {
		said = append(said, fmt.Sprint(clue.Word, " ", len(clue.Targets)))
	}
	return said
}

// hashModelOf returns the hash model of another's first words.
func hashModelOf(t testing.TB, space *solve.Space, words int) *solve.Space {
	t.Helper()
	return modelFrom(t, hashed.Source(func(yield func(string) bool) {
		for word, rank := range space.Words() {
			if rank > words || !yield(word) {
				return
			}
		}
	}))
}

func modelFrom(t testing.TB, src store.Source) *solve.Space {
	t.Helper()
	st, err := store.Open(store.Memory, store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer st.Close()
	if _, err := st.Import(t.Context(), "test", src, store.ImportOptions{NoIndex: true}); err != nil {
		t.Fatal(err)
	}
	snapshot, err := st.Model("test").Snapshot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return solve.NewSpace(snapshot)
}

// playAlone has a strategy play both roles on one model.
func playAlone(t testing.TB, s codenames.Strategy, space *solve.Space, sim codenames.Simulation) codenames.Report {
	t.Helper()
	sim.Spymaster = codenames.Player{Strategy: s, Space: space}
	sim.Guesser = sim.Spymaster
	report, err := sim.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// dealtFrom deals a board from those of the built-in cards that the model has.
func dealtFrom(t testing.TB, space *solve.Space, size int, seed uint64) []codenames.Card {
	t.Helper()
	var words []solve.Term
	for _, word := range codenames.Deck() {
		if term, ok := space.Resolve(word); ok {
			words = append(words, term)
		}
	}
	cards, err := codenames.Deal(words, size, seed)
	if err != nil {
		t.Fatal(err)
	}
	return cards
}
