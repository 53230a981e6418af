package codenames_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
	"github.com/cluedb/cluedb/solve/lexicon"
	"github.com/cluedb/cluedb/store"
)

// The estimates that a search goes by are at their coarsest on a hash model.
func TestCipherFindsWhatBruteForceDoes(t *testing.T) {
	space := hashModelOf(t, solvetest.Starter(t), 3000)
	for seed := range uint64(6) {
		cards := dealtFrom(t, space, 19, seed)
		req := codenames.Request{Cards: cards}
		if seed%2 == 0 { // So few words are left that no guess at the number holds.
			req.Candidates = func(_ string, rank int) bool { return rank%1000 == 0 }
		}
		clues := cluesFrom(t, codenames.Cipher{Words: 2900}, space, req)
		best := 0.0
		for word, rank := range space.Words() {
			if rank > 2900 || req.Candidates != nil && !req.Candidates(word, rank) {
				continue
			}
			entry, _ := space.Get(word)
			score := leadOf(entry.Vector, cards)
			if score > best && !slices.ContainsFunc(cards,
				func(c codenames.Card) bool { return lexicon.Related(word, c.Typed) }) {
				best = score
			}
		}
		if best == 0 && len(clues) == 0 {
			continue
		}
		if len(clues) == 0 || math.Abs(clues[0].Score-best) > 1e-6 {
			t.Errorf("board %d: got %q, want a score of %v", seed, asSaid(clues), best)
		}
	}
}

// leadOf returns the number of team cards ahead of all others, plus half the margin.
func leadOf(word []float32, cards []codenames.Card) float64 {
	var team, others []float32
	for _, card := range cards {
		if cosine := store.Cosine(word, card.Vector); card.Side == codenames.Team {
			team = append(team, cosine)
		} else {
			others = append(others, cosine)
		}
	}
	danger := slices.Max(others)
	team = slices.DeleteFunc(team, func(cosine float32) bool { return cosine <= danger })
	if len(team) == 0 {
		return 0
	}
	return float64(len(team)) + float64(slices.Min(team)-danger)/2
}

func TestCipherTellsATieFromAHair(t *testing.T) {
	space := solvetest.Space(t, strings.Fields("zebra yacht apple level tilted"),
		[][]float32{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {2, 1, 1}, {2, 1.0001, 1}})
	clues := cluesFrom(t, codenames.Cipher{}, space,
		codenames.Request{Cards: cardsBySide(t, space, "zebra yacht", "apple"), Limit: 2})
	if got, want := asSaid(clues), []string{"tilted 2", "level 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Vectors of a few whole numbers tie often.
func TestSelfPlayNeverGuessesWrong(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words, vectors := codenames.Deck(), [][]float32{}
	for range words {
		vector := []float32{1}
		for range 7 {
			vector = append(vector, float32(random.IntN(3)-1))
		}
		vectors = append(vectors, vector)
	}
	space := solvetest.Space(t, words, vectors)
	for s, games := range map[codenames.Strategy]int{codenames.Cipher{}: 40, codenames.Centroid{}: 3} {
		r := playAlone(t, s, space, codenames.Simulation{Games: games})
		if r.WrongGuesses.Value > 0 || r.FoundPerClue.Value < 1.5 {
			t.Errorf("%T: %v wrong guesses a game, %v cards a clue", s, r.WrongGuesses.Value, r.FoundPerClue.Value)
		}
	}
}

func ExampleCipherOdds() {
	for _, board := range [][3]int{{70_000, 19, 9}, {400_000, 25, 9}, {400_000, 19, 9}, {100, 5, 9}} {
		rate, bound := codenames.CipherOdds(board[0], board[1], board[2])
		fmt.Printf("%.3f %.3f\n", rate, bound)
	}
	// Output:
	// 0.531 0.758
	// 0.178 0.196
	// 0.987 1.000
	// 0.000 0.000
}

func BenchmarkCipher(b *testing.B) {
	starter := solvetest.Starter(b)
	for name, space := range map[string]*solve.Space{
		"starter": starter, "hashed": hashModelOf(b, starter, starter.Info().Words),
	} {
		b.Run(name, func(b *testing.B) {
			req := codenames.Request{Cards: dealtFrom(b, space, 25, 1)}
			for b.Loop() {
				cluesFrom(b, codenames.Cipher{}, space, req)
			}
		})
	}
}
