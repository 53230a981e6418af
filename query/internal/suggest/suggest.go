// Package suggest finds what a misspelled word was meant to be.
package suggest

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cluedb/cluedb/solve/editdist"
)

const (
	mostSuggestions = 3
	// Comparing takes quadratic time, and nobody mistypes a word this long.
	longestWord = 64
)

// Keywords is [Among] for phrases of keywords, of which only the first was typed.
func Keywords(typed string, phrases []string) []string {
	firsts := make([]string, len(phrases))
	for i, phrase := range phrases {
		firsts[i], _, _ = strings.Cut(phrase, " ")
	}
	return Among(typed, firsts)
}

// Among returns up to three choices that typed may stand for: those a few edits away, then those that start with it.
func Among(typed string, choices []string) []string {
	found := Words([]string{typed}, slices.Values(choices))[0]
	for _, choice := range choices {
		if len(typed) >= 3 && len(found) < mostSuggestions && !slices.Contains(found, choice) &&
			strings.HasPrefix(strings.ToLower(choice), strings.ToLower(typed)) {
			found = append(found, choice)
		}
	}
	return found
}

// Words returns, for each typed word, up to three words of the vocabulary that are a few edits away.
// The nearest come first, and ties keep the vocabulary's order. It reads the vocabulary once.
func Words(typed []string, vocabulary iter.Seq[string]) [][]string {
	searches := make([]search, len(typed))
	for i, word := range typed {
		length := utf8.RuneCountInString(word)
		searches[i] = search{typed: editdist.Prepare(word), length: length, maxEdits: min(3, (length+4)/4)}
	}
	for word := range vocabulary {
		prepared := editdist.Prepare(word)
		for i := range searches {
			searches[i].consider(word, prepared)
		}
	}
	found := make([][]string, len(typed))
	for i, s := range searches {
		for _, m := range s.best {
			found[i] = append(found[i], m.word)
		}
	}
	return found
}

// A search collects the suggestions for one typed word.
type search struct {
	typed            editdist.Word
	length, maxEdits int
	best             []match
}

type match struct {
	word  string
	edits int
}

func (s *search) consider(word string, prepared editdist.Word) {
	if s.length > longestWord {
		return
	}
	edits, ok := editdist.Within(s.typed, prepared, s.maxEdits)
	if !ok || edits >= max(s.length, utf8.RuneCountInString(word)) || slices.Contains(s.best, match{word, edits}) {
		return
	}
	// Once there is a near word, much farther ones are only noise.
	s.maxEdits = min(s.maxEdits, max(edits, 1))
	s.best = slices.DeleteFunc(append(s.best, match{word, edits}), func(m match) bool { return m.edits > s.maxEdits })
	slices.SortStableFunc(s.best, func(a, b match) int { return cmp.Compare(a.edits, b.edits) })
	s.best = s.best[:min(len(s.best), mostSuggestions)]
}
