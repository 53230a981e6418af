//go:build eval

package codenames

import (
	"os"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve/internal/solvetest"
)

func cardList(t *testing.T, name string) []string {
	t.Helper()
	text, err := os.ReadFile(solvetest.Data(t, "human/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(strings.ToLower(strings.ReplaceAll(string(text), "\r", ""))), "\n")
}

func simulate(t *testing.T, name string, s Simulation) Report {
	t.Helper()
	r, err := s.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%-36s score %.2f, losses %.1f%%, cards per clue %.2f, wrong guesses %.2f, wasted turns %.2f, %d cards",
		name, r.Score, 100*r.Losses.Value, r.CardsPerClue.Value, r.WrongGuesses.Value, r.WastedTurns.Value, r.Words)
	return r
}

// TestEvalGames plays with guessers on other models. The seed was not used in tuning.
func TestEvalGames(t *testing.T) {
	for _, c := range []struct {
		name, model           string
		guesser               Strategy
		mostScore, mostLosses float64
	}{
		{"numberbatch", "numberbatch", Human{}, 5.55, 0.006},
		{"glove", "glove", Human{}, 6.75, 0.028},
		{"numberbatch_cosine", "numberbatch", plain{}, 7.3, 0.046},
		{"glove_cosine", "glove", plain{}, 16.45, 0.41},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := simulate(t, c.name, Simulation{
				Games: 500, Seed: 1, Words: cardList(t, "codenames-400.txt"),
				Spymaster: Player{Human{}, solvetest.Starter(t)},
				Guesser:   Player{c.guesser, solvetest.Measured(t, c.model)},
			})
			if r.Score.Value > c.mostScore || r.Losses.Value > c.mostLosses {
				t.Errorf("want a score of at most %v, and at most %v losses", c.mostScore, c.mostLosses)
			}
		})
	}
}
