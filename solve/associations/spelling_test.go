package associations_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve/associations"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
	"github.com/cluedb/cluedb/solve/lexicon"
)

// A link must be a word that something else vouches for: the lexicon, the built-in
// model or a list of its own. So a name that is none of those needs a list first.
func TestLinksAreSpelledRight(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads every link")
	}
	starter, checked := solvetest.Starter(t), map[string]bool{}
	for headword := range associations.Headwords() {
		checked[headword] = true
	}
	unknown := func(word string) bool {
		_, ok := starter.Get(word)
		return !ok && !checked[word] && !lexicon.Sayable(word) && lexicon.PartsOfSpeech(word) == 0
	}
	for headword := range associations.Headwords() {
		for _, link := range associations.Of(headword) {
			if unknown(link.Word) && slices.ContainsFunc(strings.Split(link.Word, "_"), unknown) {
				t.Errorf("%s links to %s, which is not a known word", headword, link.Word)
			}
		}
	}
}
