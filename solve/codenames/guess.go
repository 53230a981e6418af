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
// unlike [solve.Space.Recognize] it corrects typos and words that are run together.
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
// the cards that are obviously meant, and for 0 it avoids them. In both cases it may go on to all the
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
	p := newPicker(turn, reading, earlier)
	p.pickForClue(turn, reading)

	allowed := len(turn.Cards)
	if turn.N > 0 || turn.ExtraOnly {
		allowed = min(turn.N+1, allowed)
	}
	if turn.Left > 0 {
		allowed = min(turn.Left, allowed)
	}
	// The less likely the team is to play again, the lower the odds that a further pick needs.
	nextTurn := 1 - winChance(turn.OpponentLeft)
	odds := usualStakes.extraOdds * math.Pow(usualStakes.caution, -h.risk()) * nextTurn * nextTurn
	earlier.finish(p, allowed-p.picks, odds/(1+odds))
	if lastTurn(turn.OpponentLeft) {
		p.gamble(allowed, turn.Left, odds/(1+odds))
	}
	if p.picks == 0 && !turn.ExtraOnly {
		p.pick(p.guesses[0].Card) // The rules ask for one guess.
	}
	return p.guesses, nil
}

// A picker holds the ranked guesses of a turn, with those picked so far at the front.
type picker struct {
	guesses []Guess
	picks   int
	taken   []bool // by card: picked, or ruled out
}

// isZeroClue reports whether the clue says that the cards near it are not the team's.
func (t Turn) isZeroClue() bool { return t.N == 0 && !t.ExtraOnly }

func newPicker(turn Turn, reading *listener.Reading, earlier memory) *picker {
	weights := reading.Probabilities(turn.N)
	if turn.isZeroClue() {
		for card := range weights {
			weights[card] = 1 / (1 + weights[card]*float64(len(weights)))
		}
	}
	earlier.boost(weights)
	p := &picker{guesses: rankGuesses(turn, weights), taken: make([]bool, len(weights))}
	for i, guess := range p.guesses {
		p.guesses[i].Reason = reading.Reason(guess.Card)
	}
	return p
}

// pickForClue picks the cards that the turn's own clue means, or rules them out.
func (p *picker) pickForClue(turn Turn, reading *listener.Reading) {
	for place, guess := range slices.Clone(p.guesses) {
		switch {
		case turn.isZeroClue():
			p.taken[guess.Card] = reading.Obvious(guess.Card)
		case place < turn.N, turn.N == Unlimited && (place == 0 || reading.Obvious(guess.Card)):
			p.pick(guess.Card).Reason = reasonFor(reading, guess.Card)
		}
	}
}

// gamble goes on down the ranking, up to most picks in all, for as long as a blind pick
// would be right with the needed probability.
func (p *picker) gamble(most, teamCards int, needed float64) {
	for p.picks < most {
		blind := float64(teamCards-p.picks) / float64(len(p.guesses)-p.picks)
		if blind < needed {
			return
		}
		picked := p.pick(p.guesses[p.picks].Card)
		picked.Reason = cmp.Or(picked.Reason, "a gamble")
	}
}

func (p *picker) pick(card int) *Guess {
	place := slices.IndexFunc(p.guesses, func(g Guess) bool { return g.Card == card })
	guess := p.guesses[place]
	copy(p.guesses[p.picks+1:], p.guesses[p.picks:place])
	guess.Pick, p.taken[card] = true, true
	p.guesses[p.picks] = guess
	p.picks++
	return &p.guesses[p.picks-1]
}

// rankGuesses orders the cards by pick weight. Ties go by name, since the order of
// the cards may betray the key.
func rankGuesses(turn Turn, weights []float64) []Guess {
	guesses, total := make([]Guess, len(weights)), floats.Sum(weights)
	for i, card := range turn.Cards {
		guesses[i] = Guess{Card: i, Probability: weights[i] / total}
		if turn.Clue.Vector != nil {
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
	reading, err := listener.Read(ctx, space, listener.CosineWeights(), turn.Cards, turn.Clue)
	if err != nil {
		return nil, err
	}
	// A guesser must order near ties just as a spymaster who goes by the cosine does.
	guesses := rankGuesses(turn, reading.PickWeights(turn.N))
	slices.SortStableFunc(guesses, func(a, b Guess) int { return cmp.Compare(b.Similarity, a.Similarity) })
	for place := range min(turn.N, len(guesses)) {
		guesses[place].Pick = true
	}
	return guesses, nil
}

// A pastClue is an unfinished clue, and how many cards it still means.
type pastClue struct {
	*listener.Reading
	clue string
	left int
}

// A memory holds a team's unfinished clues.
type memory []pastClue

func recall(ctx context.Context, l *listener.Listener, unfinished []Unfinished) (m memory, err error) {
	for _, old := range unfinished {
		if old.Left < 1 || solve.Length(old.Clue.Vector) == 0 {
			continue
		}
		reading, err := l.Hear(ctx, old.Clue)
		if err != nil {
			return nil, err
		}
		m = append(m, pastClue{reading, old.Clue.Typed, old.Left})
	}
	return m, nil
}

// boost raises the pick weights of the cards that earlier clues probably meant. About a third of all cards are
// the team's, so one that is certain to be gets three times the weight.
func (m memory) boost(weights []float64) {
	for _, old := range m {
		for card, probability := range old.Probabilities(old.left) {
			weights[card] *= 1 + 2*probability
		}
	}
}

// finish picks up to most cards for the earlier clues, likeliest first, while their probability is above needed.
func (m memory) finish(p *picker, most int, needed float64) {
	for i, old := range m {
		// A spymaster often gives a new clue for a card that was missed.
		if p.taken[floats.MaxIdx(old.Support)] {
			m[i].left--
		}
	}
	for range most {
		clue, card, surest := -1, -1, needed
		for i, old := range m {
			if best, probability := old.likeliest(p); probability > surest {
				clue, card, surest = i, best, probability
			}
		}
		if clue < 0 {
			return
		}
		m[clue].left--
		p.pick(card).Reason = "for " + m[clue].clue + ": " + reasonFor(m[clue].Reading, card)
	}
}

// likeliest returns the untaken card that the clue most likely means, and the probability that it does.
func (c pastClue) likeliest(p *picker) (card int, probability float64) {
	weights, total := c.PickWeights(1), listener.GiveUpWeight
	card = -1
	for _, guess := range p.guesses {
		if p.taken[guess.Card] {
			continue
		}
		total += weights[guess.Card]
		if card < 0 || weights[guess.Card] > weights[card] {
			card = guess.Card
		}
	}
	if c.left < 1 || card < 0 {
		return 0, 0
	}
	// With several cards to find, the best only has to come before the wrong ones.
	rivals := (total - weights[card]) / float64(c.left)
	return card, weights[card] / (weights[card] + rivals)
}
