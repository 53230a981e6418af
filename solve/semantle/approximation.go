package semantle

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// An approximation is a rough likelihood that costs a few cosines a word for any number of guesses.
// It is used to draw a shortlist from the whole vocabulary.
//
// With a fixed slope b and σ, residuals r and precision Λ, the log likelihood of a word
// whose cosines to the guesses are c is (b·rᵀΛc − b²·cᵀΛc/2)/σ² and a constant. The
// first term is the word's product with one weighted sum of the guesses. The second is
// taken over the warmest guesses only, as the squares of its products with whitened sums.
type approximation struct {
	queries [][]float32
	// scales turn the cosine with each query into its term.
	scales []float64
	// variants holds a log weight for each of the first queries, which assume 0, 1, 2 or 3 mistyped scores.
	variants []float64
}

const (
	whitenedGuesses = 10
	// mostMistyped is how many wrong scores are looked for at once.
	mostMistyped = 3
)

// approximate needs the guesses in order of falling score.
func (p *process) approximate() approximation {
	n := len(p.guesses)
	precision := p.precisionOfAnyOffset()
	residuals := slices.Clone(p.excess)
	floats.AddConst(usualSlope*p.centre, residuals)

	var (
		alphas  [][]float64
		squares []float64
	)
	for {
		alpha := mat.NewVecDense(n, nil)
		alpha.MulVec(precision, mat.NewVecDense(n, residuals))
		alphas = append(alphas, alpha.RawVector().Data)
		squares = append(squares, floats.Dot(alpha.RawVector().Data, residuals))
		surprises := make([]float64, n)
		for i := range surprises {
			surprises[i] = alpha.AtVec(i) * alpha.AtVec(i) / precision.At(i, i)
		}
		// The next variant replaces the oddest score by what the others predict.
		const oddAt = 3 * 3
		odd := floats.MaxIdx(surprises)
		withoutIt := sigmaSquared(n-1, squares[len(squares)-1]-surprises[odd])
		if len(alphas) > mostMistyped || surprises[odd] < oddAt*withoutIt {
			break
		}
		residuals[odd] -= alpha.AtVec(odd) / precision.At(odd, odd)
	}

	// This σ² still holds the secret's own effect, which keeps the shortlist wide.
	sigma2 := sigmaSquared(n, slices.Min(squares))
	var a approximation
	for i, alpha := range alphas {
		const mistypeCost = 6
		a.add(p.guesses, alpha, usualSlope/sigma2)
		a.variants = append(a.variants, -squares[i]/(2*sigma2)-mistypeCost*float64(i))
	}
	for _, row := range p.whitening(min(n, whitenedGuesses)) {
		a.add(p.guesses, row, usualSlope/math.Sqrt(2*sigma2))
	}
	return a
}

// precisionOfAnyOffset is the precision once the unknown offset counts as noise.
func (p *process) precisionOfAnyOffset() *mat.SymDense {
	n := len(p.guesses)
	var sums mat.VecDense
	sums.MulVec(p.precision, mat.NewVecDense(n, slices.Repeat([]float64{1}, n)))
	precision := mat.NewSymDense(n, nil)
	precision.SymRankOne(p.precision, -1/(1/offsetVariance+mat.Sum(&sums)), &sums)
	return precision
}

// whitening returns the weights of n sums of the first n guesses whose noise is independent.
func (p *process) whitening(n int) (rows [][]float64) {
	block := mat.NewSymDense(n, nil)
	block.SymRankOne(p.covariance.SliceSym(0, n), offsetVariance, mat.NewVecDense(n, slices.Repeat([]float64{1}, n)))
	var (
		factor         mat.Cholesky
		lower, inverse mat.TriDense
	)
	ok := factor.Factorize(block)
	if !ok {
		return nil
	}
	factor.LTo(&lower)
	if err := inverse.InverseTri(&lower); err != nil {
		return nil
	}
	for i := range n {
		rows = append(rows, mat.Row(nil, i, &inverse))
	}
	return rows
}

func (a *approximation) add(guesses []guess, weights []float64, scale float64) {
	sum := make([]float32, len(guesses[0].vector))
	for i, weight := range weights {
		solve.AddUnit(sum, guesses[i].vector, weight)
	}
	length := solve.Length(sum)
	if length == 0 {
		sum = guesses[0].vector // A query needs a direction, and this one's scale is 0.
	}
	a.queries, a.scales = append(a.queries, sum), append(a.scales, scale*length)
}

func (a *approximation) logLikelihood(e store.Estimate) float64 {
	best := math.Inf(-1)
	for i, logWeight := range a.variants {
		best = max(best, logWeight+a.scales[i]*float64(e.Similarities[i]))
	}
	for i := len(a.variants); i < len(a.scales); i++ {
		term := a.scales[i] * float64(e.Similarities[i])
		best -= term * term
	}
	return best
}
