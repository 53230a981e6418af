// Package wordmap lays words out in a plane, for PLOT.
package wordmap

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/cluedb/cluedb/query/figure"
	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/solve"
)

// A Map collects words to lay out in a plane.
type Map struct {
	figure.Map
	vectors [][]float32
}

// Add adds a word unless it is there already, and returns the index of its point.
func (m *Map) Add(label string, group figure.Group, vector []float32) int {
	point := figure.Point{Label: label, Group: group}
	if i := slices.Index(m.Points, point); i >= 0 {
		return i
	}
	m.Points, m.vectors = append(m.Points, point), append(m.vectors, vector)
	return len(m.Points) - 1
}

// Project places the words by the first two principal components of their unit vectors.
func (m *Map) Project(title string) ([]figure.Figure, error) {
	if err := CheckSize(len(m.Points)); err != nil {
		return nil, err
	}
	units := mat.NewDense(len(m.vectors), len(m.vectors[0]), nil)
	for i, vector := range m.vectors {
		length := solve.Length(vector)
		for d, x := range vector {
			units.Set(i, d, float64(x)/length)
		}
	}
	var (
		pca          stat.PC
		axes, places mat.Dense
	)
	if !pca.PrincipalComponents(units, nil) {
		return nil, errs.Invalid("these vectors cannot be laid out in a plane")
	}
	pca.VectorsTo(&axes)
	places.Mul(units, &axes)
	variances := pca.VarsTo(nil)
	for axis, label := range []*string{&m.XLabel, &m.YLabel}[:min(2, len(variances))] {
		if total := floats.Sum(variances); total > 0 {
			*label = fmt.Sprintf("component %d (%.0f%% of the variance)", axis+1, 100*variances[axis]/total)
		}
		coordinates := mat.Col(nil, axis, &places)
		floats.AddConst(-stat.Mean(coordinates, nil), coordinates)
		for i, coordinate := range coordinates {
			*[]*float64{&m.Points[i].X, &m.Points[i].Y}[axis] = coordinate
		}
	}
	m.Title = title
	return []figure.Figure{m.Map}, nil
}

// MaxWords is the most words that one picture labels.
const MaxWords = 200

// CheckSize refuses a picture of too many words.
func CheckSize(words int) error {
	if words <= MaxWords {
		return nil
	}
	return errs.Limit("a picture can label at most %d words, not %d", MaxWords, words)
}
