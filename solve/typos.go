package solve

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cluedb/cluedb/solve/associations"
	"github.com/cluedb/cluedb/solve/editdist"
	"github.com/cluedb/cluedb/store"
)

const (
	// A shorter word is one edit away from too many others.
	shortestTypo = 4
	// From this length, a word with two typos is still recognizable.
	shortestDoubleTypo = 8
	shortestPart       = 3
	// Comparing and splitting take quadratic time, and no word is longer.
	longestTypo = 64
)

// Mend corrects the spelling of a word that [Space.Recognize] cannot find. It handles a typo in a word of the
// model or of the association lists, one word of a listed name ("elon" for elon_musk), and two words that are
// run together. The last has the fit MeanOfParts.
func (s *Space) Mend(typed string) (Term, bool) {
	word := lettersOf(typed)
	length := utf8.RuneCountInString(word)
	if length < shortestTypo || length > longestTypo {
		return Term{}, false
	}
	if name, ok := s.nameWith(word); ok {
		return s.recognizeAs(typed, name)
	}
	key, edits := s.nearestSpelling(word, length)
	// People seldom mistype a first letter, so "wakeup" is two words and not makeup.
	if edits != 1 || !strings.EqualFold(key[:1], word[:1]) {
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

// nameWith returns the first multi-word headword that contains word. That is nearly always a name, since an
// ordinary word would have been found on its own.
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

// knownWords yields the words that a typo may stand for: the model's, and then the headwords of the lists.
func (s *Space) knownWords(yield func(string) bool) {
	for word := range s.Words() {
		if !yield(word) {
			return
		}
	}
	if s.Associative() {
		associations.Headwords()(yield)
	}
}

// nearestSpelling returns the first known word at the least edit distance, or "" if none is near. It prefers
// a word with the same first letter and, most of all, one that differs only in doubled letters.
func (s *Space) nearestSpelling(word string, length int) (key string, keyEdits int) {
	typed, maxEdits := editdist.Prepare(word), 1
	if length >= shortestDoubleTypo {
		maxEdits = 2
	}
	for other := range s.knownWords {
		letters := strings.ReplaceAll(strings.ReplaceAll(other, "ß", "ss"), "_", "")
		edits, ok := editdist.Within(typed, editdist.Prepare(letters), maxEdits)
		if !ok {
			continue
		}
		letters = strings.ToLower(letters)
		if slices.Equal(slices.Compact([]rune(word)), slices.Compact([]rune(letters))) {
			return other, 1
		}
		if key == "" || edits < keyEdits || letters[0] == word[0] && !strings.EqualFold(key[:1], word[:1]) {
			key, keyEdits, maxEdits = other, edits, max(edits, 1)
		}
	}
	return key, keyEdits
}

// split cuts a word into two words of the model. Of several cuts it takes the one whose rarer half is most frequent.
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

// part looks up a piece of a word. Two letters often spell a word by accident, so such a word must be very common.
func (s *Space) part(piece string) (store.Entry, bool) {
	const commonest = 100
	entry, ok := s.Get(piece)
	length := utf8.RuneCountInString(piece)
	return entry, ok && (length >= shortestPart || length == 2 && s.Info().ByFrequency && entry.Rank <= commonest)
}
