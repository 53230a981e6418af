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
		name, model       string
		guesser           Strategy
		mostScore, losses float64
	}{
		{"numberbatch", "numberbatch", Human{}, 5.6, 0.01},
		{"glove", "glove", Human{}, 6.9, 0.03},
		{"numberbatch_cosine", "numberbatch", plain{}, 7.5, 0.05},
		{"glove_cosine", "glove", plain{}, 16.8, 0.42},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := simulate(t, c.name, Simulation{
				Games: 500, Seed: 1, Words: cardList(t, "codenames-400.txt"),
				Spymaster: Player{Human{}, solvetest.Starter(t)}, Guesser: Player{c.guesser, solvetest.Measured(t, c.model)},
			})
			if r.Score.Value > c.mostScore || r.Losses.Value > c.losses {
				t.Errorf("want a score of at most %v, and at most %v losses", c.mostScore, c.losses)
			}
		})
	}
}
