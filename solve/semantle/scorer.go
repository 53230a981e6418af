package semantle

import (
	"context"
	"slices"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/lexicon"
	"github.com/cluedb/cluedb/store"
)

// A Scorer is the game's side: it knows the secret. It is safe for concurrent use.
type Scorer struct {
	space  *solve.Space
	secret store.Entry
	// neighbours are the words that have a rank, nearest first.
	neighbours []store.Match
}

// NewScorer returns the scorer for a secret, or an [ErrUnknownWord].
func NewScorer(ctx context.Context, space *solve.Space, secret string) (*Scorer, error) {
	entry, err := lookUp(space, secret)
	if err != nil {
		return nil, err
	}
	opts := store.SearchOptions{Limit: TopRank - 1, Exclude: []string{entry.Word}, Engine: store.Scan}
	neighbours, err := space.Search(ctx, entry.Vector, opts)
	if err != nil {
		return nil, err
	}
	return &Scorer{space, entry, neighbours}, nil
}

// Knows reports whether the scorer takes a word as a guess.
func (s *Scorer) Knows(word string) bool { return knows(s.space, word) }

// Score answers a guess, or returns an [ErrUnknownWord]. The result has the word as
// the scorer's model spells it.
func (s *Scorer) Score(word string) (Result, error) {
	entry, err := lookUp(s.space, word)
	switch {
	case err != nil:
		return Result{}, err
	case entry.Word == s.secret.Word:
		return Result{Word: entry.Word, Score: 100, Rank: TopRank}, nil
	}
	result := Result{Word: entry.Word, Score: rounded(points(entry.Vector, s.secret.Vector)), Cold: true}
	if place := slices.IndexFunc(s.neighbours, func(m store.Match) bool { return m.Word == entry.Word }); place >= 0 {
		result.Rank, result.Cold = TopRank-1-place, false
	}
	return result, nil
}

// Nearest returns what the game publishes, or the zero value if the model has too few words.
func (s *Scorer) Nearest() Nearest {
	if len(s.neighbours) < TopRank-1 {
		return Nearest{}
	}
	at := func(place int) float64 {
		entry, _ := s.space.Get(s.neighbours[place-1].Word)
		return rounded(points(entry.Vector, s.secret.Vector))
	}
	return Nearest{at(1), at(10), at(TopRank - 1)}
}

// Hint returns a word that is warmer than all the results, about halfway in rank from the
// best of them to the secret, and no form of the secret. It reports false if there is none.
func (s *Scorer) Hint(results []Result) (string, bool) {
	warmer := s.neighbours
	for _, r := range results {
		if r.Rank > 0 {
			warmer = warmer[:max(0, min(len(warmer), TopRank-1-r.Rank))]
		}
	}
	var (
		english = newEnglish(s.space)
		family  = lexicon.FamilyOf(s.secret.Word)
		hint    string
		best    float64
	)
	for place, m := range warmer {
		fromHalfway := float64(2*place+1)/float64(len(warmer)) - 1
		merit := english.roughFamiliarity(m.Rank) * english.kindPrior(m.Word) / (0.02 + fromHalfway*fromHalfway)
		if merit > best && !english.offensive(m.Word) && !givesAway(m.Word, s.secret.Word, family) {
			hint, best = m.Word, merit
		}
	}
	return hint, hint != ""
}
