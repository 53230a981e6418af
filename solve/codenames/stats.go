package codenames

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A Mean is an average with its 95% confidence interval. An average of counts from
// a single game has no spread to go by, and its interval is the value itself.
type Mean struct{ Value, Low, High float64 }

const upperQuantile = 0.975

// meanOf gives Student's interval for the mean of some counts.
func meanOf(counts []float64) Mean {
	return ratioOf(counts, slices.Repeat([]float64{1}, len(counts)))
}

// ratioOf divides two totals. The interval takes each pair as one observation,
// since the turns of a game are not independent.
func ratioOf(counts, per []float64) Mean {
	if floats.Sum(per) == 0 {
		return Mean{}
	}
	ratio, n := floats.Sum(counts)/floats.Sum(per), float64(len(counts))
	if n == 1 {
		return Mean{ratio, ratio, ratio}
	}
	residuals := floats.AddScaledTo(make([]float64, len(counts)), counts, -ratio, per)
	standardError := stat.StdErr(stat.StdDev(residuals, nil), n) / stat.Mean(per, nil)
	half := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(upperQuantile) * standardError
	return Mean{ratio, max(ratio-half, 0), ratio + half}
}

// atMost clips the interval to the largest possible value.
func (m Mean) atMost(most float64) Mean { return Mean{m.Value, m.Low, min(m.High, most)} }

// shareOf gives Wilson's interval, which stays accurate when there are few hits or none.
func shareOf(hits, total int) Mean {
	if total == 0 {
		return Mean{}
	}
	n, z := float64(total), distuv.UnitNormal.Quantile(upperQuantile)
	share := float64(hits) / n
	centre := (share + z*z/(2*n)) / (1 + z*z/n)
	half := z * math.Sqrt(share*(1-share)/n+z*z/(4*n*n)) / (1 + z*z/n)
	return Mean{share, min(max(centre-half, 0), share), max(min(centre+half, 1), share)}
}

// shares averages one share for each turn, taking a game's turns as one observation.
type shares struct {
	games       map[string]int
	sums, turns []float64
}

func (s *shares) add(game string, share float64) {
	i, seen := s.games[game]
	if !seen || game == "" {
		if s.games == nil {
			s.games = map[string]int{}
		}
		i, s.games[game] = len(s.sums), len(s.sums)
		s.sums, s.turns = append(s.sums, 0), append(s.turns, 0)
	}
	s.sums[i] += share
	s.turns[i]++
}

func (s *shares) mean() Mean {
	return ratioOf(s.sums, s.turns).atMost(1)
}

// A Calibration compares predicted probabilities with what happened.
type Calibration struct {
	// Predicted is the mean probability, and Observed the share that came true.
	Predicted, Observed float64
	// Error is the expected calibration error: the mean gap between the two in the
	// bins, weighted by their turns.
	Error float64
	// Bins are the tenths of probability that have turns, lowest first.
	Bins []Bin
}

// A Bin holds the turns whose probability was between From and To.
type Bin struct {
	From, To            float64
	Turns               int
	Predicted, Observed float64
}

type forecast struct {
	probability float64
	cameTrue    bool
}

func calibrate(forecasts []forecast) (c Calibration) {
	const count = 10
	var sums [count]Bin
	for _, f := range forecasts {
		sum := &sums[min(max(int(f.probability*count), 0), count-1)]
		sum.Turns++
		sum.Predicted += f.probability
		if f.cameTrue {
			sum.Observed++
		}
	}
	total := float64(len(forecasts))
	for i, sum := range sums {
		if sum.Turns == 0 {
			continue
		}
		c.Predicted += sum.Predicted / total
		c.Observed += sum.Observed / total
		c.Error += math.Abs(sum.Predicted-sum.Observed) / total
		from, to, turns := float64(i)/count, float64(i+1)/count, float64(sum.Turns)
		c.Bins = append(c.Bins, Bin{from, to, sum.Turns, sum.Predicted / turns, sum.Observed / turns})
	}
	return c
}
