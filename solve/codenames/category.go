package codenames

import (
	"maps"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/lexicon"
)

// A category is a word that something is a kind of.
type category struct {
	word string
	// strength is 1 for the thing's commonest sense, and less for rarer ones.
	strength float64
	// direct means that it is just above that sense.
	direct bool
}

// categories lists a word once for each sense that leads to it.
type categories []category

func categoriesOf(word string) categories {
	hypernyms := lexicon.Hypernyms(word)
	found := make(categories, 0, 2*len(hypernyms))
	for _, above := range hypernyms {
		strength := 2 / float64(2+above.Sense)
		found = append(found, category{above.Word, strength, above.Sense == 0 && above.Steps == 1})
		// A clue is one word, so a musical instrument is an instrument.
		if at := strings.LastIndexByte(above.Word, '_'); at >= 0 {
			found = append(found, category{word: above.Word[at+1:], strength: strength})
		}
	}
	return found
}

// strength is that of a word or, if it is a plural or the like, of its base form.
func (c categories) strength(word string) (strength float64) {
	forms := []string{strings.ReplaceAll(solve.Fold(word), " ", "_")}
	if lexicon.Inflected(word) {
		forms = append(forms, lexicon.Bases(word)...)
	}
	for _, above := range c {
		if slices.Contains(forms, above.word) {
			strength = max(strength, above.strength)
		}
	}
	return strength
}

const (
	// A category seems so much nearer to a card that is a kind of it.
	nearnessOfCategory = 0.6
	// A person who hears "elephant" looks for trunks and ivory, but "animal" says
	// plainly what its cards share. A category gains this if all its targets are
	// in it, and a share if some are.
	worthOfCategory = 0.4
)

// groupings holds the categories of two or more of the team's cards, and the one
// just above each, with their strengths for every card.
type groupings map[string][]float64

func groupingsOf(t *task) groupings {
	if !t.forbidden.english || len(t.team) < 2 {
		return nil
	}
	ofCards := make([]categories, len(t.Cards))
	for i, card := range t.Cards {
		ofCards[i] = categoriesOf(card.Typed)
	}
	found, firstMember := groupings{}, map[string]int{}
	for _, card := range t.team {
		for _, c := range ofCards[card] {
			first, seen := firstMember[c.word]
			if !seen {
				firstMember[c.word] = card
			}
			if (c.direct || seen && first != card) && found[c.word] == nil && lexicon.Sayable(c.word) {
				found[c.word] = make([]float64, len(t.Cards))
			}
		}
	}
	for card, above := range ofCards {
		for _, c := range above {
			if strengths := found[c.word]; strengths != nil {
				strengths[card] = max(strengths[card], c.strength)
			}
		}
	}
	return found
}

func (g groupings) words() []string { return slices.Sorted(maps.Keys(g)) }
