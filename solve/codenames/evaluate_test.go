package codenames

import (
	"errors"
	"math"
	"testing"

	"github.com/cluedb/cluedb/solve/internal/solvetest"
)

func TestEvaluateGuesses(t *testing.T) {
	board := []string{"wolf", "piano", "violin", "cheese", "qqqq"}
	turns := []RealTurn{
		{
			Game: "a", Board: board, Clue: "orchestra", Targets: []string{"piano", "violin"},
			Guesses: []string{"violin", "piano"},
		},
		{
			Game: "a", Board: board, Clue: "orchestra", Targets: []string{"piano", "wolf"},
			Guesses: []string{"violin", "cheese"},
		},
		{Game: "b", Board: board, Clue: "chedar", Targets: []string{"cheese"}, Guesses: []string{"cheese"}},
		// The target is first both on the board and in the alphabet.
		{
			Game: "b", Board: []string{"cheese", "wolf"}, Clue: "zzzzzz", Targets: []string{"cheese"},
			Guesses: []string{"cheese"},
		},
	}
	r, err := EvaluateGuesses(t.Context(), solvetest.Starter(t), Human{}, turns)
	if err != nil {
		t.Fatal(err)
	}
	if r.Turns != 4 || r.Recall.Value != 0.625 || r.PeopleRecall.Value != 0.75 || r.Agreement.Value != 0.625 ||
		r.Coverage.Value != 0.75 {
		t.Errorf("got %+v", r)
	}
	if r.LogLoss <= 0 || r.LogLoss > 1 || math.Abs(r.Chance.Observed-2.0/3) > 1e-9 ||
		r.NearestChance.Predicted <= r.Chance.Predicted {
		t.Errorf("got %+v", r)
	}
}

func TestEvaluateGuessesWithoutTargets(t *testing.T) {
	turn := RealTurn{
		Board: []string{"wolf", "piano", "violin", "cheese"}, Team: []string{"piano", "violin", "wolf"},
		Clue: "orchestra", N: 2,
	}
	right, half := turn, turn
	right.Guesses, half.Guesses = []string{"wolf", "piano"}, []string{"piano", "cheese"}
	r, err := EvaluateGuesses(t.Context(), solvetest.Starter(t), Human{}, []RealTurn{right, half})
	if err != nil || r.Recall.Value != 1 || r.PeopleRecall.Value != 0.75 || r.Chance.Observed != 0.5 ||
		r.Chance.Predicted < 0.7 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestEvaluateGuessesRefuses(t *testing.T) {
	for name, turns := range map[string][]RealTurn{
		"none":          nil,
		"no targets":    {{Board: []string{"dog"}, Clue: "pet"}},
		"off the board": {{Board: []string{"dog"}, Clue: "pet", Targets: []string{"cat"}}},
	} {
		if _, err := EvaluateGuesses(t.Context(), solvetest.Starter(t), Human{}, turns); !errors.Is(err, ErrTurn) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestCalibrate(t *testing.T) {
	c := calibrate([]forecast{{0.25, true}, {0.25, false}, {1, true}, {0.9, false}})
	// The bins are off by 0.25 and 0.45.
	if len(c.Bins) != 2 || c.Bins[1].Turns != 2 ||
		math.Abs(c.Error-0.35)+math.Abs(c.Predicted-0.6)+math.Abs(c.Observed-0.5) > 1e-9 {
		t.Errorf("got %+v", c)
	}
}
