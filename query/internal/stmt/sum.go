package stmt

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// A Total is the value of vector arithmetic.
type Total struct {
	Vector []float32
	Words  []solve.Term // those that it was made from
	Keys   []string     // of those words, and of the model's words in its texts
}

// Sum evaluates vector arithmetic, in which each word, text and literal is a unit vector.
func (c *Call) Sum(v *View, sum syntax.Sum) (Total, error) {
	t, err := c.addTerms(v, sum)
	for _, run := range hyphenated(sum.Terms) {
		joined := strings.Join(run, "-")
		if _, _, known := v.Key(joined); !known && len(run) < len(sum.Terms) {
			continue
		}
		hint := fmt.Sprintf("%s is read as %s; for the one word, write %s",
			joined, strings.Join(run, " minus "), syntax.QuoteIfNeeded(joined))
		if err != nil {
			e := errs.Classify(err)
			e.Message += "; " + hint
			return t, e
		}
		c.Warn("%s", hint)
	}
	return t, err
}

// Terms returns the vector of each word, text and literal.
func (c *Call) Terms(v *View, terms []syntax.Term) ([]solve.Term, error) {
	var words []syntax.Word
	for _, term := range terms {
		if term.IsWord() {
			words = append(words, term.Word)
		}
	}
	resolved, err := c.Resolve(v, words)
	values := make([]solve.Term, len(terms))
	for i := 0; i < len(terms) && err == nil; i++ {
		switch term := terms[i]; {
		case term.IsWord():
			values[i], resolved = resolved[0], resolved[1:]
		case term.IsText:
			values[i], err = c.Embed(v, term)
		default:
			values[i].Vector, err = term.Literal, v.CheckWidth(term.Literal, term.Span)
		}
	}
	return values, err
}

func (c *Call) addTerms(v *View, sum syntax.Sum) (Total, error) {
	values, err := c.Terms(v, sum.Terms)
	if err != nil {
		return Total{}, err
	}
	t, weights := Total{Vector: make([]float32, v.Info().Dimensions)}, 0.0
	for i, term := range sum.Terms {
		solve.AddUnit(t.Vector, values[i].Vector, term.Weight)
		weights += math.Abs(term.Weight)
		t.Keys = append(t.Keys, values[i].Keys...)
		if term.IsWord() {
			t.Words = append(t.Words, values[i])
		}
	}
	const roundingResidue = 1e-6
	switch length := solve.Length(t.Vector); {
	case math.IsNaN(length) || math.IsInf(length, 0):
		return Total{}, errs.InvalidAt(sum.Span, "these weights are too large")
	case length <= roundingResidue*weights:
		return Total{}, errs.Because(store.ErrZeroVector,
			errs.InvalidAt(sum.Span, "this comes to a zero vector, which is similar to nothing"))
	}
	return t, nil
}

// hyphenated returns the runs of words that were typed with only hyphens between
// them, each of which may have been meant as one word.
func hyphenated(terms []syntax.Term) (runs [][]string) {
	for i, term := range terms {
		bare := term.IsWord() && term.End-term.Start == len(term.Text)
		switch {
		case i > 0 && bare && term.Weight < 0 && term.Start == terms[i-1].End+1 && runs[len(runs)-1] != nil:
			runs[len(runs)-1] = append(runs[len(runs)-1], term.Text)
		case bare:
			runs = append(runs, []string{term.Text})
		default:
			runs = append(runs, nil)
		}
	}
	return slices.DeleteFunc(runs, func(run []string) bool { return len(run) < 2 })
}
