package solve

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// An Embedder turns texts into vectors, one for each and all of one width. A text that means
// nothing to it gets a vector of zeros.
type Embedder func(ctx context.Context, texts []string) ([][]float32, error)

// EmbedAll is the [Embedder] that [Space.Embed] makes of a word model.
func (s *Space) EmbedAll(ctx context.Context, texts []string) ([][]float32, error) {
	vectors, known := make([][]float32, len(texts)), map[string]token{}
	for i := 0; i < len(texts) && ctx.Err() == nil; i++ {
		vectors[i] = s.embed(texts[i], known).Vector
	}
	return vectors, ctx.Err()
}

// Embed returns a text as the weighted mean of its words, scaled to length one, with those words
// as its keys. It skips words that the model lacks, and with none left the vector is zero.
//
// A mean knows nothing of word order or negation, so it is weaker than a sentence model.
func (s *Space) Embed(text string) Term { return s.embed(text, map[string]token{}) }

// A token is a word of a text, as the model knows it. It has no weight if the model does not.
type token struct {
	Term
	weight float64
}

func (s *Space) embed(text string, known map[string]token) Term {
	sum := make([]float32, s.Info().Dimensions)
	mean := Term{Typed: text, Fit: MeanOfParts, Vector: slices.Clone(sum)}
	words := splitWords(text)
	for len(words) > 0 {
		word, length := words[0], 1
		if len(words) > 1 && s.has(strings.ToLower(word+"_"+words[1])) {
			word, length = strings.ToLower(word+"_"+words[1]), 2 // a phrase, such as ice_cream
		}
		words = words[length:]
		t, ok := known[word]
		if !ok {
			t = s.weigh(word)
			known[word] = t
		}
		if t.weight > 0 {
			AddUnit(sum, t.Vector, t.weight)
			mean.Keys = append(mean.Keys, t.Keys...)
		}
	}
	if Length(sum) > 0 {
		AddUnit(mean.Vector, sum, 1)
	}
	return mean
}

// splitWords follows Unicode's word boundaries, and drops spaces and punctuation.
func splitWords(text string) (words []string) {
	for state := -1; text != ""; {
		var word string
		word, text, state = uniseg.FirstWordInString(text, state)
		if strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
			words = append(words, word)
		}
	}
	return words
}

// weigh gives a word its smooth inverse frequency (Arora, Liang and Ma, 2017), with the
// frequency estimated from its rank by Zipf's law.
func (s *Space) weigh(word string) token {
	// The rank at which a word counts half.
	const halfWeightRank = 300
	term, ok := s.Resolve(word)
	if !ok {
		stem, _, _ := strings.Cut(strings.ReplaceAll(word, "’", "'"), "'") // as in doctor's
		term, ok = s.Resolve(stem)
	}
	if !ok || Length(term.Vector) == 0 {
		return token{}
	}
	// Without an order of frequency, the best guess is that short words are common.
	rank := math.Pow(10, float64(utf8.RuneCountInString(word)-1))
	if s.Info().ByFrequency {
		entry, _ := s.Get(term.Keys[0])
		rank = float64(entry.Rank)
		// A capital at the start of a sentence does not make a word rare.
		if lower, ok := s.Get(strings.ToLower(entry.Word)); ok {
			rank = min(rank, float64(lower.Rank))
		}
	}
	return token{term, 1 / (1 + halfWeightRank/rank)}
}
