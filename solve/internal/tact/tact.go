// Package tact knows which pairs of English words would insult a people. Its word
// lists are model-labelled.
package tact

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/cluedb/cluedb/solve/lexicon"
)

// A Class says what care a word needs.
type Class uint8

// The classes.
const (
	// Plain words need none.
	Plain Class = iota
	// People is a word for a nation, an ethnic group, a faith's followers or a minority.
	People
	// Ambiguous is a word such as black or mosque, which stands for a people in some contexts.
	Ambiguous
	// Demeaning is a word that is an insult when it is tied to a people.
	Demeaning
)

//go:embed words.txt
var words string

var classes = sync.OnceValue(func() map[string]Class {
	headings := map[string]Class{"[people]": People, "[ambiguous]": Ambiguous, "[demeaning]": Demeaning}
	classes, class := map[string]Class{}, Plain
	for word := range strings.FieldsSeq(words) {
		if next, ok := headings[word]; ok {
			class = next
		} else {
			classes[word] = class
		}
	}
	return classes
})

// peoples are the categories that cover the rarer words for a people.
var peoples = []string{
	"african", "american", "asian", "european", "semite", "slav", "amerindian", "native_american",
	"person_of_color", "ethnic_group", "jew", "muslim", "hindu",
}

var joiners = strings.NewReplacer(" ", "_", "-", "_")

// Of returns the class of a word or of its base form.
func Of(word string) Class {
	word = strings.ToLower(joiners.Replace(word))
	for _, form := range append(lexicon.Bases(word), word) {
		if class, ok := classes()[form]; ok {
			return class
		}
	}
	for _, above := range lexicon.Hypernyms(word) {
		if above.Sense == 0 && slices.Contains(peoples, above.Word) {
			return People
		}
	}
	return Plain
}

// Insults reports whether linking words of the two classes would demean a people.
func (a Class) Insults(b Class) bool {
	return a != Plain && b != Plain && (a == Demeaning) != (b == Demeaning)
}
