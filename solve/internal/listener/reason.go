package listener

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/solve/associations"
)

// Reason says in a few words what links the clue to a card, or returns "" if nothing does.
func (r *Reading) Reason(card int) string {
	return strings.ReplaceAll(r.reason(card), "_", " ")
}

// Explains reports whether there is a reason for a card.
func (r *Reading) Explains(card int) bool { return r.Linked(card) || r.reason(card) != "" }

// Linked reports whether the list of the clue or of the card holds the other.
func (r *Reading) Linked(card int) bool {
	w := r.listener.cards[card]
	return w.linkTo(r.clue).Strength+r.clue.linkTo(w).Strength > 0
}

func (r *Reading) reason(place int) string {
	const closeInMeaning = 4.5 // From this z-score, words are synonyms or of one kind.
	clue, card := r.clue, r.listener.cards[place]
	fromCard, fromClue := card.linkTo(clue), clue.linkTo(card)
	switch {
	case fromCard.Kind == associations.Category:
		return "a kind of " + clue.key
	case fromCard.Kind == associations.Compound:
		return card.compound(fromCard)
	case fromClue.Kind == associations.Compound:
		return clue.compound(fromClue)
	case fromClue.Kind == associations.Category:
		return fmt.Sprintf("%s is a kind of %s", clue.key, card.key)
	case fromCard.Sense > 1, fromCard.Sense == 1 && card.isAmbiguous():
		return card.inSense(fromCard.Sense)
	case fromClue.Sense > 1 && fromCard.Sense == 0:
		return clue.inSense(fromClue.Sense)
	case fromCard.Sense == 1 || fromClue.Sense == 1:
		return "goes with " + clue.key
	case clue.isInitialOf(card):
		return "starts with " + clue.key
	case !r.Obvious(place):
		return ""
	case !r.weights.UsesLists || r.listener.Scale.between(clue, card) >= closeInMeaning:
		return "close in meaning"
	}
	if shared := r.strongestShared(card); shared != "" {
		return "both suggest " + shared
	}
	return ""
}

func (w *word) compound(link associations.Link) string {
	if link.Leads {
		return link.Word + "+" + w.key
	}
	return w.key + "+" + link.Word
}

// isAmbiguous reports whether the word's second sense has enough links to be well known.
func (w *word) isAmbiguous() bool {
	const fewestLinks = 8
	links := 0
	for _, link := range w.links {
		if link.Sense == 2 {
			links++
		}
	}
	return links >= fewestLinks
}

// inSense names a sense by its first link.
func (w *word) inSense(sense int) string {
	first := w.links[slices.IndexFunc(w.links, func(link associations.Link) bool { return link.Sense == sense })]
	if first.Kind == associations.Compound {
		first.Word = strings.ReplaceAll(w.compound(first), "+", " ")
	}
	return fmt.Sprintf("%s, as in %s", w.key, first.Word)
}

// strongestShared returns the word that is earliest in both the card's list and the clue's
// first sense, if it is early in both and no card itself.
func (r *Reading) strongestShared(card *word) (shared string) {
	best := 0.2 // the product of two links in about the eighth place
	for _, x := range r.clue.links {
		if x.Sense > 1 || slices.ContainsFunc(r.listener.cards, func(w *word) bool { return w.key == x.Word }) {
			continue
		}
		for _, y := range card.links {
			if x.Word == y.Word && x.Strength*y.Strength > best {
				shared, best = x.Word, x.Strength*y.Strength
			}
		}
	}
	return shared
}
