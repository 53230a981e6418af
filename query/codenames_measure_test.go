package query

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/query/figure"
)

func testSimulateCodenames(t *testing.T, s *Session) {
	var last Progress
	s.opts.Progress = func(p Progress) { last = p }
	const statement = "SIMULATE CODENAMES GAMES 4 USING cipher CARDS 19 SEED 5"
	r := exec(t, s, "SET cipher_words 2000; PLOT "+statement)
	if last.Done != 4 || last.Total != 4 || r.Summary.Get("wins") != 1.0 || r.Summary.Get("wrong_guesses") != 0.0 {
		t.Errorf("cipher cannot go wrong, but %v after %v", r.Summary, last)
	}
	const sets = 92378 // of 9 cards among 19
	if got := r.Summary.Get("one_turn_bound").(float64); math.Abs(got-2000.0/sets) > 1e-9 {
		t.Errorf("the bound is %v", got)
	}
	turns, game := r.Plot.Figures[0].(figure.Histogram), r.Plot.Figures[2].(figure.Map)
	if len(turns.Values) != 4 || len(game.Links) != 9 || len(game.Points) != 19+turns.Values[0] {
		t.Errorf("drew %v and %v", turns, game)
	}
	if again := exec(t, s, statement); fmt.Sprint(again.Rows) != fmt.Sprint(r.Rows) {
		t.Errorf("one seed gave %v, then %v", r.Rows, again.Rows)
	}
	if got := exec(t, s, "SIMULATE CODENAMES GAMES 2 USING cipher N 1").Summary; got.Get("cards_per_clue") != 1.0 || got.Get("score") != 9.0 {
		t.Errorf("with N 1: %v", got)
	}
	r = exec(t, s, `CREATE MODEL noise FROM HASH OF starter LIMIT 3000; USE starter
		SIMULATE CODENAMES GAMES 6 USING cipher GUESSER noise GUESSER USING naive AGAINST cipher`)
	if r.Summary.Get("wrong_guesses") == 0.0 || r.Summary.Get("guesser_strategy") != "naive" || r.Summary.Get("against") != "cipher" {
		t.Errorf("a guesser with random vectors: %v", r.Summary)
	}
}

func TestEvaluateGuesses(t *testing.T) {
	inScratchFolder(t)
	s := toySession(t)
	r := exec(t, s, "PLOT EVALUATE GUESSES 'turns.jsonl' USING naive")
	for measure, want := range map[string]float64{"target_recall": 0.5, "people_recall": 0.75, "agreement": 0.75, "coverage": 0.75} {
		if got := r.Summary.Get(measure); got != want {
			t.Errorf("%s is %v, want %v", measure, got, want)
		}
	}
	if chart := r.Plot.Figures[0].(figure.Chart); len(chart.Series) != 3 {
		t.Errorf("drew %v", chart)
	}
	const turn = `{"game": 1, "board": ["cat", "king"], "clue": "pet", "targets": ["cat"], "guesses": []}`
	for text, want := range map[string]string{
		"[" + turn + ",\n" + turn + "]": "2 turns", turn + turn + turn: "3 turns", "": "no turns", "[" + turn + "] 1": "turn 2 cannot be read",
		turn + `{"board": "cat"}`: `"board" holds a JSON string`, turn[:20]: "turn 1 cannot be read", `{"clue": "pet"}`: "turn 1: invalid turn",
	} {
		if err := os.WriteFile("turns.json", []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		r, err := s.Exec(t.Context(), "EVALUATE GUESSES 'turns.json'")
		if err == nil && (!strings.Contains(r.Message, want) || r.Summary.Get("log_loss") != nil) ||
			err != nil && (!strings.Contains(err.Error(), want) || Classify(err).Code != CodeFile) {
			t.Errorf("%s: got %v, %v; want %s", text, r, err, want)
		}
	}
}
