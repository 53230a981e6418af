package listener

import (
	"fmt"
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
	const closeInMeaning = 4.5 // From this nearness, words are synonyms or of one kind.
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
	case fromCard.Sense > 1:
		return card.inSense(fromCard.Sense, clue)
	case fromClue.Sense > 1 && fromCard.Sense == 0:
		return clue.inSense(fromClue.Sense, card)
	case fromCard.Sense == 1 || fromClue.Sense == 1:
		return "goes with " + clue.key
	case clue.isInitialOf(card):
		return "starts with " + clue.key
	case !r.Plain(place):
		return ""
	case !r.weights.UsesLists || r.listener.Scale.between(clue, card) >= closeInMeaning:
		return "close in meaning"
	}
	if shared := strongestShared(clue, card); shared != "" {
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

// inSense names a sense by its first link, passing over the word that it is to explain.
func (w *word) inSense(sense int, other *word) string {
	example := other.key
	for _, link := range w.links {
		if link.Sense != sense || link.Word == other.key {
			continue
		}
		example = link.Word
		if link.Kind == associations.Compound {
			example = w.compound(link)
		}
		break
	}
	return fmt.Sprintf("%s, as in %s", w.key, example)
}

// strongestShared returns the word that both lists hold most strongly, if it is early in both.
func strongestShared(a, b *word) (shared string) {
	best := 0.2 // the product of two links in about the eighth place
	for _, x := range a.links {
		for _, y := range b.links {
			if x.Word == y.Word && x.Strength*y.Strength > best {
				shared, best = x.Word, x.Strength*y.Strength
			}
		}
	}
	return shared
}
