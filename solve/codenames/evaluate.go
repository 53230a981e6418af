package codenames

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/internal/listener"
)

// ErrTurn is returned for a [RealTurn] that cannot have been played.
var ErrTurn = errors.New("invalid turn")

// A RealTurn is a clue that a person gave, and what another made of it.
type RealTurn struct {
	// Game is the same for the turns of one game.
	Game string `json:"game"`
	// Board holds the cards that were not covered. Those in none of Team, Neutral
	// and Assassin are the opponent's.
	Board    []string `json:"board"`
	Team     []string `json:"team"`
	Neutral  []string `json:"neutral"`
	Assassin []string `json:"assassin"`
	Clue     string   `json:"clue"`
	// Targets are the cards that the spymaster meant.
	Targets []string `json:"targets"`
	// N is the clue's number, for a turn whose targets are not known. It is then taken
	// to mean the N of Team that [Human] would.
	N int `json:"n"`
	// Guesses are the cards that the person picked, in order.
	Guesses []string `json:"guesses"`
}

// A GuessReport compares a guesser with people.
type GuessReport struct {
	Turns int
	// Recall is the share of a turn's n targets among the guesser's first n cards,
	// and PeopleRecall the same for the person. An unknown clue scores 0. Where the targets
	// are not known, it is the share of those n cards that are the team's.
	Recall, PeopleRecall Mean
	// Agreement is the share of the person's first n picks among the guesser's.
	Agreement Mean
	// Coverage is the share of turns whose clue the model knows. The figures below
	// are of those turns.
	Coverage Mean
	// LogLoss is the mean of -ln of the probability given to the person's first pick.
	LogLoss float64
	// TopPick compares the probability of the guesser's first card with how often
	// the person picked it first.
	TopPick Calibration
	// Chance compares the [Clue.Chance] that [Human] gives the spymaster's targets
	// with how often the person found them all or, where the targets are not known,
	// found as many of the team's cards.
	Chance Calibration
	// NearestChance is Chance for the n cards of the whole board that the computer would
	// have meant by the clue.
	NearestChance Calibration
}

// EvaluateGuesses has a guesser replay real turns. It is shown the cards in
// alphabetical order, since the order of a board may betray the key.
func EvaluateGuesses(ctx context.Context, space *solve.Space, g Guesser, turns []RealTurn) (GuessReport, error) {
	e := evaluation{space: space, guesser: g, weights: listener.WeightsFor(space)}
	if len(turns) == 0 {
		return GuessReport{}, fmt.Errorf("%w: there are none", ErrTurn)
	}
	for i, turn := range turns {
		if err := ctx.Err(); err != nil {
			return GuessReport{}, err
		}
		if err := e.replay(ctx, turn); err != nil {
			return GuessReport{}, fmt.Errorf("turn %d: %w", i+1, err)
		}
	}
	return e.report(len(turns)), nil
}

func (e *evaluation) report(turns int) GuessReport {
	return GuessReport{
		Turns: turns, Recall: e.recall.mean(), PeopleRecall: e.peopleRecall.mean(), Agreement: e.agreement.mean(),
		Coverage: shareOf(e.covered, turns), LogLoss: meanOf(e.losses).Value,
		TopPick: calibrate(e.topPicks), Chance: calibrate(e.chances), NearestChance: calibrate(e.nearestChances),
	}
}

type evaluation struct {
	space   *solve.Space
	guesser Guesser
	weights *listener.Weights
	// Many people may have guessed one clue, so the last answer is kept.
	asked   Turn
	guesses []Guess
	heard   *listener.Reading

	recall, peopleRecall, agreement   shares
	covered                           int
	losses                            []float64
	topPicks, chances, nearestChances []forecast
}

