package listener

import (
	"math"

	"github.com/cluedb/cluedb/solve/associations"
)

// An evidence is one kind of sign that a clue means a card. To add one, list it in
// allEvidence and run make fit.
type evidence struct {
	name    string
	measure func(*pair) float64
}

// allEvidence starts with the one kind that needs no lists. Those that compare vectors are
// z-scores, and also work for clues that no list holds.
var allEvidence = []evidence{
	{"cosine", func(p *pair) float64 { return p.zScore }},

	{"either_lists_other", func(p *pair) float64 { return oneIf(p.card.link.Strength+p.clue.link.Strength > 0) }},
	{"card_lists_clue", func(p *pair) float64 { return p.card.link.Strength }},
	{"clue_lists_card", func(p *pair) float64 { return p.clue.link.Strength }},
	{"clue_is_category", func(p *pair) float64 { return oneIf(p.card.link.Kind == associations.Category) }},
	{"compound", func(p *pair) float64 {
		return oneIf(p.card.link.Kind == associations.Compound || p.clue.link.Kind == associations.Compound)
	}},
	{"clue_is_initial", func(p *pair) float64 { return 5 * oneIf(p.initial) }}, // It is rare, but decisive.
	{"two_steps_from_card", func(p *pair) float64 { return math.Sqrt(p.reach) }},

	{"near_card_first_sense", func(p *pair) float64 { return p.card.firstSense }},
	{"near_card_best_links", func(p *pair) float64 { return p.card.bestLinks }},
	{"near_card_all_links", func(p *pair) float64 { return p.card.allLinks }},
	{"near_card_category", func(p *pair) float64 { return p.card.bestCategory }},

	{"near_clue_first_sense", func(p *pair) float64 { return p.clue.firstSense }},
	{"near_clue_best_links", func(p *pair) float64 { return p.clue.bestLinks }},
	{"near_clue_all_links", func(p *pair) float64 { return p.clue.allLinks }},
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// A pair is a clue and a card, each compared with the other's list.
type pair struct {
	zScore float64
	// reach is how strongly the card's links' own lists lead to the clue.
	reach float64
	// initial says that the clue is one letter, with which the card starts.
	initial    bool
	clue, card side
}

// A side says how near the other word of a pair is to what one word brings to mind.
type side struct {
	link associations.Link // to the other word
	// firstSense is the mean over the commonest sense's links, weighted by strength.
	firstSense float64
	// bestLinks is the mean over the three nearest links.
	bestLinks float64
	// allLinks is the root mean square of the positive z-scores, weighted by strength.
	allLinks float64
	// bestCategory is that of the nearest category or, without any, firstSense.
	bestCategory float64
}

// sideOf sums up a list's z-scores with one of the words that it was compared with.
func sideOf(list []associate, other int, link associations.Link) side {
	s := side{link: link}
	if len(list) == 0 {
		return s
	}
	var first, second, third, squares, total, sum, weight float64
	s.bestCategory = math.Inf(-1)
	for i := range list {
		a := &list[i]
		zScore := float64(a.zScore[other])
		if zScore > third {
			first, second, third = max(first, zScore), max(second, min(first, zScore)), min(second, zScore)
		}
		positive := (zScore + math.Abs(zScore)) / 2 // Signs are random, so a branch would be mispredicted.
		squares, total = squares+a.Strength*positive*positive, total+a.Strength
		if a.Kind == associations.Category {
			s.bestCategory = max(s.bestCategory, zScore)
		}
		if a.Sense == list[0].Sense {
			sum, weight = sum+a.Strength*zScore, weight+a.Strength
		}
	}
	s.firstSense, s.bestLinks, s.allLinks = sum/weight, (first+second+third)/3, math.Sqrt(squares/total)
	if math.IsInf(s.bestCategory, -1) {
		s.bestCategory = s.firstSense
	}
	return s
}
