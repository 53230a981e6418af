// Package listed finds the words of the association lists in a model. The lists are in lower
// case, and a model that keeps case has names with capitals.
package listed

import (
	"strings"

	"github.com/cluedb/cluedb/store"
)

// A Model is what this package needs of a [store.Snapshot].
type Model interface {
	Get(word string) (store.Entry, bool)
	FilterOf(words ...string) *store.Filter
}

// Get returns the entry of a word in lower case or, failing that, with capitals.
func Get(m Model, word string) (store.Entry, bool) {
	if entry, ok := m.Get(word); ok {
		return entry, true
	}
	return m.Get(capitalized(word))
}

// Filter returns the model's rows for some words, in either spelling.
func Filter(m Model, words []string) *store.Filter {
	if m.FilterOf("America", "England", "London", "Monday").Len() == 0 {
		return m.FilterOf(words...)
	}
	both := make([]string, 0, 2*len(words))
	for _, word := range words {
		both = append(both, word, capitalized(word))
	}
	return m.FilterOf(both...)
}

func capitalized(word string) string {
	parts := strings.Split(word, "_")
	for i, part := range parts {
		first := min(len(part), 1)
		parts[i] = strings.ToUpper(part[:first]) + part[first:]
	}
	return strings.Join(parts, "_")
}