func (e *evaluation) replay(ctx context.Context, turn RealTurn) error {
	if err := turn.check(); err != nil {
		return err
	}
	board, n := slices.Compact(slices.Sorted(slices.Values(turn.Board))), turn.number()
	if err := e.ask(ctx, turn.Clue, n, board); err != nil {
		return err
	}
	clue, guesses := e.asked.Clue, e.guesses
	var ranked []string
	for _, guess := range guesses {
		// Without a vector only the guesser can tell whether it knew the clue.
		if clue.Vector != nil || guess.Pick {
			ranked = append(ranked, board[guess.Card])
		}
	}
	ours, theirs := ranked[:min(n, len(ranked))], turn.Guesses[:min(n, len(turn.Guesses))]
	e.recall.add(turn.Game, turn.recall(ours))
	e.peopleRecall.add(turn.Game, turn.recall(theirs))
	if clue.Vector != nil {
		e.covered++
	}
	if len(theirs) == 0 {
		return nil
	}
	e.agreement.add(turn.Game, shareAmong(theirs, ours))
	if first := slices.Index(ranked, theirs[0]); clue.Vector != nil && first >= 0 {
		const leastProbability = 1e-6
		e.losses = append(e.losses, -math.Log(max(guesses[first].Probability, leastProbability)))
		e.topPicks = append(e.topPicks, forecast{guesses[0].Probability, first == 0})
	}
	if clue.Vector != nil && n <= MaxTargets {
		var ourTargets []string
		places, _ := targetsAndWrong(e.heard, board, board, n)
		for _, place := range places {
			ourTargets = append(ourTargets, board[place])
		}
		e.chances = append(e.chances, e.forecast(board, turn.meant(), n, theirs))
		e.nearestChances = append(e.nearestChances, e.forecast(board, ourTargets, n, theirs))
	}
	return nil
}

func (e *evaluation) ask(ctx context.Context, word string, n int, board []string) (err error) {
	sameCard := func(card solve.Term, word string) bool { return card.Typed == word }
	if word == e.asked.Clue.Typed && n == e.asked.N && slices.EqualFunc(e.asked.Cards, board, sameCard) {
		return nil
	}
	clue, _ := ResolveClue(e.space, word)
	e.asked = Turn{Clue: clue, N: n, Cards: termsOrBlanks(e.space, board)}
	e.guesses, err = e.guesser.Guess(ctx, e.space, e.asked)
	if err != nil || clue.Vector == nil {
		return err
	}
	e.heard, err = listener.Read(ctx, e.space, e.weights, e.asked.Cards, clue)
	return err
}

// termsOrBlanks gives a card that the model lacks a vector that is near nothing.
func termsOrBlanks(space *solve.Space, words []string) []solve.Term {
	terms := make([]solve.Term, len(words))
	for i, word := range words {
		term, ok := space.Recognize(word)
		if !ok {
			term = solve.Term{Typed: word, Vector: make([]float32, space.Info().Dimensions)}
		}
		terms[i] = term
	}
	return terms
}

// forecast gives the chance of the team's n likeliest cards, and tells whether n picks were all the team's.
func (e *evaluation) forecast(board, team []string, n int, picked []string) forecast {
	found := len(picked) == n && shareAmong(picked, team) == 1
	targets, wrong := targetsAndWrong(e.heard, board, team, n)
	return forecast{e.heard.Chance(e.heard.PickWeights(len(targets)), targets, wrong), found}
}

// targetsAndWrong returns the places of the team's n likeliest cards, and of the cards that are not the team's.
func targetsAndWrong(heard *listener.Reading, board, team []string, n int) (targets, wrong []int) {
	for place, card := range board {
		if slices.Contains(team, card) {
			targets = append(targets, place)
		} else {
			wrong = append(wrong, place)
		}
	}
	heard.SortBySupport(targets)
	return targets[:min(n, len(targets))], wrong
}

func (t RealTurn) number() int { return cmp.Or(len(t.Targets), t.N) }

// meant returns the targets or, if those are not known, the cards that they are among.
func (t RealTurn) meant() []string {
	if len(t.Targets) == 0 {
		return t.Team
	}
	return t.Targets
}

// recall returns the share of the clue's number that some picks find.
func (t RealTurn) recall(picks []string) float64 {
	return shareAmong(t.meant(), picks) * float64(len(t.meant())) / float64(t.number())
}

func (t RealTurn) check() error {
	if t.Clue == "" || len(t.Board) == 0 || len(t.Targets) == 0 && (t.N < 1 || t.N > len(t.Team)) {
		return fmt.Errorf("%w: it needs a clue, a board and targets, or else n and at least n cards as team", ErrTurn)
	}
	for _, card := range slices.Concat(t.meant(), t.Guesses) {
		if !slices.Contains(t.Board, card) {
			return fmt.Errorf("%w: %.60q is not on the board", ErrTurn, card)
		}
	}
	return nil
}

// shareAmong returns the share of wanted that is among got.
func shareAmong(wanted, got []string) float64 {
	n := 0
	for _, card := range wanted {
		if slices.Contains(got, card) {
			n++
		}
	}
	return float64(n) / float64(len(wanted))
}
