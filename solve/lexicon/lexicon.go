// Package lexicon answers a word game's questions about English words: what
// they are forms of, what categories they belong to, and whether they are fit
// to say as a clue.
//
// The facts come from WordNet and SCOWL. They are embedded and read in place,
// so the package costs nothing at start and is safe for concurrent use.
//
// Every function takes words in any case, with or without accents, and phrases
// joined by spaces, underscores, hyphens or full stops. Words come back in
// lower case, with underscores in phrases.
package lexicon

import (
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// POS is a set of parts of speech.
type POS uint8

// The parts of speech.
const (
	Noun POS = 1 << iota
	Verb
	Adjective
	Adverb
)

// String lists the parts of speech, as in "noun,verb". The empty set is "".
func (p POS) String() string {
	var names []string
	for bit, name := range []string{"noun", "verb", "adjective", "adverb"} {
		if p&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

// PartsOfSpeech returns what word can be, as itself or as an inflection. The
// set is empty for function words and words that WordNet lacks.
func PartsOfSpeech(word string) POS {
	return POS(find(normalize(word)).flags() & posFlags)
}

// Sayable reports whether word is fit to give to a person as a clue: one real
// word or name that is no function word, fragment, obscure abbreviation, number,
// swear word or slur. Words that the lexicon lacks are not sayable.
func Sayable(word string) bool {
	word = normalize(word)
	// Some function words are nouns too (will, can), but are not heard as those.
	return find(word).flags()&sayableFlag != 0 && !english.IsStopWord(word)
}

// Offensive reports whether word is mainly a swear word or a slur. Words that the
// lexicon lacks are not.
func Offensive(word string) bool {
	return find(normalize(word)).flags()&offensiveFlag != 0
}

// Inflected reports whether word is mainly an inflection of another word:
// "acted" is, but "building" is not.
func Inflected(word string) bool {
	return find(normalize(word)).flags()&inflectedFlag != 0
}

// unaccented covers the letters of words that English has borrowed.
var unaccented = strings.NewReplacer(
	"à", "a", "á", "a", "â", "a", "ã", "a", "ä", "a", "å", "a", "ç", "c",
	"è", "e", "é", "e", "ê", "e", "ë", "e", "í", "i", "î", "i", "ï", "i", "ñ", "n",
	"ó", "o", "ô", "o", "ö", "o", "ú", "u", "û", "u", "ü", "u", "’", "'",
)

// normalize spells a word as the table does: "St. Étienne" is st_etienne.
func normalize(word string) string {
	if isPlain(word) {
		return word
	}
	parts := strings.FieldsFunc(unaccented.Replace(strings.ToLower(word)), func(r rune) bool {
		return r == '_' || r == '-' || r == '.' || unicode.IsSpace(r)
	})
	return strings.Join(parts, "_")
}

func isPlain(word string) bool {
	for i := range len(word) {
		if word[i] < 'a' || word[i] > 'z' {
			return false
		}
	}
	return true
}
