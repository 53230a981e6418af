package semantle

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A hypothesis is that one word is the secret, with what that would imply about the game's model.
type hypothesis struct {
	sample
	traits traits
	// exact means that the game scores with our model.
	exact bool
	// logJoint is the log of the prior times the likelihood.
	logJoint float64
	// probability is the word's own. Its weight also counts the words that it stands in for.
	probability, weight float64

	offset, slope, sigma2 float64
	// alpha is the precision matrix times the residuals. It predicts a new word's noise from that of the guesses.
	alpha    []float64
	outliers []outlier
}

// A outlier is a guess whose score may be mistyped, with the probability of that and the score that would fit.
type outlier struct {
	guess                 int
	probability, expected float64
}

// explain sets the likelihood and the fit of each hypothesis. Row i of cosines is that of
// hypothesis i with the guesses, and mistyped has each score's prior of being wrong.
func (p *process) explain(hypotheses []hypothesis, cosines [][]float64, mistyped []float64) {
	n := len(p.guesses)
	// The last two rows are shared by all hypotheses. One product weighs them all.
	rows := mat.NewDense(len(hypotheses)+2, n, nil)
	for h := range hypotheses {
		rows.SetRow(h, cosines[h])
		floats.AddConst(-p.centre, rows.RawRowView(h))
	}
	excess, ones := len(hypotheses), len(hypotheses)+1
	rows.SetRow(excess, p.excess)
	floats.AddConst(1, rows.RawRowView(ones))
	var weighted mat.Dense
	weighted.Mul(rows, mat.DenseCopyOf(p.precision))
	residuals := make([]float64, n)
	for h := range hypotheses {
		floats.AddScaledTo(residuals, p.excess, -usualSlope, rows.RawRowView(h))
		alpha := make([]float64, n)
		floats.AddScaledTo(alpha, weighted.RawRowView(excess), -usualSlope, weighted.RawRowView(h))
		p.regress(&hypotheses[h], &regression{
			rows:     [3][]float64{residuals, rows.RawRowView(h), rows.RawRowView(ones)},
			weighted: [3][]float64{alpha, weighted.RawRowView(h), weighted.RawRowView(ones)},
		}, mistyped)
	}
}

// A regression holds one hypothesis's residuals and its regressors for the slope and the
// offset, plain and times the precision.
type regression struct{ rows, weighted [3][]float64 }

func (r *regression) product(a, b int) float64 { return floats.Dot(r.rows[a], r.weighted[b]) }

// regress integrates out the slope, the offset and σ, and then allows for wrong scores.
func (p *process) regress(h *hypothesis, r *regression, mistyped []float64) {
	const residual, slope, offset = 0, 1, 2
	n := len(p.guesses)
	ss, oo := r.product(slope, slope)+1/slopeVariance, r.product(offset, offset)+1/offsetVariance
	so := r.product(slope, offset)
	det := ss*oo - so*so
	solve := func(s, o float64) (float64, float64) { return (oo*s - so*o) / det, (ss*o - so*s) / det }
	sr, or := r.product(slope, residual), r.product(offset, residual)
	moreSlope, moreOffset := solve(sr, or)
	squares := max(0, r.product(residual, residual)-moreSlope*sr-moreOffset*or)

	h.slope, h.offset, h.sigma2 = usualSlope+moreSlope, usualOffset+moreOffset, sigmaSquared(n, squares)
	h.alpha = r.weighted[residual]
	floats.AddScaled(h.alpha, -moreSlope, r.weighted[slope])
	floats.AddScaled(h.alpha, -moreOffset, r.weighted[offset])
	density := logStudent(n, squares)
	h.logJoint += density - (p.logDet+math.Log(det*slopeVariance*offsetVariance))/2

	// Each score is weighed against what the others predict for it. That is exact for
	// one wrong score, and near enough for several.
	for i, alpha := range h.alpha {
		s, o := r.weighted[slope][i], r.weighted[offset][i]
		ds, do := solve(s, o)
		precision := p.precision.At(i, i) - ds*s - do*o
		surprise := alpha * alpha / precision
		const unremarkable = 2 * 2
		if precision <= 0 || surprise < unremarkable*h.sigma2 && mistyped[i] <= mistypeRate {
			continue
		}
		predicted := math.Exp(density-logStudent(n-1, max(0, squares-surprise))) * math.Sqrt(precision)
		odds := mistyped[i] / (1 - mistyped[i]) * mistypeDensity / max(predicted, 1e-300)
		h.logJoint += math.Log1p(odds)
		// Near the secret the models differ more, so there a wide miss is less often a typo.
		const glaring = 3 * 3
		room := 1 + 2*max(0, r.rows[slope][i])
		if surprise > glaring*room*room*h.sigma2 || mistyped[i] > mistypeRate {
			h.outliers = append(h.outliers, outlier{i, odds / (1 + odds), p.guesses[i].Score - 100*alpha/precision})
		}
	}
}
