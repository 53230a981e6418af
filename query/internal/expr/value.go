package expr

import (
	"cmp"
	"math"
	"strings"

	"github.com/cluedb/cluedb/solve/lexicon"
	"github.com/cluedb/cluedb/store"
)

// A Row is one word of a model, or a group of them.
type Row struct {
	Word string
	Rank int

	fields store.Fields
	totals *[]total // if it stands for a group
}

type kind uint8

const (
	integer kind = iota
	float
	stored // a field's number, which prints as an integer if it is one
	cosine // a float that prints as a float32
	text
	parts // of speech: text that equals each of the parts that it lists
	truth
	vector
)

func (k kind) String() string {
	return [...]string{"a number", "a number", "a number", "a number", "text", "text", "a condition", "a vector"}[k]
}

// An Expr is an expression whose names and types have been checked. Of its
// functions, only the one for its kind is set. A number that is not defined, such
// as a quotient by zero, is NaN and stands for SQL's NULL.
type Expr struct {
	kind   kind
	number func(Row) float64
	text   func(Row) string
	truth  func(Row) bool
	vector func(Row) []float32
	// null, which only what comes from a field has, tells where it is NULL. Such a condition
	// has three values, so it also has falsity: where it is false, as truth is where it is true.
	null, falsity func(Row) bool
	// holdsTotal marks an output that has a value only on a group.
	holdsTotal         bool
	work, literalBytes int // see [Scope]

	// Near is the vector that the expression is the similarity to, if that is all it is.
	Near []float32
	// PerRow is whether the value depends on the row.
	PerRow bool
}

// Test evaluates a condition.
func (e *Expr) Test(row Row) bool { return e.truth(row) }

// Value evaluates the expression as nil, an int, float32, float64, string, bool or []float32.
func (e *Expr) Value(row Row) any {
	if e.isNull(row) {
		return nil
	}
	switch e.kind {
	case text, parts:
		return e.text(row)
	case truth:
		return e.truth(row)
	case vector:
		return e.vector(row)
	}
	switch x := e.number(row); {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return nil
	case e.kind == integer && math.Abs(x) <= 1<<53, e.kind == stored && isWhole(x):
		return int(x)
	case e.kind == cosine:
		return float32(x)
	default:
		return x
	}
}

// Ordered reports whether the expression's values can be sorted.
func (e *Expr) Ordered() bool { return e.kind != vector }

// Order evaluates the expression for all rows, and returns a comparison of two of them by
// their indexes. NULLs come last in either direction. hold is told the size of
// each value that is kept; once it returns false, the comparison is of no use.
func (e *Expr) Order(rows []Row, descending bool, hold func(bytes int) bool) func(i, j int) int {
	sign := 1
	if descending {
		sign = -1
	}
	if e.text != nil {
		keys, nulls := make([]string, len(rows)), make([]int8, len(rows))
		for i, row := range rows {
			if e.isNull(row) {
				nulls[i] = 1
				continue
			}
			keys[i] = e.text(row)
			if !hold(16 + len(keys[i])) {
				break
			}
		}
		return func(i, j int) int { return cmp.Or(int(nulls[i]-nulls[j]), sign*strings.Compare(keys[i], keys[j])) }
	}
	keys := make([]float64, len(rows))
	for i := 0; i < len(rows) && hold(8); i++ {
		keys[i] = float64(sign) * e.asNumber(rows[i])
		if math.IsNaN(keys[i]) {
			keys[i] = math.Inf(1)
		}
	}
	return func(i, j int) int { return cmp.Compare(keys[i], keys[j]) }
}

func (e *Expr) asNumber(row Row) float64 {
	switch {
	case e.isNull(row):
		return math.NaN()
	case e.number != nil:
		return e.number(row)
	case e.kind == truth && !e.truth(row):
		return 0
	}
	return 1
}

var partNames = map[string]lexicon.POS{
	"noun": lexicon.Noun, "n": lexicon.Noun, "verb": lexicon.Verb, "v": lexicon.Verb,
	"adjective": lexicon.Adjective, "adj": lexicon.Adjective, "adverb": lexicon.Adverb, "adv": lexicon.Adverb, "": 0,
}
