package solve

import (
	"math"
	"slices"
)

// Length returns a vector's length.
func Length(v []float32) float64 {
	var squares float64
	for _, x := range v {
		squares += float64(x) * float64(x)
	}
	return math.Sqrt(squares)
}

// AddUnit adds v, scaled to the length weight, to sum. A zero vector adds nothing.
func AddUnit(sum, v []float32, weight float64) {
	if length := Length(v); length > 0 {
		for i, x := range v {
			sum[i] += float32(float64(x) * weight / length)
		}
	}
}

// moments describe each dimension over the directions of a model's ordinary words.
type moments struct{ mean, variance []float32 }

func (s *Space) measureMoments() moments {
	dimensions, sample := s.Info().Dimensions, s.sample(1024)
	m := moments{make([]float32, dimensions), make([]float32, dimensions)}
	for _, entry := range sample {
		if length := Length(entry.Vector); length > 0 {
			for i, x := range entry.Vector {
				x = float32(float64(x) / length)
				m.mean[i] += x
				m.variance[i] += x * x
			}
		}
	}
	for i := range m.mean {
		n := float32(max(len(sample), 1))
		m.mean[i] /= n
		m.variance[i] = max(m.variance[i]/n-m.mean[i]*m.mean[i], 0)
	}
	return m
}

// MeanDirection returns the mean of the unit vectors of the model's ordinary words.
func (s *Space) MeanDirection() []float32 { return slices.Clone(s.moments().mean) }

// Centred returns v at unit length, less the [Space.MeanDirection]. In some models that shared component makes
// frequent words seem near everything.
func (s *Space) Centred(v []float32) []float32 {
	centred := make([]float32, s.Info().Dimensions)
	if length := Length(v); length > 0 {
		mean, shrink := s.moments().mean, 1/length
		for i, x := range v {
			centred[i] = float32(float64(x)*shrink) - mean[i]
		}
	}
	return centred
}

// Broadened turns v by a share, from 0 to 1, towards the dimensions in which words
// differ most. In a model of principal components those hold a word's broad
// topic; in most others this changes little.
func (s *Space) Broadened(v []float32, share float64) []float32 {
	topic, broadened := make([]float32, len(v)), make([]float32, len(v))
	for i, variance := range s.moments().variance[:len(v)] {
		topic[i] = v[i] * variance
	}
	AddUnit(broadened, v, 1-share)
	AddUnit(broadened, topic, share)
	return broadened
}
