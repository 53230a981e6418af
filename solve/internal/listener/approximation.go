package listener

import (
	"context"
	"math"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/internal/listed"
)

// An Approximation predicts the listener's support for some cards, cheaply enough to run on every word of a
// model. It only decides which words are then heard in full.
type Approximation struct {
	// Queries holds a vector for each card, whose cosine to a word says how well the word fits.
	Queries [][]float32
	// Bonuses holds, for each word that the lists lead to, what to add to its z-score with each card.
	Bonuses map[string][]float32
}

// LinkBonus is the least bonus of a word in the card's own list.
const LinkBonus = 2

// Approximate returns the approximation for some of the cards. It is incomplete if ctx is cancelled.
func (l *Listener) Approximate(ctx context.Context, cards []int) Approximation {
	const perTwoSteps, leastReach, usualWords = 1.5, 0.25, 256
	s := Approximation{Bonuses: make(map[string][]float32, usualWords*len(cards))}
	for i := 0; i < len(cards) && ctx.Err() == nil; i++ {
		add := func(word string, bonus float64) {
			bonuses := s.Bonuses[word]
			if bonuses == nil {
				bonuses = make([]float32, len(cards))
				s.Bonuses[word] = bonuses
			}
			bonuses[i] += float32(bonus)
		}
		card := l.cards[cards[i]]
		linkGraph.walk(card, func(g *graph) {
			for _, id := range g.reached {
				if g.reach[id] >= leastReach {
					add(g.words[id], perTwoSteps*math.Sqrt(float64(g.reach[id])))
				}
			}
		})
		for _, link := range card.associates {
			add(link.Word, LinkBonus)
		}
		s.Queries = append(s.Queries, l.queryFor(card))
	}
	return s
}

// queryFor adds to a card's direction that of its links' weighted mean.
func (l *Listener) queryFor(card *word) []float32 {
	if len(card.links) == 0 {
		return card.vector
	}
	mean, query := make([]float32, len(card.vector)), make([]float32, len(card.vector))
	for _, link := range card.links {
		if entry, ok := listed.Get(l.space, link.Word); ok {
			solve.AddUnit(mean, entry.Vector, link.Strength)
		}
	}
	solve.AddUnit(query, l.space.Centred(mean), 1.5)
	solve.AddUnit(query, card.vector, 1)
	return query
}
