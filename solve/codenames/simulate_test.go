package codenames

import (
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
)

func TestDeck(t *testing.T) {
	space, deck := solvetest.Starter(t), Deck()
	for _, word := range deck {
		if _, ok := space.Get(word); !ok {
			t.Errorf("starter lacks %q", word)
		}
	}
	if distinct := len(slices.Compact(slices.Sorted(slices.Values(deck)))); distinct != 400 {
		t.Errorf("%d distinct cards", distinct)
	}
}

func TestDeal(t *testing.T) {
	words := resolveAll(t, solvetest.Starter(t), append(Deck()[:24], "acorns", "actors", "piano")...)
	for size, want := range map[int][4]int{25: {9, 8, 7, 1}, 19: {9, 9, 0, 1}} {
		cards, err := Deal(words, size, 3)
		again, _ := Deal(words, size, 3)
		other, _ := Deal(words, size, 4)
		if err != nil || !reflect.DeepEqual(cards, again) || reflect.DeepEqual(cards, other) {
			t.Fatalf("the seed does not decide the board: %v", err)
		}
		var got [4]int
		for _, card := range cards {
			got[card.Side-Team]++
			if slices.ContainsFunc(cards, func(c Card) bool { return c.Typed == card.Typed+"s" }) {
				t.Errorf("%s is dealt with its plural", card.Typed)
			}
		}
		if got != want || slices.IsSortedFunc(cards, func(a, b Card) int { return int(a.Side) - int(b.Side) }) {
			t.Errorf("%d cards: sides %v, or in order", size, got)
		}
	}
	for _, size := range []int{25, 20} {
		if _, err := Deal(words[:26], size, 1); !errors.Is(err, ErrRequest) {
			t.Errorf("%d cards of 24 unrelated: %v", size, err)
		}
	}
}

func TestSimulationIsTheSameOnAnyThreads(t *testing.T) {
	player, done := Player{Human{}, commonPart(t, 4500)}, 0
	s := Simulation{Games: 6, Seed: 5, Spymaster: player, Guesser: player, Progress: func(n, _ int) { done = n }}
	run := func(threads int) Report {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		report, err := s.Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return report
	}
	one, many := run(1), run(4)
	if !reflect.DeepEqual(one, many) {
		t.Errorf("%+v on one thread, but %+v on four", one.Games, many.Games)
	}
	if done != 6 || one.Wins.Value != 1 || one.CardsPerClue.Value < 1.5 || len(one.First.Given) != one.Games[0].Turns {
		t.Errorf("after %d games: %+v", done, one)
	}
}

// scripted always gives one clue for its first card. Its guesser peeks, and touches a card of one side.
type scripted struct {
	word  string
	touch Side
	cards *[]Card
}

func script(word string, touch Side) scripted { return scripted{word, touch, new([]Card)} }

func (s scripted) Clues(_ context.Context, _ *solve.Space, req Request) ([]Clue, error) {
	if *s.cards = req.Cards; req.Candidates != nil && !req.Candidates(s.word, 1) {
		return nil, nil
	}
	return []Clue{{Word: s.word, Targets: []int{0}}}, nil
}

func (s scripted) Guess(_ context.Context, _ *solve.Space, turn Turn) ([]Guess, error) {
	card := slices.IndexFunc(*s.cards, func(c Card) bool { return c.Side == s.touch })
	return []Guess{{Card: card, Pick: turn.Clue.Vector != nil}}, nil
}

func TestSimulationCounts(t *testing.T) {
	starter, small := solvetest.Starter(t), commonPart(t, 4500)
	for name, c := range map[string]struct {
		team    scripted
		against Strategy
		anyClue bool
		want    Outcome
	}{
		"won":           {team: script("music", Team), want: Outcome{End: Won, Turns: 9, Clues: 9, Targets: 9, Found: 9, FirstTurnCards: 1}},
		"assassin":      {team: script("music", Assassin), want: Outcome{End: LostToAssassin, Turns: 1, Clues: 1, Targets: 1, WrongGuesses: 1}},
		"given away":    {team: script("music", Opponent), want: Outcome{End: LostToOpponent, Turns: 8, Clues: 8, Targets: 8, WrongGuesses: 8}},
		"no clue":       {team: script("arpeggio", Team), want: Outcome{Turns: LossScore, WastedTurns: LossScore}},
		"unknown clue":  {team: script("arpeggio", Team), anyClue: true, want: Outcome{Turns: LossScore, Clues: LossScore, Targets: LossScore, WastedTurns: LossScore}},
		"outrun":        {team: script("music", Team), against: script("music", Team), want: Outcome{End: LostToOpponent, Turns: 8, Clues: 8, Targets: 8, Found: 8, FirstTurnCards: 1}},
		"their blunder": {team: script("music", Team), against: script("music", Assassin), want: Outcome{End: Won, Turns: 1, Clues: 1, Targets: 1, Found: 1, FirstTurnCards: 1}},
	} {
		s := Simulation{Games: 1, Spymaster: Player{c.team, starter}, Guesser: Player{c.team, small}, Against: c.against, AnyClue: c.anyClue}
		report, err := s.Run(t.Context())
		if err != nil || report.Games[0] != c.want {
			t.Errorf("%s: got %+v, %v", name, report.Games, err)
		}
		if won := c.want.End == Won; (report.Score.Value == LossScore) == won || report.OneTurnWins.Value != 0 {
			t.Errorf("%s: score %v, one-turn wins %v", name, report.Score, report.OneTurnWins)
		}
	}
}

func TestSimulationRefuses(t *testing.T) {
	player := Player{Human{}, solvetest.Starter(t)}
	for name, s := range map[string]Simulation{
		"no games":   {Spymaster: player, Guesser: player},
		"no guesser": {Games: 1, Spymaster: player},
		"few words":  {Games: 1, Spymaster: player, Guesser: player, Words: []string{"dog"}},
	} {
		if _, err := s.Run(t.Context()); !errors.Is(err, ErrRequest) {
			t.Errorf("%s: %v", name, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	s := Simulation{Games: 1000, Spymaster: player, Guesser: player, Progress: func(int, int) { cancel() }}
	if _, err := s.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestIntervals(t *testing.T) {
	for name, c := range map[string][2]Mean{
		"Student": {meanOf([]float64{4, 5, 6, 9}), {6, 2.5626, 9.4374}},
		"Wilson":  {shareOf(0, 20), {0, 0, 0.1611}},
		"single":  {meanOf([]float64{3}), {3, 3, 3}},
	} {
		if got, want := c[0], c[1]; !(math.Abs(got.Value-want.Value)+math.Abs(got.Low-want.Low)+math.Abs(got.High-want.High) < 1e-3) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
