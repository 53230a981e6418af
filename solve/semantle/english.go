package semantle

import (
	"math"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/lexicon"
)

// english tells what is known of a model's words apart from their vectors.
type english struct {
	space              *solve.Space
	byFrequency, known bool
	seen               map[int]traits // by rank
}

// traits are the facts about a word that bear on its scores, or on its being a secret.
type traits struct {
	// rarity is the logarithm of the rank, and 0 for a middling everyday word.
	rarity float64
	// grammar has the parts of speech, as a unit vector, and then 1 for an inflection.
	grammar  [5]float64
	logPrior float64
}

func newEnglish(space *solve.Space) *english {
	return &english{space, space.Info().ByFrequency, space.Profile().English, map[int]traits{}}
}

// Secrets are words that everyone knows. Any of the first few thousand is about as
// likely as another, and beyond them the odds fall quickly, though never to nothing.
const familiarRank = 4000

// familiarity is the part of the prior that the rank decides, from 0 to 1.
func (e *english) familiarity(rank float64) float64 {
	if !e.byFrequency {
		return 1
	}
	x := rank / familiarRank
	return 1 / (1 + x*x*x)
}

// roughFamiliarity guesses the familiarity of a word's family without looking it up.
func (e *english) roughFamiliarity(rank int) float64 { return e.familiarity(float64(rank) / 2) }

// familyRank returns the rank that a word would have if its regular inflections counted
// towards it, by Zipf's law. A verb is often better known than its bare form suggests.
func (e *english) familyRank(word string, rank int) float64 {
	frequency := 1 / float64(rank)
	if !e.known || !e.byFrequency || word == "" || lexicon.Inflected(word) {
		return 1 / frequency
	}
	count := func(spellings ...string) {
		for _, form := range spellings {
			if entry, ok := e.space.Get(form); ok {
				frequency += 1 / float64(entry.Rank)
				return
			}
		}
	}
	bare, doubled, turned := strings.TrimSuffix(word, "e"), word+word[len(word)-1:], word
	if stem, ok := strings.CutSuffix(word, "y"); ok {
		turned = stem + "i"
	}
	parts := lexicon.PartsOfSpeech(word)
	if parts&(lexicon.Noun|lexicon.Verb) != 0 {
		count(word+"s", turned+"es")
	}
	if parts&lexicon.Verb != 0 {
		count(doubled+"ed", bare+"ed", turned+"ed")
		count(doubled+"ing", bare+"ing")
	}
	return 1 / frequency
}

// kindPrior is the part of the prior that the kind of word decides, from 0 to 1.
func (e *english) kindPrior(word string) float64 {
	switch {
	case !e.known:
		return 1
	case strings.ContainsAny(word, "_ ") || word != strings.ToLower(word):
		return 0.02
	case lexicon.Inflected(word):
		return 0.07
	case lexicon.PartsOfSpeech(word) == 0 || !lexicon.Sayable(word):
		return 0.25
	}
	return 1
}

func (e *english) offensive(word string) bool { return e.known && lexicon.Offensive(word) }

// presentable drops the offensive words, unless the first is almost proven to be the
// secret, and the alternatives that are not fit to say. The best guess may be a function
// word or a number, as those can be secrets and tell as much as any word.
func (e *english) presentable(words []Suggestion, proven bool) []Suggestion {
	if !proven {
		words = slices.DeleteFunc(words, func(s Suggestion) bool { return e.offensive(s.Word) })
	}
	if len(words) == 0 || !e.known {
		return words
	}
	alternatives := slices.DeleteFunc(words[1:], func(s Suggestion) bool { return !lexicon.Sayable(s.Word) })
	return append(words[:1], alternatives...)
}

func (e *english) traitsOf(word string, rank int) traits {
	t, ok := e.seen[rank]
	if ok {
		return t
	}
	t.logPrior = math.Log(e.familiarity(e.familyRank(word, rank)) * e.kindPrior(word))
	if e.byFrequency {
		t.rarity = math.Log(float64(rank+100) / 3000)
	}
	if e.known {
		parts, count := lexicon.PartsOfSpeech(word), 0.0
		for i := range 4 {
			t.grammar[i] = float64(parts >> i & 1)
			count += t.grammar[i]
		}
		for i := range 4 {
			t.grammar[i] /= math.Sqrt(max(count, 1))
		}
		if lexicon.Inflected(word) {
			t.grammar[4] = 1
		}
	}
	e.seen[rank] = t
	return t
}

// Secrets returns the words of a model that make fair secrets, in order of rank:
// everyday words in their base form or, if it has none, all of its words.
func Secrets(space *solve.Space) []string {
	const shortest, rarest, fewest = 3, 6000, 20
	e := newEnglish(space)
	var fair []string
	for word, rank := range space.Words() {
		if e.byFrequency && rank > rarest {
			break
		}
		// A noun without a plural is often a name.
		mayBeName := e.known && lexicon.PartsOfSpeech(word) == lexicon.Noun && !e.hasPlural(word)
		if len(word) >= shortest && e.kindPrior(word) == 1 && !mayBeName {
			fair = append(fair, word)
		}
	}
	if len(fair) >= fewest {
		return fair
	}
	fair = nil
	for word := range space.Words() {
		fair = append(fair, word)
	}
	return fair
}

func (e *english) hasPlural(word string) bool {
	plurals := []string{word + "s", word + "es", strings.TrimSuffix(word, "y") + "ies"}
	return slices.ContainsFunc(plurals, func(plural string) bool {
		_, ok := e.space.Get(plural)
		return ok
	})
}
