package semantle

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cluedb/cluedb/store"
)

// These are the priors for a game that scores with another model. With c our cosine between a
// guess and the secret, the game's cosine is
//
//	offset + slope·c + rarityEffect·rarity + σ·noise(guess)
//
// The offset, slope and σ belong to the game and are integrated out, so these are only
// their priors. The noise is a Gaussian process: where the two models disagree about one
// guess, they disagree alike about similar ones. docs/semantle.md says how they were fitted.
const (
	usualOffset  = 0.06
	usualSlope   = 0.58
	rarityEffect = -0.004
	usualSigma   = 0.034
	// sigmaWeight is how many guesses usualSigma is worth.
	sigmaWeight = 6.2

	// These variances are in units of σ², that of the noise that no two guesses share.
	offsetVariance  = 1.55
	slopeVariance   = 18.0
	topicVariance   = 1.82
	synonymVariance = 0.46
	rarityVariance  = 0.1
	grammarVariance = 0.2
)

const (
	// mistypeRate is the share of scores that are wrong, and mistypeDensity the uniform density of those over
	// the cosines.
	mistypeRate    = 0.004
	mistypeDensity = 1.25
)

// covariance is that of the noise on two different guesses, whose cosine is given.
func covariance(cosine float64, a, b *traits) float64 {
	near := max(cosine, 0)
	return topicVariance*cosine + synonymVariance*near*near*near +
		rarityVariance*a.rarity*b.rarity + grammarVariance*floats.Dot(a.grammar[:], b.grammar[:])
}

func variance(t *traits) float64 { return 1 + covariance(1, t, t) }

// A process is the Gaussian process of the noise, at some guesses.
type process struct {
	guesses []guess
	// excess is each guess's cosine in the game, less what is usual for an unrelated word.
	excess []float64
	// centre is our cosine between unrelated words.
	centre                float64
	covariance, precision *mat.SymDense
	logDet                float64
}

var errSingular = errors.New("the guesses' vectors cannot be compared")

func newProcess(guesses []guess, centre float64) (*process, error) {
	n := len(guesses)
	p := &process{guesses: guesses, centre: centre, covariance: mat.NewSymDense(n, nil), precision: &mat.SymDense{}}
	for i := range guesses {
		a := &guesses[i]
		p.excess = append(p.excess, a.Score/100-usualOffset-rarityEffect*a.traits.rarity)
		p.covariance.SetSym(i, i, variance(&a.traits))
		for j := range i {
			b := &guesses[j]
			p.covariance.SetSym(i, j, covariance(float64(store.Cosine(a.vector, b.vector)), &a.traits, &b.traits))
		}
	}
	var factor mat.Cholesky
	ok := factor.Factorize(p.covariance)
	if !ok {
		return nil, errSingular
	}
	p.logDet = factor.LogDet()
	return p, factor.InverseTo(p.precision)
}

// logStudent is the log density, but for the determinant, of n residuals of unknown σ
// whose squares, weighted by their precision, sum to squares.
func logStudent(n int, squares float64) float64 {
	before, after := sigmaWeight/2, (sigmaWeight+float64(n))/2
	gammaBefore, _ := math.Lgamma(before)
	gammaAfter, _ := math.Lgamma(after)
	scatter := sigmaWeight * usualSigma * usualSigma
	return gammaAfter - gammaBefore - float64(n)/2*math.Log(math.Pi) +
		before*math.Log(scatter) - after*math.Log(scatter+squares)
}

// sigmaSquared estimates σ² from what logStudent is given.
func sigmaSquared(n int, squares float64) float64 {
	return (sigmaWeight*usualSigma*usualSigma + squares) / (sigmaWeight + float64(n))
}
