package listener

import (
	"context"
	"math"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/internal/listed"
)

// A Sketch is a rough likeness of how the listener judges some cards, cheap enough to try on
// every word of a model. Its numbers decide only which words are then heard in full.
type Sketch struct {
	// Queries holds a vector for each card, whose cosine to a word says how well the word fits.
	Queries [][]float32
	// Bonuses holds, for each word that the lists lead to, what that adds to its nearness to each card.
	Bonuses map[string][]float32
}

// LinkBonus is the least bonus of a word in the card's own list.
const LinkBonus = 2

// Sketch returns the sketch of some of the cards. It is incomplete if ctx is cancelled.
func (l *Listener) Sketch(ctx context.Context, cards []int) Sketch {
	const perTwoSteps, leastReach, usualWords = 1.5, 0.25, 256
	s := Sketch{Bonuses: make(map[string][]float32, usualWords*len(cards))}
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
		theGraph.eachReached(card, leastReach, func(word string, reach float64) { add(word, perTwoSteps*math.Sqrt(reach)) })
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
