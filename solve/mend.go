package solve

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hbollon/go-edlib"

	"github.com/cluedb/cluedb/solve/associations"
	"github.com/cluedb/cluedb/store"
)

const (
	// A shorter word is one slip away from too many others.
	shortestTypo = 4
	// From this length, two slips still leave a word recognizable.
	shortestDoubleTypo = 8
	shortestPart       = 3
	// Comparing and splitting take quadratic time, and no word is longer.
	longestMended = 64
)

// Mend guesses what a word that [Space.Recognize] cannot find was meant to be: a
// word or a headword with a slip of the finger, one word of a name that has an association
// list, or two words run together, which are the MeanOfParts.
func (s *Space) Mend(typed string) (Term, bool) {
	word := lettersOf(typed)
	length := utf8.RuneCountInString(word)
	if length < shortestTypo || length > longestMended {
		return Term{}, false
	}
	if name, ok := s.nameWith(word); ok {
		return s.recognizeAs(typed, name)
	}
	key, slips := s.nearestSpelling(word, length)
	// People seldom mistype a first letter, so "wakeup" is two words and not makeup.
	if slips != 1 || !strings.EqualFold(key[:1], word[:1]) {
		if phrase, ok := s.split(word); ok {
			term, ok := s.Resolve(phrase)
			term.Typed = typed
			return term, ok
		}
	}
	if key == "" {
		return Term{}, false
	}
	return s.recognizeAs(typed, key)
}

func (s *Space) recognizeAs(typed, word string) (Term, bool) {
	term, ok := s.Recognize(word)
	term.Typed, term.Fit = typed, max(term.Fit, Respelled)
	return term, ok
}

// nameWith returns the first headword of several words that has the given one: a name, as
// any ordinary word would have been found by itself.
func (s *Space) nameWith(word string) (string, bool) {
	if !s.Associative() {
		return "", false
	}
	for headword := range associations.Headwords() {
		if strings.Contains(headword, word) && slices.Contains(strings.Split(headword, "_"), word) {
			return headword, true
		}
	}
	return "", false
}

// spellable yields the words that a typo may stand for: the model's, and then the headwords.
func (s *Space) spellable(yield func(string) bool) {
	for word := range s.Words() {
		if !yield(word) {
			return
		}
	}
	if s.Associative() {
		associations.Headwords()(yield)
	}
}

// nearestSpelling returns the earliest of the words that are fewest slips away. It prefers
// one with the same first letter and, most of all, one that differs only in doubled letters.
func (s *Space) nearestSpelling(word string, length int) (key string, slips int) {
	reach := 1
	if length >= shortestDoubleTypo {
		reach = 2
	}
	own := letterSet(word)
	for other := range s.spellable {
		lower := strings.ReplaceAll(strings.ReplaceAll(other, "ß", "ss"), "_", "")
		if gap := utf8.RuneCountInString(lower) - length; gap > reach || -gap > reach {
			continue
		}
		lower = strings.ToLower(lower)
		if !letterSet(lower).within(own, reach) {
			continue
		}
		edits := edlib.OSADamerauLevenshteinDistance(word, lower)
		switch {
		case edits > reach:
		case slices.Equal(slices.Compact([]rune(word)), slices.Compact([]rune(lower))):
			return other, 1
		case key == "" || edits < slips || lower[0] == word[0] && !strings.EqualFold(key[:1], word[:1]):
			key, slips, reach = other, edits, max(edits, 1)
		}
	}
	return key, slips
}

// split cuts a word into the two whose rarer is commonest.
func (s *Space) split(word string) (phrase string, ok bool) {
	var best int
	for at := range word {
		left, hasLeft := s.part(word[:at])
		right, hasRight := s.part(word[at:])
		if rank := max(left.Rank, right.Rank); hasLeft && hasRight && (!ok || rank < best) {
			phrase, best, ok = left.Word+" "+right.Word, rank, true
		}
	}
	return phrase, ok
}

// part looks up a piece of a word. A short one turns up by accident, so it counts only if
// it is one of the commonest words.
func (s *Space) part(piece string) (store.Entry, bool) {
	const commonest = 100
	entry, ok := s.Get(piece)
	length := utf8.RuneCountInString(piece)
	return entry, ok && (length >= shortestPart || length == 2 && s.Info().ByFrequency && entry.Rank <= commonest)
}

// letters rules out most words without the cost of comparing them.
type letters uint64

func letterSet(word string) (set letters) {
	for _, r := range word {
		set |= 1 << (r % 64)
	}
	return set
}

func (a letters) within(b letters, slips int) bool {
	return max(bits.OnesCount64(uint64(a&^b)), bits.OnesCount64(uint64(b&^a))) <= slips
}
