// Package associations holds what common English words, names and set phrases bring
// to mind: their categories, their other senses and the compounds that they form.
//
// The lists are model-labelled: a language model wrote each from its knowledge of the
// headword alone. They are the text files in the folder lists, whose form
// docs/associations.md describes. Each file is read on first need, and everything here
// is safe for concurrent use.
package associations

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// A Kind says how a link relates to its headword.
type Kind uint8

// The kinds of link.
const (
	// Related is anything else that the headword brings to mind.
	Related Kind = iota
	// Category is something that the headword is a kind or an example of.
	Category
	// Compound is the other half of a compound or set phrase.
	Compound
)

// String returns the kind's name in lower case.
func (k Kind) String() string {
	if k > Compound {
		return fmt.Sprintf("kind %d", k)
	}
	return [...]string{"related", "category", "compound"}[k]
}

// A Link is a word that a headword brings to mind.
type Link struct {
	// Word is in lower case, with underscores in a phrase.
	Word string
	// Sense is the sense of the headword that the link belongs to. The commonest is 1.
	Sense int
	Kind  Kind
	// Leads says that Word is the first half of its Compound, as snow is in ball's list.
	Leads bool
	// Strength is 1 for the first link of the first sense, and falls towards 0.
	Strength float64
}

// Of returns a word's links, strongest first across its senses, or nil if it has no
// list. It finds the list as [Headword] does.
func Of(word string) []Link {
	return slices.SortedStableFunc(BySense(word), func(a, b Link) int { return cmp.Compare(b.Strength, a.Strength) })
}

// BySense yields the links of [Of] sense by sense. It is faster, as it does not sort them.
func BySense(word string) iter.Seq[Link] {
	e, _ := find(word)
	return func(yield func(Link) bool) {
		sense, place := 1, 0
		for field := range strings.SplitSeq(e.links, " ") {
			if field == "" {
				continue
			}
			if field == "|" {
				sense, place = sense+1, 0
				continue
			}
			link := parseLink(field)
			link.Sense, link.Strength = sense, strength(sense, place)
			if !yield(link) {
				return
			}
			place++
		}
	}
}

// Headword returns the word whose list serves for what a person typed. Case, accents,
// punctuation and spaces do not matter, so "St. Patrick" and "stpatrick" are both
// st_patrick. An inflection without a list of its own has that of its base form.
func Headword(typed string) (string, bool) {
	e, ok := find(typed)
	return e.headword, ok
}

func parseLink(field string) Link {
	last := len(field) - 1
	switch {
	case field[0] == '^':
		return Link{Word: field[1:], Kind: Category}
	case field[0] == '+':
		return Link{Word: field[1:], Kind: Compound}
	case field[last] == '+':
		return Link{Word: field[:last], Kind: Compound, Leads: true}
	}
	return Link{Word: field}
}

// strength halves over a sense's first six places, and is lower in rarer senses.
func strength(sense, place int) float64 {
	bySense := [...]float64{1, 0.75, 0.55}
	return bySense[min(sense, len(bySense))-1] / (1 + float64(place)/6)
}
