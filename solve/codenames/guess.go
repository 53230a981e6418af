package codenames

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// ResolveClue finds a clue as a person typed it. A guesser cannot ask back, so
// unlike [solve.Space.Resolve] it mends typos and words that are run together.
func ResolveClue(space *solve.Space, typed string) (solve.Term, bool) {
	if term, ok := space.Resolve(typed); ok {
		return term, true
	}
	if term, ok := space.Mend(typed); ok {
		return term, true
	}
	return solve.Term{Typed: typed}, false
}

// A clue plainly means a card if their evidence sums to this.
const plainLink = 5.5

// Guess implements [Guesser]. It picks as many cards as the clue's number, and
// then one more if it is fairly sure of a card of an unfinished clue. For
// [Unlimited] it picks the cards that are plainly meant, and for 0 it shuns them;
// both let it go on to all the unfinished clues. It passes on a clue that the model lacks.
func (h Human) Guess(ctx context.Context, space *solve.Space, turn Turn) ([]Guess, error) {
	if err := turn.check(space); err != nil {
		return nil, err
	}
	if solve.Length(turn.Clue.Vector) == 0 || len(turn.Cards) == 0 {
		turn.Clue.Vector = nil
		return nearestCards(space, turn), nil
	}
	r, n := newReader(space, turn.Cards), max(turn.N, 1)
	found, err := r.read(ctx, turn.Clue, n)
	if err != nil {
		return nil, err
	}
	earlier, err := r.recall(ctx, turn.Unfinished)
	if err != nil {
		return nil, err
	}
	support, shunned := people.support(found), turn.N == 0 && !turn.ExtraOnly
	pulls := people.probabilities(support, n)
	for card := range pulls {
		if shunned {
			pulls[card] = 1 / (1 + pulls[card]*float64(len(pulls)))
		}
	}
	earlier.favour(pulls)

	hand := hand{guesses: rankGuesses(turn, pulls), taken: make([]bool, len(pulls))}
	picks, extras := turn.N, 1
	if turn.N == Unlimited {
		picks, extras = max(floats.Count(func(s float64) bool { return s >= plainLink }, support), 1), len(pulls)
	}
	if shunned {
		extras = len(pulls)
		for card := range support {
			hand.taken[card] = support[card] >= plainLink
		}
	}
	for place := range min(picks, len(pulls)) {
		hand.pick(hand.guesses[place].Card)
	}
	earlier.finish(&hand, extras, h.risk())
	if shunned && hand.picks == 0 {
		hand.pick(hand.guesses[0].Card) // the rules ask for one guess
	}
	return hand.guesses, nil
}

// A hand moves the guesses that it picks to the front.
type hand struct {
	guesses []Guess
	picks   int
	taken   []bool // by card: picked, or ruled out
}

func (h *hand) pick(card int) {
	place := slices.IndexFunc(h.guesses, func(g Guess) bool { return g.Card == card })
	guess := h.guesses[place]
	copy(h.guesses[h.picks+1:], h.guesses[h.picks:place])
	guess.Pick, h.taken[card] = true, true
	h.guesses[h.picks] = guess
	h.picks++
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

// guessNearest is the guesser of the strategies that go by the cosine alone.
func guessNearest(space *solve.Space, turn Turn) ([]Guess, error) {
	if err := turn.check(space); err != nil {
		return nil, err
	}
	return nearestCards(space, turn), nil
}

// nearestCards ranks the cards by their cosine to the clue, and picks the first N.
func nearestCards(space *solve.Space, turn Turn) []Guess {
	scale, pulls := scaleOf(space), slices.Repeat([]float64{1}, len(turn.Cards))
	if turn.Clue.Vector == nil {
		return rankGuesses(turn, pulls)
	}
	for i, card := range turn.Cards {
		pulls[i] = toNearness.pull(scale.of(store.Cosine(turn.Clue.Vector, card.Vector)), max(turn.N, 1))
	}
	guesses := rankGuesses(turn, pulls)
	for place := range min(turn.N, len(guesses)) {
		guesses[place].Pick = true
	}
	return guesses
}
