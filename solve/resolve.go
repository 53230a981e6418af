package solve

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/cluedb/cluedb/solve/associations"
	"github.com/cluedb/cluedb/solve/internal/listed"
	"github.com/cluedb/cluedb/solve/lexicon"
)

// A Fit says how closely a model's entry matches what was typed.
type Fit uint8

// The fits, closest first.
const (
	// SameWord differs at most in case, and in how the words of a phrase are joined.
	SameWord Fit = iota
	// Respelled differs in accents or spaces or, from [Space.Mend], by a typo.
	Respelled
	// BaseForm is the word that the typed one is an inflection of.
	BaseForm
	// MeanOfParts stands in for a phrase that the model lacks.
	MeanOfParts
	// MeanOfAssociations stands in, from [Space.Recognize], for a word that the model
	// lacks and the association lists have.
	MeanOfAssociations
)

// A Term is something that a person typed, found in a model.
type Term struct {
	Typed string
	// Keys are the model's words for it: one, unless the fit is MeanOfParts. For
	// MeanOfAssociations the one key is the list's headword.
	Keys   []string
	Vector []float32
	Fit    Fit
}

// Resolve finds a word or phrase as closely as the model allows.
func (s *Space) Resolve(typed string) (Term, bool) {
	if term, ok := s.resolveWhole(typed); ok {
		return term, true
	}
	parts := strings.FieldsFunc(typed, isJoiner)
	if len(parts) == 0 || parts[0] == typed {
		return Term{}, false
	}
	mean := Term{Typed: typed, Fit: MeanOfParts, Vector: make([]float32, s.Info().Dimensions)}
	for _, part := range parts {
		term, ok := s.resolveWhole(part)
		if !ok {
			return Term{}, false
		}
		mean.Keys = append(mean.Keys, term.Keys...)
		AddUnit(mean.Vector, term.Vector, 1/float64(len(parts)))
	}
	return mean, true
}

func (s *Space) resolveWhole(typed string) (Term, bool) {
	key, fit, ok := s.Key(typed)
	if !ok && s.Profile().English {
		for _, base := range lexicon.Bases(typed) {
			key, _, ok = s.Key(base)
			if ok {
				fit = BaseForm
				break
			}
		}
	}
	entry, _ := s.Get(key)
	return Term{Typed: typed, Keys: []string{key}, Vector: entry.Vector, Fit: fit}, ok
}

// Key returns the model's spelling of a word, with a fit of SameWord or Respelled.
func (s *Space) Key(typed string) (key string, fit Fit, ok bool) {
	// The likely spellings are tried first, so that the index of all spellings is seldom built.
	joined := strings.ReplaceAll(typed, " ", "_")
	for _, key := range []string{typed, strings.ToLower(typed), joined, strings.ToLower(joined)} {
		if s.has(key) {
			return key, SameWord, true
		}
	}
	letters := lettersOf(typed)
	keys := s.spellings()[letters]
	if s.has(letters) {
		keys = append([]string{letters}, keys...)
	}
	for _, same := range []func(key string) bool{
		func(key string) bool { return strings.EqualFold(key, typed) },
		func(key string) bool { return Fold(key) == Fold(typed) },
	} {
		if i := slices.IndexFunc(keys, same); i >= 0 {
			return keys[i], SameWord, true
		}
	}
	if len(keys) == 0 || letters == "" {
		return "", 0, false
	}
	return keys[0], Respelled, true
}

func (s *Space) has(key string) bool {
	_, ok := s.Get(key)
	return ok
}

// indexSpellings maps bare letters to the model's words that add capitals, accents or joiners to them.
func (s *Space) indexSpellings() map[string][]string {
	spellings := map[string][]string{}
	for word := range s.Words() {
		if letters := lettersOf(word); letters != word {
			spellings[letters] = append(spellings[letters], word)
		}
	}
	return spellings
}

func isJoiner(r rune) bool { return r == '_' || r == '-' || r == '.' || unicode.IsSpace(r) }

// Fold returns a form that is equal for two spellings of the [SameWord].
func Fold(word string) string {
	parts := strings.FieldsFunc(strings.ToLower(norm.NFC.String(word)), isJoiner)
	if len(parts) == 0 {
		return word
	}
	return strings.ReplaceAll(strings.Join(parts, " "), "’", "'")
}

// Hebrew has marks of its own, for which people type the plain ones.
const apostrophes = "'’׳\"״"

var sharpS = strings.NewReplacer("ß", "ss", "ẞ", "ss")

// lettersOf strips a word of case, accents, joiners and apostrophes.
func lettersOf(word string) string {
	if strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf }) {
		word = sharpS.Replace(norm.NFD.String(word))
	}
	return strings.Map(func(r rune) rune {
		switch {
		case 'a' <= r && r <= 'z':
			return r
		case isJoiner(r) || strings.ContainsRune(apostrophes, r) || unicode.Is(unicode.Mn, r):
			return -1
		}
		return unicode.ToLower(r)
	}, word)
}

// Associative reports whether the association lists serve the model: it is English, and
// large enough to have a fair share of their words.
func (s *Space) Associative() bool {
	const fewestWords = 1000
	return s.Info().Words >= fewestWords && s.Profile().English
}

// Recognize is [Space.Resolve] for a game's cards and clues. It also finds a word that
// has an association list but no vector, or that the model has under another spelling.
func (s *Space) Recognize(typed string) (Term, bool) {
	term, ok := s.Resolve(typed)
	if ok && term.Fit == SameWord || !s.Associative() {
		return term, ok
	}
	headword, hasList := associations.Headword(typed)
	if !hasList || ok && term.Fit == Respelled {
		return term, ok
	}
	if key, _, has := s.Key(headword); has {
		if ok && term.Fit == BaseForm {
			return term, true
		}
		entry, _ := s.Get(key)
		return Term{Typed: typed, Keys: []string{key}, Vector: entry.Vector, Fit: Respelled}, true
	}
	if vector := s.meanOfFirstSense(headword); vector != nil {
		return Term{Typed: typed, Keys: []string{headword}, Vector: vector, Fit: MeanOfAssociations}, true
	}
	return term, ok
}

// meanOfFirstSense returns nil if the model has too few of the sense's words to go by.
func (s *Space) meanOfFirstSense(headword string) []float32 {
	const fewestLinks = 3
	mean, found := make([]float32, s.Info().Dimensions), 0
	for _, link := range associations.Of(headword) {
		if link.Sense > 1 {
			continue
		}
		if entry, ok := listed.Get(s, link.Word); ok {
			AddUnit(mean, entry.Vector, link.Strength)
			found++
		}
	}
	if found < fewestLinks {
		return nil
	}
	return mean
}
