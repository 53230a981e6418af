// Package listener models a person who hears a clue and picks cards. The guesser, the
// spymaster and a clue's chance all rest on it.
//
// Each kind of evidence gives a number for a clue and a card, and their weighted sum is
// the card's support. The person picks cards one by one, with probabilities that rise
// with the support: a conditional logit, fitted to real turns.
package listener

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/cluedb/cluedb/solve"
)

// A Listener sits at a table of cards.
type Listener struct {
	// Scale is that of the cosines that it goes by.
	Scale Scale

	space   *solve.Space
	weights *Weights
	// common is the direction that all the model's words share, which is taken out of them.
	common []float32
	cards  []*word
	// between holds the nearness of each card to each other.
	between [][]float64
}

// New returns a listener for some cards.
func New(ctx context.Context, space *solve.Space, weights *Weights, cards []solve.Term) (l *Listener, err error) {
	l = &Listener{Scale: scaleOf(space, weights.UsesLists), space: space, weights: weights}
	if l.cards, err = l.words(ctx, cards); err != nil || !weights.UsesLists {
		return l, err
	}
	axis := make([]float32, space.Info().Dimensions)
	axis[0] = 1
	l.common = axis
	for i, x := range space.Centred(axis) {
		l.common[i] -= x
	}
	for _, card := range l.cards {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		row := make([]float64, len(l.cards))
		for i, other := range l.cards {
			row[i] = l.Scale.between(card, other)
		}
		l.between = append(l.between, row)
	}
	return l, nil
}

// A Reading is what a listener makes of one clue. Its slices are by card.
type Reading struct {
	// Evidence holds each card's measures, in the order of [Weights.Names].
	Evidence [][]float64
	// Support is the weighted sum of the evidence.
	Support []float64
	// Senses counts the senses in the clue's list.
	Senses int

	listener *Listener
	weights  *Weights
	clue     *word
	company  []float64 // made on first need
}

// Hear reads a clue against every card.
func (l *Listener) Hear(ctx context.Context, clue solve.Term) (*Reading, error) {
	readings, err := l.HearAll(ctx, []solve.Term{clue})
	if err != nil {
		return nil, err
	}
	return readings[0], nil
}

// HearAll is [Listener.Hear] for each of some clues, and much faster than one by one.
func (l *Listener) HearAll(ctx context.Context, terms []solve.Term) ([]*Reading, error) {
	clues, err := l.words(ctx, terms)
	if err != nil {
		return nil, err
	}
	ofClues, err := l.compareLists(ctx, clues, l.cards)
	if err != nil {
		return nil, err
	}
	ofCards, err := l.compareLists(ctx, l.cards, clues)
	if err != nil {
		return nil, err
	}
	reach := make([][]float64, len(l.cards))
	for j, card := range l.cards {
		reach[j] = theGraph.reachOf(card, clues)
	}
	kinds, factors := l.weights.kinds(), l.weights.Factors()
	readings := make([]*Reading, len(clues))
	var p pair
	for i, clue := range clues {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		r := Reading{Evidence: make([][]float64, len(l.cards)), listener: l, clue: clue}
		if len(clue.links) > 0 {
			r.Senses = clue.links[len(clue.links)-1].Sense
		}
		measures := make([]float64, 0, len(l.cards)*len(kinds))
		for j, card := range l.cards {
			p = pair{
				nearness: l.Scale.between(clue, card), reach: reach[j][i], initial: clue.isInitialOf(card),
				clue: sideOf(ofClues[i], j, clue.linkTo(card)), card: sideOf(ofCards[j], i, card.linkTo(clue)),
			}
			for _, kind := range kinds {
				measures = append(measures, kind.measure(&p))
			}
			r.Evidence[j] = measures[j*len(kinds):]
		}
		readings[i] = r.Reweighed(l.weights, factors)
	}
	return readings, nil
}

// Reweighed returns the reading that other weights for the same evidence would give,
// so that a fit need not measure again. factors are w's [Weights.Factors].
func (r *Reading) Reweighed(w *Weights, factors []float64) *Reading {
	other := *r
	other.weights, other.Support, other.company = w, make([]float64, len(r.Evidence)), nil
	for i, measures := range r.Evidence {
		other.Support[i] = w.Bias + floats.Dot(measures, factors)
	}
	return &other
}

// Plain reports whether a person would see the clue's link to a card.
func (r *Reading) Plain(card int) bool { return r.Support[card] >= r.weights.Plain }

// NothingFits is the pull of giving up, which is that of a card that fits by accident.
const NothingFits = 1.0

// Pulls returns each card's weight in the picks for a clue for n cards.
func (r *Reading) Pulls(n int) []float64 {
	pulls := make([]float64, len(r.Support))
	sharpness := r.weights.Sharpness * math.Pow(float64(max(n, 1)), -r.weights.Blur)
	nothing := math.Asinh(r.weights.Nothing)
	for card, support := range r.Support {
		if n > 1 && r.weights.UsesLists {
			support += r.weights.Company * r.companyOf(card)
		}
		// A plain link is seen however strong it is, and an unrelated card is never out
		// of the question, so support counts for less towards both ends.
		pulls[card] = math.Exp(sharpness * (math.Asinh(support) - nothing))
	}
	return pulls
}

// Probabilities returns each card's probability of being picked first for a clue for n cards.
func (r *Reading) Probabilities(n int) []float64 {
	pulls := r.Pulls(n)
	floats.Scale(1/floats.Sum(pulls), pulls)
	return pulls
}

// companyOf returns a card's nearness to the other cards that the clue is likely to
// mean. People look for a group that belongs together.
func (r *Reading) companyOf(card int) float64 {
	if r.company == nil {
		likelihood := make([]float64, len(r.Support))
		best := floats.Max(r.Support)
		for i, support := range r.Support {
			likelihood[i] = math.Exp(max(support-best, -30))
		}
		r.company = make([]float64, len(r.Support))
		for i, between := range r.listener.between {
			own := likelihood[i]
			likelihood[i] = 0
			if others := floats.Sum(likelihood); others > 0 {
				r.company[i] = floats.Dot(likelihood, between) / others
			}
			likelihood[i] = own
		}
	}
	return r.company[card]
}
