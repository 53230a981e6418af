// Package measure scores a model against people's judgements, and an index
// against the exact search.
//
// A [Vocabulary] never changes, and all here is safe for concurrent use.
package measure

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// UsualVocabulary is how many of a model's first words published figures use.
const UsualVocabulary = 300_000

// A Vocabulary is a model's first words, each under all its cases. As in gensim,
// the first of the words that differ only in case stands for them all.
type Vocabulary struct {
	model  solve.Model
	keys   map[string]string
	filter *store.Filter
}

// NewVocabulary returns the first size words of a model.
func NewVocabulary(m solve.Model, size int) *Vocabulary {
	v := &Vocabulary{model: m, keys: make(map[string]string, min(size, m.Info().Words))}
	lastRank := 0
	for word, rank := range m.Words() {
		size--
		if size < 0 {
			break
		}
		if folded := fold(word); v.keys[folded] == "" {
			v.keys[folded] = word
		}
		lastRank = rank
	}
	v.filter = m.Filter(func(_ string, rank int) bool { return rank <= lastRank })
	return v
}

func fold(word string) string { return strings.ReplaceAll(strings.ToLower(word), " ", "_") }

// vectors returns the words' vectors, or false if one is missing or zero.
func (v *Vocabulary) vectors(words ...string) (vectors [][]float32, ok bool) {
	for _, word := range words {
		entry, _ := v.model.Get(v.keys[fold(word)])
		if solve.Length(entry.Vector) == 0 {
			return nil, false
		}
		vectors = append(vectors, entry.Vector)
	}
	return vectors, true
}

// A Pair is two words and how similar people rate them.
type Pair struct {
	A, B   string
	Rating float64
}

// A Correlation compares ratings with cosines, over the pairs that a model covers.
// The coefficients are NaN if fewer than two pairs differ.
type Correlation struct {
	Covered           int
	Spearman, Pearson float64
}

// Correlate compares the pairs' ratings with their cosines.
func (v *Vocabulary) Correlate(pairs []Pair) Correlation {
	var ratings, cosines []float64
	for _, pair := range pairs {
		if vectors, ok := v.vectors(pair.A, pair.B); ok {
			ratings = append(ratings, pair.Rating)
			cosines = append(cosines, float64(store.Cosine(vectors[0], vectors[1])))
		}
	}
	if len(ratings) < 2 {
		return Correlation{len(ratings), math.NaN(), math.NaN()}
	}
	return Correlation{
		len(ratings), stat.Correlation(ranks(ratings), ranks(cosines), nil), stat.Correlation(ratings, cosines, nil),
	}
}

// ranks gives equal values the mean of their ranks.
func ranks(values []float64) []float64 {
	sorted := slices.Sorted(slices.Values(values))
	out := make([]float64, len(values))
	for i, value := range values {
		first, _ := slices.BinarySearch(sorted, value)
		past, _ := slices.BinarySearchFunc(sorted, value, func(x, value float64) int {
			return cmp.Or(cmp.Compare(x, value), -1)
		})
		out[i] = float64(first+past) / 2
	}
	return out
}

// An Analogy says that its first word is to its second as its third is to its fourth.
type Analogy [4]string

// Solve answers analogies by the word nearest to second − first + third, other
// than those, and counts how many the model covers and gets right.
func (v *Vocabulary) Solve(
	ctx context.Context, analogies []Analogy, opts store.SearchOptions,
) (covered, correct int, err error) {
	var (
		asked   []Analogy
		queries [][]float32
	)
	for _, analogy := range analogies {
		if vectors, ok := v.vectors(analogy[:]...); ok {
			query := make([]float32, len(vectors[0]))
			for i, weight := range []float64{-1, 1, 1} {
				solve.AddUnit(query, vectors[i], weight)
			}
			covered++
			if solve.Length(query) > 0 {
				asked, queries = append(asked, analogy), append(queries, query)
			}
		}
	}
	// The three given words, in several cases each, can come first.
	opts.Limit, opts.Filter = 10, v.filter
	answers, err := v.model.SearchBatch(ctx, queries, opts)
	for i, matches := range answers {
		first := slices.IndexFunc(matches, func(m store.Match) bool {
			return !slices.ContainsFunc(asked[i][:3], func(given string) bool { return fold(given) == fold(m.Word) })
		})
		if first >= 0 && fold(matches[first].Word) == fold(asked[i][3]) {
			correct++
		}
	}
	return covered, correct, err
}
