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

// wordsWithInitial sorts the model's words once, so that later keystrokes look at
// only a few of them.
func (v *view) wordsWithInitial(initial byte) []string {
	if v.byInitial == nil {
		var counts [256]int
		for word := range v.Words() {
			counts[initialOf(word)]++
		}
		for _, count := range counts {
			v.byInitial = append(v.byInitial, make([]string, 0, count))
		}
		for word := range v.Words() {
			first := initialOf(word)
			v.byInitial[first] = append(v.byInitial[first], word)
		}
	}
	return v.byInitial[initial]
}

// initialOf returns a byte of a word's first letter, the same in every case. The
// letters of one alphabet differ in it.
func initialOf(word string) byte {
	initial, _ := utf8.DecodeRuneInString(word)
	return byte(unicode.ToLower(unicode.ToUpper(initial)))
}
