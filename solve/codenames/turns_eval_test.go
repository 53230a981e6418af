//go:build eval

package codenames

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/internal/listener"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
)

const (
	strategySet = "strategy-human-clues"
	duetSet     = "cultural-codes-val"
	gpt4Set     = "strategy-machine-clues"
	vectorSet   = "cserhati-machine-clues"
)

var allSets = []string{strategySet, duetSet, gpt4Set, vectorSet}

// realTurns puts the set's name before each game's. A set without games has one for each board.
func realTurns(t *testing.T, set string) (turns []RealTurn) {
	t.Helper()
	file, err := os.Open(solvetest.Data(t, "human/"+set+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var turn RealTurn
		if err := decoder.Decode(&turn); err != nil {
			t.Fatal(err)
		}
		slices.Sort(turn.Board)
		turn.Game = set + "/" + cmp.Or(turn.Game, strings.Join(turn.Board, " "))
		turns = append(turns, turn)
	}
	return slices.Concat(byClue(turns)...)
}

func allRealTurns(t *testing.T) (turns []RealTurn) {
	t.Helper()
	for _, set := range allSets {
		turns = append(turns, realTurns(t, set)...)
	}
	return turns
}

func setOf(turn RealTurn) string {
	set, _, _ := strings.Cut(turn.Game, "/")
	return set
}

func byPerson(turn RealTurn) bool { return setOf(turn) == strategySet || setOf(turn) == duetSet }

// byClue groups the turns in which people guessed the same clue on the same board.
func byClue(turns []RealTurn) (groups [][]RealTurn) {
	places := map[string]int{}
	for _, turn := range turns {
		key := fmt.Sprint(turn.Game, turn.Clue, turn.Board, turn.Targets, turn.N)
		if _, seen := places[key]; !seen {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], turn)
	}
	return groups
}

const folds = 5

// foldOf ignores the set, since two sets have the same boards.
func foldOf(game string) uint32 {
	_, name, _ := strings.Cut(game, "/")
	return crc32.ChecksumIEEE([]byte(name)) % folds
}

// refitted is [Human]'s guesser with other weights.
type refitted struct{ weights *listener.Weights }

func (r refitted) Guess(ctx context.Context, space *solve.Space, turn Turn) ([]Guess, error) {
	return Human{}.guess(ctx, space, turn, r.weights)
}

// A tally counts the people whose clue the spymaster also gives.
type tally struct{ clues, first, topFive, exactly float64 }

func (c *tally) add(said string, ours []Clue) {
	c.clues++
	place := slices.IndexFunc(ours, func(clue Clue) bool { return sameClue(clue.Word, said) })
	if place == 0 {
		c.first++
	}
	if place >= 0 {
		c.topFive++
	}
	if slices.Contains(clueWords(ours), said) {
		c.exactly++
	}
}

// TestEvalUnseenGames measures each fifth of the games with a fit to the other four.
func TestEvalUnseenGames(t *testing.T) {
	space, turns := solvetest.Starter(t), allRealTurns(t)
	heard := observe(t, space, listener.WeightsFor(space), turns)
	replays, tallies := map[string]*evaluation{}, map[string]*tally{strategySet: {}, duetSet: {}, "both": {}}
	for _, set := range allSets {
		replays[set] = &evaluation{space: space}
	}
	for fold := range uint32(folds) {
		held := func(turn RealTurn) bool { return foldOf(turn.Game) == fold }
		weights := fitListener(t, listener.WeightsFor(space),
			slices.DeleteFunc(slices.Clone(heard), func(o *observation) bool { return held(o.RealTurn) }))
		said := observeChoices(t, space, weights, slices.DeleteFunc(slices.Clone(turns), held))
		fitted := people{weights, fitSpeaker(t, said)}
		for _, group := range byClue(turns) {
			if !held(group[0]) {
				continue
			}
			e := replays[setOf(group[0])]
			e.guesser, e.weights = refitted{weights}, weights
			for _, turn := range group {
				if err := e.replay(t.Context(), turn); err != nil {
					t.Fatal(err)
				}
			}
			if turn := group[0]; byPerson(turn) && len(turn.Targets) > 1 {
				ours, err := Human{}.clues(t.Context(), space, requestFor(space, turn), fitted)
				if err != nil {
					t.Fatal(err)
				}
				tallies[setOf(turn)].add(turn.Clue, ours)
				tallies["both"].add(turn.Clue, ours)
			}
		}
	}
	guards := map[string]struct{ recall, calibration float64 }{
		strategySet: {0.748, 0.117}, duetSet: {0.745, 0.066}, gpt4Set: {0.765, 0.068}, vectorSet: {0.787, 0.121},
	}
	for _, set := range allSets {
		r := replays[set].report(len(realTurns(t, set)))
		logReport(t, set, r)
		if want := guards[set]; r.Recall.Value < want.recall || r.Chance.Error > want.calibration {
			t.Errorf("%s: want %+v", set, want)
		}
	}
	for _, set := range []string{strategySet, duetSet, "both"} {
		c := tallies[set]
		t.Logf("%s: of %.0f people's clues for several cards, "+
			"%.3f are our first, %.3f in our top five, %.3f in the very form",
			set, c.clues, c.first/c.clues, c.topFive/c.clues, c.exactly/c.clues)
	}
	if c := tallies["both"]; c.first < 0.23*c.clues || c.topFive < 0.42*c.clues {
		t.Error("want 23% first, and 42% in the top five")
	}
}

func logReport(t *testing.T, name string, r GuessReport) {
	t.Helper()
	t.Logf("%s, %d turns: recall %.3f (people %.3f), agreement %.3f, coverage %.3f, log loss %.3f, top pick's ECE %.3f",
		name, r.Turns, r.Recall.Value, r.PeopleRecall.Value, r.Agreement.Value, r.Coverage.Value, r.LogLoss,
		r.TopPick.Error)
	t.Logf("\tchance: forecast %.3f, happened %.3f, ECE %.3f; of our own targets: %.3f, %.3f, %.3f",
		r.Chance.Predicted, r.Chance.Observed, r.Chance.Error, r.NearestChance.Predicted, r.NearestChance.Observed,
		r.NearestChance.Error)
}

// The weights are fitted on starter, and must help other models too.
func TestEvalRealTurnsOnOtherModels(t *testing.T) {
	// Each pair is the least recall by the cosine alone, and with the lists.
	for model, floors := range map[string]map[string][2]float64{
		"glove":       {strategySet: {0.523, 0.672}, duetSet: {0.36, 0.674}},
		"numberbatch": {strategySet: {0.665, 0.742}, duetSet: {0.679, 0.756}},
	} {
		space := solvetest.Measured(t, model)
		for set, least := range floors {
			for i, g := range []Guesser{plain{}, Human{}} {
				r, err := EvaluateGuesses(t.Context(), space, g, realTurns(t, set))
				if err != nil {
					t.Fatal(err)
				}
				logReport(t, fmt.Sprintf("%s, %T, %s", model, g, set), r)
				if r.Recall.Value < least[i] {
					t.Errorf("want a recall of at least %v", least[i])
				}
			}
		}
	}
}
