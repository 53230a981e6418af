package query

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// A total is the value of vector arithmetic.
type total struct {
	vector []float32
	words  []solve.Term // those that it was made from
}

func (t total) keys() (keys []string) {
	for _, word := range t.words {
		keys = append(keys, word.Keys...)
	}
	return keys
}

// add evaluates vector arithmetic, in which each word and literal is a unit vector.
func (c *call) add(v *view, sum syntax.Sum) (total, error) {
	t, err := c.addTerms(v, sum)
	for _, run := range hyphenated(sum.Terms) {
		joined := strings.Join(run, "-")
		if _, _, known := v.Key(joined); !known && len(run) < len(sum.Terms) {
			continue
		}
		hint := fmt.Sprintf("%s is read as %s; for the one word, write %s", joined, strings.Join(run, " minus "), syntax.QuoteIfNeeded(joined))
		if err != nil {
			e := Classify(err)
			e.Message += "; " + hint
			return t, e
		}
		c.warn("%s", hint)
	}
	return t, err
}

func (c *call) addTerms(v *view, sum syntax.Sum) (total, error) {
	var words []syntax.Word
	for _, term := range sum.Terms {
		if term.Literal == nil {
			words = append(words, term.Word)
		}
	}
	terms, err := c.resolve(v, words)
	if err != nil {
		return total{}, err
	}
	t, weights := total{make([]float32, v.Info().Dimensions), terms}, 0.0
	for _, term := range sum.Terms {
		vector := term.Literal
		if vector == nil {
			vector, terms = terms[0].Vector, terms[1:]
		}
		if err := v.checkWidth(vector, term.Span); err != nil {
			return total{}, err
		}
		solve.AddUnit(t.vector, vector, term.Weight)
		weights += math.Abs(term.Weight)
	}
	const roundingResidue = 1e-6
	switch length := solve.Length(t.vector); {
	case math.IsNaN(length) || math.IsInf(length, 0):
		return total{}, invalidAt(sum.Span, "these weights are too large")
	case length <= roundingResidue*weights:
		return total{}, invalidAt(sum.Span, "this comes to a zero vector, which is similar to nothing").because(store.ErrZeroVector)
	}
	return t, nil
}

// hyphenated returns the runs of words that were typed with only hyphens between
// them, each of which may have been meant as one word.
func hyphenated(terms []syntax.Term) (runs [][]string) {
	for i, term := range terms {
		bare := term.Literal == nil && term.End-term.Start == len(term.Text)
		if i > 0 && bare && term.Weight < 0 && term.Start == terms[i-1].End+1 && runs[len(runs)-1] != nil {
			runs[len(runs)-1] = append(runs[len(runs)-1], term.Text)
		} else if runs = append(runs, nil); bare {
			runs[len(runs)-1] = []string{term.Text}
		}
	}
	return slices.DeleteFunc(runs, func(run []string) bool { return len(run) < 2 })
}

func (v *view) checkWidth(vector []float32, span syntax.Span) error {
	if info := v.Info(); len(vector) != info.Dimensions {
		return invalidAt(span, "this vector has %d %s, but model %s has %d dimensions",
			len(vector), plural(len(vector), "number"), info.Name, info.Dimensions).because(store.ErrDimensions)
	}
	return nil
}
