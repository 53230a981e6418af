package codenames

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

// A language knows which words are forms of one another, and which are fit to say.
type language struct {
	english bool
	// The words up to this rank are function words, in a language without a lexicon.
	functionWords int
}

func languageOf(space *solve.Space) language {
	l := language{english: space.Profile().English}
	if info := space.Info(); info.ByFrequency && info.Words > solve.CommonWords {
		l.functionWords = 150
	}
	return l
}

// A form is a word made ready for comparing with others.
type form struct {
	folded string
	family lexicon.Family
}

// Hebrew and Greek write some letters differently at the end of a word.
var finalLetters = strings.NewReplacer("ך", "כ", "ם", "מ", "ן", "נ", "ף", "פ", "ץ", "צ", "ς", "σ")

func (l language) formOf(word string) form {
	if l.english {
		return form{strings.ToLower(word), lexicon.FamilyOf(word)}
	}
	return form{folded: finalLetters.Replace(solve.Fold(word))}
}

func (l language) related(a, b form) bool {
	if l.english {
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

// sayable reports whether a person would take word as a clue.
func (l language) sayable(word string, rank int) bool {
	if l.english {
		return lexicon.Sayable(word) || isListedName(word)
	}
	first, size := utf8.DecodeRuneInString(word)
	return rank > l.functionWords && (len(word) > size || unicode.Is(unicode.Han, first)) &&
		!strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
}

// isListedName reports whether a word is one that only the association lists vouch for,
// such as tiktok.
func isListedName(word string) bool {
	return lexicon.PartsOfSpeech(word) == 0 && hasOwnList(word) &&
		!strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
}

func hasOwnList(word string) bool {
	headword, _ := associations.Headword(word)
	return strings.EqualFold(headword, word)
}

// A wordSet finds the word among its own that another is a form of.
type wordSet struct {
	language
	words []string
	forms []form
	parts map[string]bool // made on first need, once all words are added
}

// add puts a word in the set, also under the other spellings.
func (s *wordSet) add(word string, spellings ...string) {
	for _, spelling := range append([]string{word}, spellings...) {
		if f := s.formOf(spelling); len(s.forms) == 0 || f.folded != s.forms[len(s.forms)-1].folded {
			s.words, s.forms = append(s.words, word), append(s.forms, f)
		}
	}
}

func (s *wordSet) relative(word string) (string, bool) {
	f := s.formOf(word)
	for i, other := range s.forms {
		if s.related(f, other) {
			return s.words[i], true
		}
	}
	return "", false
}

// sharesPart reports whether a word may share a part with one of the set's, which the
// rulebook forbids for cards: no snowshoe while HORSESHOE shows. It errs towards yes.
func (s *wordSet) sharesPart(word string) bool {
	if !s.english {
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
	family := lexicon.FamilyOf(word)
	return slices.ContainsFunc(s.forms, func(other form) bool { return family.SharesPart(other.family) }) ||
		slices.ContainsFunc(possibleParts(word), func(part string) bool { return s.parts[part] })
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
func (s *wordSet) compoundWith(word string) (string, bool) {
	if !s.english {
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

// Illegal says why a word may not be said to people as a clue, given the cards
// that are not covered and the clues so far. It returns "" if it may.
func Illegal(space *solve.Space, word string, cards []solve.Term, given []string) (reason string) {
	l := languageOf(space)
	visible, said := wordSet{language: l}, wordSet{language: l}
	for _, card := range cards {
		visible.add(card.Typed, card.Keys...)
	}
	for _, clue := range given {
		said.add(clue)
	}
	if card, ok := visible.relative(word); ok {
		if solve.Fold(card) == solve.Fold(word) {
			return "it is a card on the table"
		}
		return fmt.Sprintf("it shares a word with the card %.60q", card)
	}
	if card, ok := visible.compoundWith(word); ok {
		return fmt.Sprintf("it shares a word with the card %.60q", card)
	}
	if clue, ok := said.relative(word); ok {
		return fmt.Sprintf("%.60q has been given already", clue)
	}
	return l.fault(word)
}

// fault says what keeps a person's own word from being a clue on any board. Unlike
// sayable it lets a word pass that the lexicon lacks, as people know more.
func (l language) fault(word string) string {
	switch {
	case len(strings.Fields(strings.ReplaceAll(word, "_", " "))) != 1:
		return "a clue is one word"
	case strings.ContainsFunc(word, unicode.IsDigit) || !strings.ContainsFunc(word, unicode.IsLetter):
		return "a clue is a word, not a number or a sign"
	}
	return ""
}
