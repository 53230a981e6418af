package codenames

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/internal/listener"
	"github.com/cluedb/cluedb/store"
)

// ResolveClue finds a clue as a person typed it. A guesser cannot ask back, so
// unlike [solve.Space.Recognize] it mends typos and words that are run together.
func ResolveClue(space *solve.Space, typed string) (solve.Term, bool) {
	if term, ok := space.Recognize(typed); ok {
		return term, true
	}
	if term, ok := space.Mend(typed); ok {
		return term, true
	}
	return solve.Term{Typed: typed}, false
}

// Guess implements [Guesser]. It picks as many cards as the clue's number, and then one
// more if it is fairly sure of a card of an unfinished clue. The nearer the other team is
// to winning, the less sure it needs to be, down to a blind pick. For [Unlimited] it picks
// the cards that are plainly meant, and for 0 it shuns them; both let it go on to all the
// unfinished clues. It passes on a clue that the model lacks.
func (h Human) Guess(ctx context.Context, space *solve.Space, turn Turn) ([]Guess, error) {
	return h.guess(ctx, space, turn, listener.WeightsFor(space))
}

func (h Human) guess(ctx context.Context, space *solve.Space, turn Turn, weights *listener.Weights) ([]Guess, error) {
	if err := turn.check(space); err != nil {
		return nil, err
	}
	if solve.Length(turn.Clue.Vector) == 0 || len(turn.Cards) == 0 {
		turn.Clue.Vector = nil
		return guessNearest(ctx, space, turn)
	}
	l, err := listener.New(ctx, space, weights, turn.Cards)
	if err != nil {
		return nil, err
	}
	reading, err := l.Hear(ctx, turn.Clue)
	if err != nil {
		return nil, err
	}
	earlier, err := recall(ctx, l, turn.Unfinished)
	if err != nil {
		return nil, err
	}
	hand := newHand(turn, reading, earlier)
	hand.pickForClue(turn, reading)

	allowed := len(turn.Cards)
	if turn.N > 0 || turn.ExtraOnly {
		allowed = min(turn.N+1, allowed)
	}
	if turn.Left > 0 {
		allowed = min(turn.Left, allowed)
	}
	// The odds that a pick needs fall with the chance that the team plays again.
	safety := 1 - threatOf(turn.OpponentLeft)
	odds := usualStakes.sure * math.Pow(usualStakes.caution, -h.risk()) * safety * safety
	earlier.finish(hand, allowed-hand.picks, odds/(1+odds))
	if lastTurn(turn.OpponentLeft) {
		hand.gamble(allowed, turn.Left, odds/(1+odds))
	}
	if hand.picks == 0 && !turn.ExtraOnly {
		hand.pick(hand.guesses[0].Card) // The rules ask for one guess.
	}
	return hand.guesses, nil
}

// A hand moves the guesses that it picks to the front.
type hand struct {
	guesses []Guess
	picks   int
	taken   []bool // by card: picked, or ruled out
}

// shuns reports whether the clue says that the cards near it are not the team's.
func (t Turn) shuns() bool { return t.N == 0 && !t.ExtraOnly }

func newHand(turn Turn, reading *listener.Reading, earlier memory) *hand {
	pulls := reading.Probabilities(turn.N)
	if turn.shuns() {
		for card := range pulls {
			pulls[card] = 1 / (1 + pulls[card]*float64(len(pulls)))
		}
	}
	earlier.favour(pulls)
	h := &hand{guesses: rankGuesses(turn, pulls), taken: make([]bool, len(pulls))}
	for i, guess := range h.guesses {
		h.guesses[i].Reason = reading.Reason(guess.Card)
	}
	return h
}

// pickForClue picks the cards that the turn's own clue means, or rules them out.
func (h *hand) pickForClue(turn Turn, reading *listener.Reading) {
	for place, guess := range slices.Clone(h.guesses) {
		switch {
		case turn.shuns():
			h.taken[guess.Card] = reading.Plain(guess.Card)
		case place < turn.N, turn.N == Unlimited && (place == 0 || reading.Plain(guess.Card)):
			h.pick(guess.Card).Reason = reasonFor(reading, guess.Card)
		}
	}
}

// gamble goes on down the ranking, up to most picks in all, for as long as a blind pick
// would be right with the needed probability.
func (h *hand) gamble(most, teamCards int, needed float64) {
	for h.picks < most {
		blind := float64(teamCards-h.picks) / float64(len(h.guesses)-h.picks)
		if blind < needed {
			return
		}
		picked := h.pick(h.guesses[h.picks].Card)
		picked.Reason = cmp.Or(picked.Reason, "a gamble")
	}
}

func (h *hand) pick(card int) *Guess {
	place := slices.IndexFunc(h.guesses, func(g Guess) bool { return g.Card == card })
	guess := h.guesses[place]
	copy(h.guesses[h.picks+1:], h.guesses[h.picks:place])
	guess.Pick, h.taken[card] = true, true
	h.guesses[h.picks] = guess
	h.picks++
	return &h.guesses[h.picks-1]
}

// rankGuesses orders the cards by their pulls. Ties go by name, since the order of
// the cards may betray the key.
func rankGuesses(turn Turn, pulls []float64) []Guess {
	guesses, total := make([]Guess, len(pulls)), floats.Sum(pulls)
	for i, card := range turn.Cards {
		if guesses[i] = (Guess{Card: i, Probability: pulls[i] / total}); turn.Clue.Vector != nil {
			guesses[i].Similarity = store.Cosine(turn.Clue.Vector, card.Vector)
		}
	}
	slices.SortFunc(guesses, func(a, b Guess) int {
		return cmp.Or(cmp.Compare(b.Probability, a.Probability), cmp.Compare(b.Similarity, a.Similarity),
			cmp.Compare(turn.Cards[a.Card].Typed, turn.Cards[b.Card].Typed))
	})
	return guesses
}

// guessNearest is the guesser of the strategies that go by the cosine alone. It ranks the
// cards by their cosine to the clue, and picks the first N.
func guessNearest(ctx context.Context, space *solve.Space, turn Turn) ([]Guess, error) {
	if err := turn.check(space); err != nil {
		return nil, err
	}
	if turn.Clue.Vector == nil {
		return rankGuesses(turn, slices.Repeat([]float64{1}, len(turn.Cards))), nil
	}
	l, err := listener.New(ctx, space, listener.CosineWeights(), turn.Cards)
	if err != nil {
		return nil, err
	}
	reading, err := l.Hear(ctx, turn.Clue)
	if err != nil {
		return nil, err
	}
	// A guesser must order near ties just as a spymaster who goes by the cosine does.
	guesses := rankGuesses(turn, reading.Pulls(turn.N))
	slices.SortStableFunc(guesses, func(a, b Guess) int { return cmp.Compare(b.Similarity, a.Similarity) })
	for place := range min(turn.N, len(guesses)) {
		guesses[place].Pick = true
	}
	return guesses, nil
}
