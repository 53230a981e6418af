//go:build eval

package codenames_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
	"github.com/cluedb/cluedb/store"
	"github.com/cluedb/cluedb/store/vecfile"
)

func TestEvalPublishedNaive(t *testing.T) {
	glove := solvetest.Measured(t, "glove")
	cards := cardsBySide(t, glove, "drama steel smell musical commitment teaching africa palm series",
		"baseball imagination trail loud constant fabric style bear", "money proof giant peace right pure violent",
		"afternoon")
	graded := func(naive codenames.Naive, req codenames.Request) string {
		var clues []string
		for _, clue := range cluesFrom(t, naive, glove, req) {
			clues = append(clues, fmt.Sprintf("%s %d (%.2f)%s", clue.Word, len(clue.Targets), clue.Score, clue.Warning))
		}
		return strings.Join(clues, ", ")
	}
	const published = "role 4 (9.34), films 3 (8.09), comic 3 (8.04), focuses 3 (7.88), educational 3 (7.87)"
	for _, engine := range []store.Engine{store.Auto, store.Scan} {
		got := graded(codenames.Naive{}, codenames.Request{Cards: cards, Limit: 5, Engine: engine})
		t.Logf("%s: %s", engine, got)
		if got != published {
			t.Errorf("want %s", published)
		}
	}
	wider := graded(codenames.Naive{Neighbours: 20}, codenames.Request{Cards: cards})
	t.Logf("20 neighbours: %s", wider)
	if wider != "focuses 4 (9.48)" {
		t.Error("want focuses 4 (9.48), which NumPy finds")
	}

	spelledOut := codenames.Naive{
		Frequency: new(0.82), Target: new(0.27), Assassin: new(0.38), Neutral: new(0.0), Opponent: new(0.0),
	}
	for seed := range uint64(10) {
		req := codenames.Request{Cards: dealtFrom(t, glove, 25, seed), Limit: 1000}
		if graded(codenames.Naive{}, req) != graded(spelledOut, req) {
			t.Errorf("board %d: the default thresholds are not the published ones", seed)
		}
	}
}

func TestEvalPublishedCipher(t *testing.T) {
	const words = 70_000
	glove := solvetest.Measured(t, "glove")
	rate, bound := codenames.CipherOdds(words, 19, 9)
	t.Logf("19 cards in theory: %.1f%% for random vectors, at most %.1f%%", 100*rate, 100*bound)
	r := playPublished(t, "19 cards, GloVe", codenames.Cipher{Words: words}, glove, 19, 500)
	if r.OneTurnWins.Value < 0.28 || r.Losses.Value > 0 {
		t.Error("want at least 28% won in one turn, and none lost")
	}
	r = playPublished(t, "19 cards, hashed", codenames.Cipher{}, hashModelOf(t, glove, words), 19, 400)
	if r.OneTurnWins.Value < 0.51 || r.Losses.Value > 0 {
		t.Error("want at least 51% won in one turn, and none lost")
	}
	r = playPublished(t, "25 cards, all of GloVe", codenames.Cipher{}, glove, 25, 500)
	if r.Turns.Value > 1.95 {
		t.Error("want at most 1.95 turns")
	}
}

func TestEvalPublishedCentroid(t *testing.T) {
	glove := solvetest.Measured(t, "glove")
	r := playPublished(t, "any word", codenames.Centroid{AnyWord: true}, glove, 25, 200)
	if r.Turns.Value > 2.28 {
		t.Error("want at most 2.28 turns")
	}
	// One game runs out of turns, because no neighbour gives a sayable clue for its last card.
	r = playPublished(t, "words fit to say", codenames.Centroid{}, glove, 25, 200)
	if r.Turns.Value > 2.7 || r.Losses.Value > 0.005 {
		t.Error("want at most 2.7 turns, and at most one game lost")
	}
}

// playPublished plays with the game's own cards, and fails on a wrong guess.
func playPublished(
	t *testing.T, name string, s codenames.Strategy, space *solve.Space, cards, games int,
) codenames.Report {
	t.Helper()
	list, err := os.ReadFile(solvetest.Data(t, "human/codenames-400.txt"))
	if err != nil {
		t.Fatal(err)
	}
	words := strings.Split(strings.TrimSpace(string(list)), "\n")
	r := playAlone(t, s, space, codenames.Simulation{Games: games, Cards: cards, Words: words, Seed: 1})
	longest, firstTurns := 0, make([]int, 10)
	for _, game := range r.Games {
		longest = max(longest, game.Turns)
		firstTurns[game.FirstTurnCards]++
	}
	t.Logf("%s, %d games: %.3f turns (%.2f to %.2f, at most %d), "+
		"%.1f%% won in one (%.1f to %.1f), most often %d cards first",
		name, games, r.Turns.Value, r.Turns.Low, r.Turns.High, longest,
		100*r.OneTurnWins.Value, 100*r.OneTurnWins.Low, 100*r.OneTurnWins.High,
		slices.Index(firstTurns, slices.Max(firstTurns)))
	if r.WrongGuesses.Value > 0 {
		t.Errorf("%v wrong guesses a game, want none", r.WrongGuesses.Value)
	}
	return r
}

// The published examples are from other vectors, so a near place counts.
func TestEvalPublishedCluster(t *testing.T) {
	starter, glove := solvetest.Starter(t), solvetest.Measured(t, "glove")
	for _, example := range []struct {
		space       *solve.Space
		words       int
		cards, clue string
	}{
		{starter, 20_000, "shoe leather", "footwear"}, // It is not among the first 10,000 of either model.
		{glove, 0, "shoe leather", "boots"},
		{starter, solve.CommonWords, "horse lion zebra", "elephant"},
		{glove, 0, "horse lion zebra", "elephant"},
		{starter, solve.CommonWords, "thailand sweden", "denmark"},
		{glove, 0, "thailand sweden", "denmark"},
	} {
		cards := cardsBySide(t, example.space, example.cards)
		clues := cluesFrom(t, codenames.Cluster{Words: example.words}, example.space,
			codenames.Request{Cards: cards, MinTargets: len(cards), Limit: 5})
		t.Logf("%s on %s: %q", example.cards, example.space.Info().Name, asSaid(clues))
		if !slices.ContainsFunc(clues, func(c codenames.Clue) bool { return c.Word == example.clue }) {
			t.Errorf("want %s among them", example.clue)
		}
	}
}

func TestEvalPublishedInGerman(t *testing.T) {
	file, err := vecfile.Open(t.Context(), solvetest.Data(t, "formats/similarity.bin"), vecfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	german := modelFrom(t, file)
	req := codenames.Request{
		Cards: cardsBySide(t, german, "Berlin Leipzig dresden", "Köln München", "Hamburg", "Wien"), Limit: 10,
	}
	for name, s := range publishedStrategies {
		said := asSaid(cluesFrom(t, s, german, req))
		t.Logf("%s: %q", name, said)
		if len(said) == 0 || strings.Contains(strings.Join(said, " "), "Berlin") {
			t.Errorf("%s: want clues, and no form of Berlin", name)
		}
	}
}
