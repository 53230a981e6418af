package llm_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
)

func turnFor(t *testing.T, clue string, n int) codenames.Turn {
	turn := codenames.Turn{N: n}
	turn.Clue, _ = codenames.ResolveClue(solvetest.Starter(t), clue)
	for _, card := range board(t).Cards {
		turn.Cards = append(turn.Cards, card.Term)
	}
	return turn
}

// picks returns the cards that the strategy would touch, and checks that it lists all.
func (s *server) picks(t *testing.T, turn codenames.Turn) string {
	t.Helper()
	guesses, err := s.Guess(t.Context(), solvetest.Starter(t), turn)
	var picked []string
	seen := map[int]bool{}
	for i, guess := range guesses {
		seen[guess.Card] = true
		if guess.Pick && i == len(picked) {
			picked = append(picked, turn.Cards[guess.Card].Typed)
		}
	}
	if err != nil || len(guesses) != len(turn.Cards) || len(seen) != len(turn.Cards) {
		t.Fatalf("got %v, error %v", guesses, err)
	}
	return strings.Join(picked, " ")
}

func TestPicksAsManyAsTheTurnAllows(t *testing.T) {
	unfinished := []codenames.Unfinished{{Clue: solve.Term{Typed: "music"}, Left: 1}}
	for _, test := range []struct {
		n          int
		extraOnly  bool
		unfinished []codenames.Unfinished
		want       string
	}{
		{2, false, nil, "moon cow"},
		{2, false, unfinished, "moon cow piano"},
		{codenames.Unlimited, false, nil, "moon cow piano horse"},
		{0, true, unfinished, "moon"},
		{0, true, nil, ""},
	} {
		s, turn := serve(t, says(`{"guesses":["Moon","cow","moon","piano","horse"]}`)), turnFor(t, "qqqzzzxxx", test.n)
		turn.ExtraOnly, turn.Unfinished = test.extraOnly, test.unfinished
		if got := s.picks(t, turn); got != test.want || (len(s.requests()) == 0) != (got == "") {
			t.Errorf("%+v: picked %q after %d requests", test, got, len(s.requests()))
		}
	}
}

func TestGuesserLearnsNothingFromTheOrder(t *testing.T) {
	s, turn := serve(t, says(`{"guesses":["cow"]}`)), turnFor(t, "livestock", 2)
	turn.Unfinished = []codenames.Unfinished{{Clue: solve.Term{Typed: "music"}, Left: 1}}
	for range 2 {
		s.picks(t, turn)
		slices.Reverse(turn.Cards)
	}
	const want = `{"cards":["cow","doctor","horse","moon","piano","ship"],` +
		`"clue":"livestock","number":2,"unfinished":[{"clue":"music","number":1}]}`
	for _, request := range s.requests() {
		if got := request.Messages[1].Content; got != want {
			t.Errorf("sent %s, want %s", got, want)
		}
	}
}

func TestGuesserAsksAgainAndFallsBack(t *testing.T) {
	s := serve(t, says(`{"guesses":[]}`), says(`{"guesses":["pony"]}`), says(`{"guesses":["ship"]}`),
		says(`{"guesses":["`+testKey+`"]}`))
	var warnings []string
	s.Fallback, s.Warn = codenames.Naive{}, func(warning string) { warnings = append(warnings, warning) }
	if got := s.picks(t, turnFor(t, "violin", 1)); got != "ship" || warnings != nil {
		t.Errorf("picked %q with warnings %q, want the third answer", got, warnings)
	}
	got := s.picks(t, turnFor(t, "violin", 1))
	if got != "piano" || len(warnings) != 1 || !strings.Contains(warnings[0], `"[key]" is not a card`) {
		t.Errorf("picked %q with warnings %q, want the fallback's piano", got, warnings)
	}
}
