package semantle

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cluedb/cluedb/store"
)

// A posterior is a weighted sample of the distribution over secrets, given the guesses.
type posterior struct {
	guesses []guess
	process *process // nil before the first guess
	// hypotheses has the likeliest first. A word can have two: one for a game with our model, and one for another.
	hypotheses []hypothesis
	suspects   []Suspect
}

const (
	// sameModelPrior is low because the real game's model is seldom at hand.
	sameModelPrior = 0.1
	shortlistSize  = 800
	// leaders is how many of the likeliest hypotheses are worth a search of their neighbourhood.
	leaders = 12
	// mostGuesses bounds the cubic cost of a long game. The coldest are left out.
	mostGuesses = 250
)

// infer computes the posterior over atLeast words. If a score is almost surely wrong, it starts again without it.
func (r *history) infer(ctx context.Context, atLeast int) (*posterior, error) {
	guesses := slices.SortedStableFunc(slices.Values(r.guesses), warmestFirst)
	guesses = guesses[:min(len(guesses), mostGuesses)]
	var suspects []Suspect
	for {
		p := &posterior{guesses: guesses, suspects: suspects}
		if err := r.addOtherModelHypotheses(ctx, p, atLeast); err != nil {
			return nil, err
		}
		if err := r.addSameModelHypotheses(ctx, p); err != nil {
			return nil, err
		}
		p.sort()
		if err := r.weighNeighbourhoods(ctx, p.hypotheses[:min(leaders, len(p.hypotheses))]); err != nil {
			return nil, err
		}
		p.normalise()
		worst, ok := p.worstOutlier()
		if !ok || len(suspects) == 2*mostMistyped {
			return p, nil
		}
		suspects = append(suspects, Suspect{guesses[worst.guess].Result, rounded(max(-100, min(worst.expected, 100)))})
		guesses = slices.Delete(guesses, worst.guess, worst.guess+1)
	}
}

// addOtherModelHypotheses adds the secrets of a game that scores with another model.
func (r *history) addOtherModelHypotheses(ctx context.Context, p *posterior, atLeast int) (err error) {
	n, rough := len(p.guesses), approximation{}
	logLikelihood := func(store.Estimate) float64 { return 0 }
	if n > 0 {
		p.process, err = newProcess(p.guesses, r.space.Profile().Mean)
		if err != nil {
			return err
		}
		rough = p.process.approximate()
		logLikelihood = rough.logLikelihood
	}
	// A word costs n² steps, but the more guesses there are, the fewer words stay in doubt.
	const steps, fewest = 4_000_000, 100
	size := max(atLeast, fewest, min(shortlistSize, steps/(n*n+1)))
	drawn, err := r.draw(ctx, rough.queries, size, r.opts.Seed, logLikelihood)
	if err != nil || len(drawn) == 0 {
		return err
	}
	p.hypotheses = make([]hypothesis, len(drawn))
	words := make([]string, len(drawn))
	for i, d := range drawn {
		words[i] = d.word
		p.hypotheses[i] = hypothesis{
			sample: d, traits: r.english.traitsOf(d.word, d.rank),
			offset: usualOffset, slope: usualSlope, sigma2: sigmaSquared(0, 0),
		}
	}
	if n > 0 {
		cosines, err := r.cosines(ctx, words, vectorsOf(p.guesses))
		if err != nil {
			return err
		}
		p.process.explain(p.hypotheses, cosines, mistypePriors(p.guesses, r.opts.Nearest))
	}
	for i := range p.hypotheses {
		h := &p.hypotheses[i]
		h.logJoint += h.traits.logPrior + math.Log1p(-sameModelPrior)
	}
	return nil
}

// addSameModelHypotheses adds the secrets of a game that scores with our model.
func (r *history) addSameModelHypotheses(ctx context.Context, p *posterior) error {
	if len(p.guesses) == 0 {
		return nil
	}
	fits, err := r.fits(ctx, p.guesses, rounding)
	for _, f := range fits {
		h := hypothesis{sample: sample{word: f.word, rank: f.rank}, exact: true}
		h.traits = r.english.traitsOf(f.word, f.rank)
		h.logJoint = h.traits.logPrior + math.Log(sameModelPrior) +
			float64(len(p.guesses)-f.misses)*math.Log(100/lastDigit) +
			float64(f.misses)*math.Log(mistypeRate*mistypeDensity)
		secret := r.vector(f.word)
		for i, g := range p.guesses {
			if score := points(secret, g.vector); math.Abs(score-g.Score) > rounding {
				h.outliers = append(h.outliers, outlier{i, 1, score})
			}
		}
		p.hypotheses = append(p.hypotheses, h)
	}
	return err
}

// cosines returns a row for each word, with its cosine to each vector. The words must be distinct.
func (r *history) cosines(ctx context.Context, words []string, vectors [][]float32) ([][]float64, error) {
	rows, places := make([][]float64, len(words)), make(map[string]int, len(words))
	all := make([]float64, len(words)*len(vectors))
	for i, word := range words {
		rows[i], places[word] = all[i*len(vectors):][:len(vectors)], i
	}
	return rows, r.space.Score(ctx, vectors, r.space.FilterOf(words...), func(estimates []store.Estimate) {
		for _, e := range estimates {
			row := rows[places[e.Word]]
			for i, cosine := range e.Similarities {
				row[i] = float64(cosine)
			}
		}
	})
}

func (p *posterior) sort() {
	slices.SortFunc(p.hypotheses, func(x, y hypothesis) int {
		return cmp.Or(cmp.Compare(y.logJoint, x.logJoint), x.rank-y.rank)
	})
}

func (p *posterior) normalise() {
	if len(p.hypotheses) == 0 {
		return
	}
	p.sort()
	logWeights := make([]float64, len(p.hypotheses))
	for i, h := range p.hypotheses {
		logWeights[i] = h.logJoint - h.logChance
	}
	total := floats.LogSumExp(logWeights)
	for i := range p.hypotheses {
		h := &p.hypotheses[i]
		h.probability, h.weight = math.Exp(h.logJoint-total), math.Exp(logWeights[i]-total)
	}
}

// worstOutlier returns the guess whose score is likeliest to be wrong, if it almost surely is.
func (p *posterior) worstOutlier() (worst outlier, ok bool) {
	const sure = 0.9
	outliers := make([]outlier, len(p.guesses))
	for _, h := range p.hypotheses {
		for _, d := range h.outliers {
			outliers[d.guess].probability += h.weight * d.probability
			outliers[d.guess].expected += h.weight * d.probability * d.expected
		}
	}
	for i, d := range outliers {
		if d.probability > max(sure, worst.probability) {
			worst, ok = outlier{i, d.probability, d.expected / d.probability}, true
		}
	}
	return worst, ok
}
