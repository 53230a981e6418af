package query

import (
	"unicode"
	"unicode/utf8"

	"github.com/cluedb/cluedb/query/internal/syntax"
)

// words offers the commonest words first.
func (c *completer) words() {
	if c.typed == "" {
		return
	}
	v, err := c.current()
	if err != nil {
		return
	}
	for _, word := range v.wordsWithInitial(initialOf(c.typed)) {
		if c.matches(word) {
			if c.offer(syntax.QuoteIfNeeded(word), ""); len(c.found) == maxCompletions {
				return
			}
		}
	}
}

// wordsWithInitial passes over the model once for each letter, so that the keystrokes
// after a word's first look at only a few words.
func (v *view) wordsWithInitial(initial rune) []string {
	words, ok := v.byInitial[initial]
	if !ok {
		for word := range v.snapshot.Words() {
			if initialOf(word) == initial {
				words = append(words, word)
			}
		}
		v.byInitial[initial] = words
	}
	return words
}

// initialOf returns a word's first letter, the same in every case.
func initialOf(word string) rune {
	initial, _ := utf8.DecodeRuneInString(word)
	return unicode.ToLower(unicode.ToUpper(initial))
}
