// Package legal decides which words may be Codenames clues. English goes by the lexicon, and other languages
// by spelling alone.
package legal

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/associations"
	"github.com/cluedb/cluedb/solve/lexicon"
)

// A Language knows which words are forms of one another, and which are fit to say.
type Language struct {
	English bool
	// Without a lexicon, the words up to this rank are taken to be function words.
	functionWords int
}

// LanguageOf returns the language of a model.
func LanguageOf(space *solve.Space) Language {
	l := Language{English: space.Profile().English}
	if info := space.Info(); info.ByFrequency && info.Words > solve.CommonWords {
		l.functionWords = 150
	}
	return l
}

// LanguageOfWords takes words for English if the lexicon knows most of the first 50.
func LanguageOfWords(words []solve.Term) Language {
	sample, known := words[:min(len(words), 50)], 0
	for _, word := range sample {
		if lexicon.PartsOfSpeech(word.Typed) != 0 {
			known++
		}
	}
	return Language{English: 2*known > len(sample)}
}

// A Form is a word with its look-ups done, for comparing it with many others.
type Form struct {
	folded string
	family lexicon.Family
}

// Hebrew and Greek write some letters differently at the end of a word.
var finalLetters = strings.NewReplacer("ך", "כ", "ם", "מ", "ן", "נ", "ף", "פ", "ץ", "צ", "ς", "σ")

// FormOf prepares a word for a [Set] of the same language.
func (l Language) FormOf(word string) Form {
	if l.English {
		return Form{strings.ToLower(word), lexicon.FamilyOf(word)}
	}
	return Form{folded: finalLetters.Replace(solve.Fold(word))}
}

func (l Language) related(a, b Form) bool {
	if l.English {
		return a.folded == b.folded || a.family.Related(b.family)
	}
	for partOfA := range strings.SplitSeq(a.folded, " ") {
		for partOfB := range strings.SplitSeq(b.folded, " ") {
			if lookAlike(partOfA, partOfB) {
				return true
			}
		}
	}
	return false
}

// lookAlike guesses from spelling alone whether two words share a stem, or one is
// a compound of the other. It errs towards yes: an illegal clue is worse than a lost one.
func lookAlike(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	first, _ := utf8.DecodeRuneInString(a)
	length := utf8.RuneCountInString(a)
	_, lastSize := utf8.DecodeLastRuneInString(a)
	// Scripts that write no vowels, or whole syllables, have shorter words.
	dense := unicode.In(first, unicode.Hebrew, unicode.Arabic, unicode.Hangul)
	switch {
	case length >= 4 && strings.HasPrefix(b, a[:len(a)-lastSize]):
		return true
	case length >= 4 || dense && length >= 3 || unicode.Is(unicode.Han, first):
		return strings.Contains(b, a)
	case length == 3 || dense && length == 2:
		return strings.HasPrefix(b, a) || strings.HasSuffix(b, a)
	}
	return a == b
}

// Sayable reports whether a person would take word as a clue.
func (l Language) Sayable(word string, rank int) bool {
	if l.English {
		return lexicon.Sayable(word) || isListedName(word)
	}
	first, size := utf8.DecodeRuneInString(word)
	return rank > l.functionWords && (len(word) > size || unicode.Is(unicode.Han, first)) &&
		!strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
}

// isListedName reports whether a word is one that only the association lists vouch for,
// such as tiktok.
func isListedName(word string) bool {
	return lexicon.PartsOfSpeech(word) == 0 && HasOwnList(word) &&
		!strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
}

// HasOwnList reports whether word is itself a headword of the association lists, and not just a form of one.
func HasOwnList(word string) bool {
	headword, _ := associations.Headword(word)
	return strings.EqualFold(headword, word)
}

// A Set holds words whose forms are barred, such as the cards.
type Set struct {
	Language
	words []string
	forms []Form
	parts map[string]bool // made on first need, once all words are added
}

// Add puts a word in the set, also under the other spellings.
func (s *Set) Add(word string, spellings ...string) {
	for _, spelling := range append([]string{word}, spellings...) {
		f := s.FormOf(spelling)
		if len(s.forms) == 0 || f.folded != s.forms[len(s.forms)-1].folded {
			s.words, s.forms = append(s.words, word), append(s.forms, f)
		}
	}
}

// Relative returns the first word of the set that f is a form of.
func (s *Set) Relative(f Form) (string, bool) {
	for i, other := range s.forms {
		if s.related(f, other) {
			return s.words[i], true
		}
	}
	return "", false
}

// SharesPart reports whether a word may share a part with one of the set's, which the
// rulebook forbids for cards: no snowshoe while HORSESHOE shows. It errs towards yes.
func (s *Set) SharesPart(f Form) bool {
	if !s.English {
		return false
	}
	if s.parts == nil {
		s.parts = map[string]bool{}
		for _, other := range s.words {
			for _, part := range possibleParts(other) {
				s.parts[part] = true
			}
		}
	}
	return slices.ContainsFunc(s.forms, func(other Form) bool { return f.family.SharesPart(other.family) }) ||
		slices.ContainsFunc(possibleParts(f.folded), func(part string) bool { return s.parts[part] })
}

// possibleParts returns a word, the parts that the lexicon knows, and any two words that spell it.
func possibleParts(word string) []string {
	const shortest, longest = 3, 32
	word = strings.ToLower(word)
	parts := append(lexicon.Parts(word), word)
	for at := shortest; at <= len(word)-shortest && len(word) <= longest; at++ {
		if lexicon.Sayable(word[:at]) && lexicon.Sayable(word[at:]) {
			parts = append(parts, word[:at], word[at:])
		}
	}
	return parts
}

// compoundWith returns a compound of the set that is spelled with a part of word. It
// leaves out doubtful pairs (island, landlord), so it suits a person's own clue.
func (s *Set) compoundWith(word string) (string, bool) {
	if !s.English {
		return "", false
	}
	for _, part := range lexicon.Parts(word) {
		for _, other := range s.words {
			if slices.Contains(lexicon.Parts(other), part) {
				return other, true
			}
		}
	}
	return "", false
}

// Reason says why a person's own word may not be a clue, or returns "" if it may. Unlike [Language.Sayable] it
// accepts a word that the lexicon lacks, as people know more.
func (l Language) Reason(word string, cards []solve.Term, given []string) string {
	form, visible, said := l.FormOf(word), Set{Language: l}, Set{Language: l}
	for _, card := range cards {
		visible.Add(card.Typed, card.Keys...)
	}
	for _, clue := range given {
		said.Add(clue)
	}
	if card, ok := visible.Relative(form); ok {
		if solve.Fold(card) == solve.Fold(word) {
			return "it is a card on the table"
		}
		return fmt.Sprintf("it shares a word with the card %.60q", card)
	}
	if card, ok := visible.compoundWith(word); ok {
		return fmt.Sprintf("it shares a word with the card %.60q", card)
	}
	if clue, ok := said.Relative(form); ok {
		return fmt.Sprintf("%.60q has been given already", clue)
	}
	switch {
	case len(strings.Fields(strings.ReplaceAll(word, "_", " "))) != 1:
		return "a clue is one word"
	case strings.ContainsFunc(word, unicode.IsDigit) || !strings.ContainsFunc(word, unicode.IsLetter):
		return "a clue is a word, not a number or a sign"
	}
	return ""
}
