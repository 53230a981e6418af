package semantle

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cluedb/cluedb/solve"
)

// Bayes is an [Agent] that keeps a probability for each word of being the secret. It
// learns from the game so far how the game's scores follow its own cosines, notices when
// they are the same, and discounts scores that look mistyped.
type Bayes struct{ history }

// NewBayes returns the agent to use unless there is reason not to. It ignores
// [Options.Detuning].
func NewBayes(space *solve.Space, opts Options) *Bayes { return &Bayes{newHistory(space, opts)} }

// Suggest implements [Agent]. After the first word, they are in order of probability.
func (b *Bayes) Suggest(ctx context.Context, limit int) (Advice, error) {
	posterior, err := b.infer(ctx, limit)
	if err != nil || len(posterior.hypotheses) == 0 {
		return Advice{}, err
	}
	advice := Advice{Suspects: posterior.suspects}
	var (
		entropy float64
		words   []Suggestion
		places  = map[string]int{}
	)
	for _, h := range posterior.hypotheses {
		if h.weight > 0 {
			entropy -= h.weight * math.Log(max(h.probability, math.SmallestNonzeroFloat64))
		}
		if h.exact {
			advice.SameModel = min(1, advice.SameModel+h.weight)
		}
		if i, ok := places[h.word]; ok {
			words[i].Probability = min(1, words[i].Probability+h.probability)
		} else {
			places[h.word] = len(words)
			words = append(words, Suggestion{h.word, h.probability})
		}
	}
	advice.Plausible = max(1, int(math.Round(math.Exp(entropy))))

	best, err := b.bestGuess(ctx, posterior, words)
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
	// winWorth is the value of winning at once, in nats of information.
	winWorth = 10.0
	poolSize = 70
)

// bestGuess returns the place of the word that best combines the chance of being the
// secret with what its score would tell otherwise.
func (b *Bayes) bestGuess(ctx context.Context, posterior *posterior, words []Suggestion) (best int, err error) {
	const worthTrying = 1.0 / 3
	if words[0].Probability > worthTrying {
		return 0, nil
	}
	// The pool takes every word from the top of the list, and is ever sparser further down.
	var (
		pool   []string
		places []int
	)
	stretch := max(0, float64(len(words)-poolSize)) / float64(poolSize*poolSize*poolSize)
	for i := range min(poolSize, len(words)) {
		place := i + int(stretch*float64(i*i*i))
		pool, places = append(pool, words[place].Word), append(places, place)
	}
	forecasts, err := b.forecasts(ctx, posterior, pool)
	most := math.Inf(-1)
	for i, f := range forecasts {
		// All first guesses are about equally informative, so an unusual word would only puzzle the player.
		const ordinary = -1
		odd := len(posterior.guesses) == 0 && f.traits.logPrior < ordinary
		if worth := f.information() + winWorth*words[places[i]].Probability; worth > most && !odd {
			best, most = places[i], worth
		}
	}
	return best, err
}

// A forecast says how a word would score, as a cosine, if it is not the secret.
type forecast struct {
	traits traits // the word's
	mean   float64
	// signal is the variance that comes from not knowing the secret, and noise the rest.
	signal, noise float64
}

// information is what the score is expected to tell about the secret, in nats.
func (f forecast) information() float64 { return math.Log1p(f.signal/f.noise) / 2 }

// particles thins the hypotheses to a few, by systematic resampling.
func (p *posterior) particles() (particles []hypothesis) {
	const count = 500
	var total float64
	for _, h := range p.hypotheses {
		before := math.Round(total * count)
		total += h.weight
		h.weight = math.Round(total*count) - before
		if h.weight > 0 {
			particles = append(particles, h)
		}
	}
	return particles
}

// forecasts returns the forecast for each word. The words must be distinct.
func (r *history) forecasts(ctx context.Context, p *posterior, words []string) ([]forecast, error) {
	particles, n := p.particles(), len(p.guesses)
	vectors := vectorsOf(p.guesses)
	for _, h := range particles {
		vectors = append(vectors, r.vector(h.word))
	}
	cosines, err := r.cosines(ctx, words, vectors)
	if err != nil {
		return nil, err
	}
	forecasts, centre := make([]forecast, len(words)), r.space.Profile().Mean
	shared := make([]float64, n) // the covariance of the word's noise with each guess's
	for w, word := range words {
		entry, _ := r.space.Get(word)
		f := forecast{traits: r.english.traitsOf(word, entry.Rank), mean: 1, noise: lastDigit / 100 * lastDigit / 100}
		unshared := variance(&f.traits)
		for i := range shared {
			shared[i] = covariance(cosines[w][i], &f.traits, &p.guesses[i].traits)
		}
		if n > 0 {
			v := mat.NewVecDense(n, shared)
			unshared = max(1, unshared-mat.Inner(v, p.process.precision, v))
		}
		var weight, sum, squares, noise float64
		for i, h := range particles {
			if h.word == word {
				continue
			}
			score := cosines[w][n+i]
			if !h.exact {
				score = h.offset + h.slope*(score-centre) + rarityEffect*f.traits.rarity + floats.Dot(shared, h.alpha)
				noise += h.weight * h.sigma2 * unshared
			}
			weight, sum, squares = weight+h.weight, sum+h.weight*score, squares+h.weight*score*score
		}
		if weight > 0 {
			f.mean = sum / weight
			f.signal, f.noise = max(0, squares/weight-f.mean*f.mean), f.noise+noise/weight
		}
		forecasts[w] = f
	}
	return forecasts, nil
}
