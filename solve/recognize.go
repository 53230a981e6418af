package solve

import (
	"github.com/cluedb/cluedb/solve/associations"
	"github.com/cluedb/cluedb/solve/internal/listed"
)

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
