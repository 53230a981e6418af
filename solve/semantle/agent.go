// Package semantle plays Semantle, in which each guess scores 100 times its cosine
// to a secret word.
//
// A [Scorer] knows the secret. An [Agent] looks for it, with a model that need not
// be the scorer's: [NewBayes] learns how the two differ, [NewCohort] assumes that
// they agree, and [NewGradient] climbs. Suggesting a guess and observing a result are
// separate calls, so an agent can advise a person who guesses something else. A
// [Simulation] has an agent play many games. An agent serves one goroutine at a time.
package semantle

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/cluedb/cluedb/store"
)

var (
	// ErrUnknownWord is returned for a word that a model lacks, or has as a zero vector.
	ErrUnknownWord = errors.New("unknown word")
	// ErrScore is returned for a score or rank that no game gives.
	ErrScore = errors.New("impossible score")
)

// TopRank is the rank of the secret. Its nearest word has one less, and so on down to 1.
const TopRank = 1000

// A Result is the game's answer to a guess.
type Result struct {
	Word string
	// Score is from -100 to 100.
	Score float64
	// Rank is from 1 to [TopRank], or 0 if the game showed none.
	Rank int
	// Cold is whether the game said that the word is too far to have a rank.
	Cold bool
}

// Won reports whether the guess was the secret.
func (r Result) Won() bool { return r.Rank == TopRank || r.Rank == 0 && r.Score == 100 }

// Validate returns an [ErrScore] if no game gives this result.
func (r Result) Validate() error {
	switch {
	case !(r.Score >= -100 && r.Score <= 100):
		return fmt.Errorf("%w: %.60q has %v, but scores are from -100 to 100", ErrScore, r.Word, r.Score)
	case r.Rank < 0 || r.Rank > TopRank:
		return fmt.Errorf("%w: %.60q has rank %d, but ranks are from 1 to %d", ErrScore, r.Word, r.Rank, TopRank)
	case r.Rank == TopRank && r.Score < 100-lastDigit:
		return fmt.Errorf("%w: %.60q has rank %d, which only the secret has, but does not score 100",
			ErrScore, r.Word, TopRank)
	}
	return nil
}

// Nearest holds what the game publishes: the scores of the secret's nearest, tenth
// and thousandth word. The zero value means that they are not known.
type Nearest struct{ First, Tenth, Thousandth float64 }

// Validate returns an [ErrScore] unless the scores are in range and fall in order.
func (n Nearest) Validate() error {
	if n.First <= 100 && n.First >= n.Tenth && n.Tenth >= n.Thousandth && n.Thousandth >= -100 {
		return nil
	}
	return fmt.Errorf("%w: the nearest, tenth and thousandth word cannot score %v, %v and %v; "+
		"these fall in order, from at most 100", ErrScore, n.First, n.Tenth, n.Thousandth)
}

// An Agent looks for one secret. Its advice depends only on its options and on what
// it was told, so a game can be kept as its results and replayed. It is not safe for
// concurrent use.
type Agent interface {
	// Observe takes in a result. A second one for a word corrects the first. After an
	// [ErrUnknownWord] the agent can still be used.
	Observe(Result) error
	// Skip rules out a word that the game rejects.
	Skip(word string)
	// Suggest returns up to limit words that are neither guessed nor skipped. None is a
	// swear word or a slur, unless the scores leave little doubt that it is the secret.
	Suggest(ctx context.Context, limit int) (Advice, error)
}

// Options configure an [Agent]. The zero value plays as well as it can.
type Options struct {
	// Candidates, unless nil, holds the words that may be suggested.
	Candidates *store.Filter
	Nearest    Nearest
	// Engine and Effort say how neighbours are searched for, as in [store.SearchOptions].
	Engine store.Engine
	Effort int
	// Seed decides the agent's random choices.
	Seed uint64
	// Detuning weakens the cohort and gradient agents.
	Detuning Detuning
}

// Detuning makes an agent play worse.
type Detuning struct {
	// Tolerance is by how many points a word of the cohort may miss a score.
	Tolerance float64
	// Noise is the standard deviation, in points, with which each score is misjudged.
	Noise float64
	// Forgetting is the share of words, from 0 to below 1, that do not come to mind
	// on a turn. It is one minus the recall.
	Forgetting float64
}

// CohortLikeAPerson returns the detuning with which the cohort agent plays like a person:
// with the game's own model, most games take it 40 to 200 guesses.
func CohortLikeAPerson() Detuning { return Detuning{Tolerance: 14, Noise: 14, Forgetting: 0.98} }

// GradientLikeAPerson is [CohortLikeAPerson] for the gradient agent.
func GradientLikeAPerson() Detuning { return Detuning{Noise: 3, Forgetting: 0.5} }

// Advice is what an agent makes of a game.
type Advice struct {
	// Suggestions has the best next guess first. It need not be the likeliest secret.
	Suggestions []Suggestion
	// Plausible is how many words are left: the cohort's size or, for bayes, the number
	// of equally likely words that would leave as much doubt. The gradient agent leaves it 0.
	Plausible int
	// SameModel is the probability that the game scores with the agent's model. The
	// gradient agent leaves it 0.
	SameModel float64
	// Suspects are the scores that look mistyped, and were discounted.
	Suspects []Suspect
	// Widened, unless 0, is the tolerance that the cohort needed so as not to be empty.
	Widened float64
	// From and Towards are two guesses of the gradient agent. Its next step starts at the better one,
	// Towards, and continues in the direction from From to Towards.
	From, Towards string
}

// A Suggestion is a word to guess.
type Suggestion struct {
	Word string
	// Probability is that of being the secret. The gradient agent leaves it 0.
	Probability float64
}

func byProbability(a, b Suggestion) int { return cmp.Compare(b.Probability, a.Probability) }

func firstOf(words []Suggestion, limit int) []Suggestion {
	return words[:min(max(limit, 0), len(words))]
}

// A Suspect is a result that does not fit the others.
type Suspect struct {
	Result Result
	// Expected is the score that would fit.
	Expected float64
}
