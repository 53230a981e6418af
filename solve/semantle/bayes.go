package semantle

import (
	"context"
	"math"
	"slices"

	"github.com/cluedb/cluedb/solve"
)

// Bayes is an [Agent] that keeps a probability for each word of being the secret. It
// learns from the game so far how the game's scores follow its own cosines, notices when
// they are the same, and discounts scores that look mistyped.
type Bayes struct{ record }

// NewBayes returns the agent to use unless there is reason not to. It ignores
// [Options.Detuning].
func NewBayes(space *solve.Space, opts Options) *Bayes { return &Bayes{newRecord(space, opts)} }

// Suggest implements [Agent]. After the first word, they are in order of probability.
func (b *Bayes) Suggest(ctx context.Context, limit int) (Advice, error) {
	belief, err := b.believe(ctx, limit)
	if err != nil || len(belief.theories) == 0 {
		return Advice{}, err
	}
	advice := Advice{Suspects: belief.suspects}
	var (
		entropy float64
		words   []Suggestion
		traits  = map[string]traits{}
		places  = map[string]int{}
	)
	for _, t := range belief.theories {
		if t.weight > 0 {
			entropy -= t.weight * math.Log(max(t.probability, math.SmallestNonzeroFloat64))
		}
		if t.exact {
			advice.SameModel = min(1, advice.SameModel+t.weight)
		}
		if i, ok := places[t.word]; ok {
			words[i].Probability = min(1, words[i].Probability+t.probability)
		} else {
			places[t.word] = len(words)
			words, traits[t.word] = append(words, Suggestion{t.word, t.probability}), t.traits
		}
	}
	advice.Plausible = max(1, int(math.Round(math.Exp(entropy))))

	best, err := b.bestGuess(ctx, belief, words, traits)
	if err != nil {
		return Advice{}, err
	}
	words[0], words[best] = words[best], words[0]
	slices.SortStableFunc(words[1:], byProbability)
	const proof = 0.9
	words = b.english.presentable(words, words[0].Probability > proof)
	advice.Suggestions = firstOf(words, limit)
	return advice, nil
}

const (
	// winWorth is what winning at once is worth, in nats of information.
	winWorth = 10.0
	poolSize = 70
)

// bestGuess returns the place of the word that best combines the chance of being the
// secret with what its score would tell otherwise.
func (b *Bayes) bestGuess(ctx context.Context, belief *belief, words []Suggestion, all map[string]traits) (best int, err error) {
	const favourite = 1.0 / 3
	if words[0].Probability > favourite {
		return 0, nil
	}
	// The pool is the likeliest words, and ever fewer of the others.
	var (
		pool   []string
		traits []traits
		places []int
	)
	stretch := max(0, float64(len(words)-poolSize)) / float64(poolSize*poolSize*poolSize)
	for i := range min(poolSize, len(words)) {
		place := i + int(stretch*float64(i*i*i))
		pool, traits, places = append(pool, words[place].Word), append(traits, all[words[place].Word]), append(places, place)
	}
	forecasts, err := b.forecasts(ctx, belief, pool, traits)
	most := math.Inf(-1)
	for i, f := range forecasts {
		// Openings tell about as much as each other, so an odd one would only puzzle.
		const ordinary = -1
		odd := len(belief.guesses) == 0 && traits[i].logPrior < ordinary
		if worth := f.information() + winWorth*words[places[i]].Probability; worth > most && !odd {
			best, most = places[i], worth
		}
	}
	return best, err
}
