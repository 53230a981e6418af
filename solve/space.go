// Package solve holds what the game solvers share: a view of a model as a
// language, in which words are looked up as people type them. Everything here is safe
// for concurrent use.
package solve

import (
	"context"
	"iter"
	"sync"

	"gonum.org/v1/gonum/stat"

	"github.com/cluedb/cluedb/solve/lexicon"
	"github.com/cluedb/cluedb/store"
)

// A Model is what the solvers need of a [store.Snapshot].
type Model interface {
	Info() store.Info
	Get(word string) (store.Entry, bool)
	Words() iter.Seq2[string, int]
	Filter(keep func(word string, rank int) bool) *store.Filter
	FilterOf(words ...string) *store.Filter
	Search(ctx context.Context, query []float32, opts store.SearchOptions) ([]store.Match, error)
	SearchBatch(ctx context.Context, queries [][]float32, opts store.SearchOptions) ([][]store.Match, error)
	Score(ctx context.Context, queries [][]float32, candidates *store.Filter, visit func([]store.Estimate)) error
}

// A Space is a model with what has been learned about it. Learning is done on
// first need, so keep one for as long as the model. It is safe for concurrent use.
type Space struct {
	Model
	info      func() store.Info
	profile   func() Profile
	spellings func() map[string][]string
	moments   func() moments
}

// NewSpace returns the space of a model.
func NewSpace(m Model) *Space {
	s := &Space{Model: m}
	s.info, s.profile = sync.OnceValue(s.describe), sync.OnceValue(s.measure)
	s.spellings, s.moments = sync.OnceValue(s.indexSpellings), sync.OnceValue(s.measureMoments)
	return s
}

// Info describes the model. It also sets ByFrequency for a large model that starts with the commonest English
// words. A CSV, JSON Lines or NumPy file does not say how it is ordered, but most keep their source's order, and
// the solvers need that to tell familiar words from rare ones.
func (s *Space) Info() store.Info { return s.info() }

func (s *Space) describe() store.Info {
	const firstWords = 50
	info, leading := s.Model.Info(), 0
	for _, word := range []string{"the", "of", "and", "to", "in"} {
		if entry, ok := s.Get(word); ok && entry.Rank <= firstWords {
			leading++
		}
	}
	info.ByFrequency = info.ByFrequency || leading >= 3 && info.Words > CommonWords
	return info
}

// A Profile describes a model's ordinary words, from a sample of them.
type Profile struct {
	// English is whether the lexicon knows most of the words.
	English bool
	// Mean and Deviation are those of the cosine between two unrelated words.
	// They differ widely between models, and put their cosines on one scale.
	Mean, Deviation float64
}

// Profile returns the model's profile.
func (s *Space) Profile() Profile { return s.profile() }

// CommonWords is how many of a model's first words count as everyday ones, if it
// is in order of frequency.
const CommonWords = 10_000

// ordinary returns how many of the model's first words a sample is drawn from.
func (s *Space) ordinary() int {
	if s.Info().ByFrequency {
		return min(s.Info().Words, CommonWords)
	}
	return s.Info().Words
}

// sample returns at most size of the ordinary words, evenly spaced.
func (s *Space) sample(size int) (entries []store.Entry) {
	pool, seen := s.ordinary(), 0
	for word := range s.Words() {
		seen++
		if seen > pool {
			break
		}
		if seen*size/pool > len(entries) {
			entry, _ := s.Get(word)
			entries = append(entries, entry)
		}
	}
	return entries
}

func (s *Space) measure() Profile {
	sample, known := s.sample(128), 0
	var cosines []float64
	for i, entry := range sample {
		for _, other := range sample[:i] {
			cosines = append(cosines, float64(store.Cosine(entry.Vector, other.Vector)))
		}
		if lexicon.PartsOfSpeech(entry.Word) != 0 {
			known++
		}
	}
	// A model that is not by frequency shows its rare words too, of which the lexicon knows fewer.
	needed := 0.6
	if s.ordinary() > CommonWords {
		needed = 0.25
	}
	p := Profile{English: float64(known) > needed*float64(len(sample)), Deviation: 0.1}
	if len(cosines) > 1 {
		p.Mean, p.Deviation = stat.MeanStdDev(cosines, nil)
	}
	p.Deviation = max(p.Deviation, 0.005)
	return p
}
