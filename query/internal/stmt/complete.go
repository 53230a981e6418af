package stmt

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cluedb/cluedb/query/internal/syntax"
)

// A Completion is something that can be typed next.
type Completion struct {
	Text        string
	Description string
}

// A Completer collects the completions of a word that is being typed.
type Completer struct {
	Typed string
	Found []Completion
}

// Matches reports whether text starts with what is typed, in any case.
func (c *Completer) Matches(text string) bool {
	return len(text) >= len(c.Typed) && strings.EqualFold(text[:len(c.Typed)], c.Typed)
}

// Full reports whether there are as many completions as a person can use.
func (c *Completer) Full() bool {
	const most = 50
	return len(c.Found) >= most
}

// Offer adds a completion, unless it is there already.
func (c *Completer) Offer(text, description string) {
	if !c.Full() && !slices.ContainsFunc(c.Found, func(f Completion) bool { return f.Text == text }) {
		c.Found = append(c.Found, Completion{text, description})
	}
}

// OfferWords offers a model's words, commonest first. It passes over the model once for each
// first letter, so that later keystrokes look at only a few words.
func (c *Completer) OfferWords(v *View) {
	initial := initialOf(c.Typed)
	words, ok := v.byInitial[initial]
	if !ok {
		for word := range v.Words() {
			if initialOf(word) == initial {
				words = append(words, word)
			}
		}
		v.byInitial[initial] = words
	}
	for i := 0; i < len(words) && !c.Full(); i++ {
		if c.Matches(words[i]) {
			c.Offer(syntax.QuoteIfNeeded(words[i]), "")
		}
	}
}

// initialOf returns a word's first letter, the same in every case.
func initialOf(word string) rune {
	initial, _ := utf8.DecodeRuneInString(word)
	return unicode.ToLower(unicode.ToUpper(initial))
}
