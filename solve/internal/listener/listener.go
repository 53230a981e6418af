// Package listener models a person who hears a clue and picks cards. The guesser, the
// spymaster and a clue's chance all rest on it.
//
// Each kind of evidence gives a number for a clue and a card, and their weighted sum is
// the card's support. The person picks cards one by one, with probabilities that rise
// with the support: a conditional logit, fitted to real turns.
package listener

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cluedb/cluedb/solve"
)

// A Listener reads clues against one set of cards.
type Listener struct {
	// Scale turns the model's cosines into z-scores.
	Scale Scale

	space   *solve.Space
	weights *Weights
	cards   []*word
	// between holds the z-score of each pair of cards.
	between [][]float64
}

// New returns a listener for some cards.
func New(ctx context.Context, space *solve.Space, weights *Weights, cards []solve.Term) (l *Listener, err error) {
	l = &Listener{Scale: scaleOf(space, weights.UsesLists), space: space, weights: weights}
	l.cards, err = l.words(ctx, cards)
	if err != nil || !weights.UsesLists {
		return l, err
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
	cohesion []float64 // made on first need
}

// Read is [New] followed by [Listener.Hear], for a single clue.
func Read(ctx context.Context, space *solve.Space, w *Weights, cards []solve.Term, clue solve.Term) (*Reading, error) {
	l, err := New(ctx, space, w, cards)
	if err != nil {
		return nil, err
	}
	return l.Hear(ctx, clue)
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
		reach[j] = linkGraph.reachOf(card, clues)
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
				zScore: l.Scale.between(clue, card), reach: reach[j][i], initial: clue.isInitialOf(card),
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
	other.weights, other.Support, other.cohesion = w, make([]float64, len(r.Evidence)), nil
	for i, measures := range r.Evidence {
		other.Support[i] = w.Bias + floats.Dot(measures, factors)
	}
	return &other
}

// Obvious reports whether a person would see the clue's link to a card.
func (r *Reading) Obvious(card int) bool { return r.Support[card] >= r.weights.Obvious }

// SortBySupport orders cards from the best supported down. Ties keep their order.
func (r *Reading) SortBySupport(cards []int) {
	slices.SortStableFunc(cards, func(a, b int) int { return cmp.Compare(r.Support[b], r.Support[a]) })
}

// GiveUpWeight is the pick weight of deciding that no card fits. It equals that of a card that fits by accident.
const GiveUpWeight = 1.0

// PickWeights returns each card's weight for a clue for n cards. A card is picked in proportion to its weight.
func (r *Reading) PickWeights(n int) []float64 {
	weights := make([]float64, len(r.Support))
	sharpness := r.weights.Sharpness * math.Pow(float64(max(n, 1)), -r.weights.SharpnessDecay)
	baseline := math.Asinh(r.weights.Baseline)
	for card, support := range r.Support {
		if n > 1 && r.weights.UsesLists {
			support += r.weights.Cohesion * r.cohesionOf(card)
		}
		// Asinh flattens both ends: once a link is obvious, more support adds little, and an unrelated card is
		// never out of the question.
		weights[card] = math.Exp(sharpness * (math.Asinh(support) - baseline))
	}
	return weights
}

// Probabilities returns each card's probability of being picked first for a clue for n cards.
func (r *Reading) Probabilities(n int) []float64 {
	weights := r.PickWeights(n)
	floats.Scale(1/floats.Sum(weights), weights)
	return weights
}

// cohesionOf returns a card's mean z-score with the other cards that the clue is likely to
// mean. People look for a group that belongs together.
func (r *Reading) cohesionOf(card int) float64 {
	if r.cohesion == nil {
		likelihood := make([]float64, len(r.Support))
		best := floats.Max(r.Support)
		for i, support := range r.Support {
			likelihood[i] = math.Exp(max(support-best, -30))
		}
		r.cohesion = make([]float64, len(r.Support))
		for i, between := range r.listener.between {
			own := likelihood[i]
			likelihood[i] = 0
			if others := floats.Sum(likelihood); others > 0 {
				r.cohesion[i] = floats.Dot(likelihood, between) / others
			}
			likelihood[i] = own
		}
	}
	return r.cohesion[card]
}
