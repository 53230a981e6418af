package expr

import (
	"hash/maphash"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cluedb/cluedb/query/internal/suggest"
	"github.com/cluedb/cluedb/store"
)

// arities holds the least and the most arguments of each function but sim.
var arities = map[string][2]int{
	"count": {0, 1}, "min": {1, 1}, "max": {1, 1}, "sum": {1, 1}, "avg": {1, 1},
	"abs": {1, 1}, "round": {1, 2}, "random": {0, 0},
	"length": {1, 1}, "lower": {1, 1}, "upper": {1, 1}, "substr": {2, 3}, "coalesce": {2, 2},
}

func (s *Scope) call(n *Node) (*Expr, error) {
	name := strings.TrimSuffix(n.op, "()")
	arity, known := arities[name]
	switch count := len(n.operands); {
	case name == "sim":
		return s.sim(n)
	case !known:
		names := append([]string{"sim"}, slices.Sorted(maps.Keys(arities))...)
		err := errorAt(n.Span, "unknown function %.60q; there are %s", name, strings.Join(names, ", "))
		err.Suggestions = suggest.Among(name, names)
		if strings.HasPrefix(name, "cos") || strings.Contains(name, "dist") {
			err.Suggestions = []string{"sim"}
		}
		return nil, err
	case count < arity[0] || count > arity[1]:
		return nil, errorAt(n.Span, "%s has the wrong number of arguments: %d", name, count)
	case aggregates[name] != nil:
		return s.aggregate(n, name)
	case name == "coalesce":
		return s.coalesce(n)
	case name == "random":
		return random(), nil
	case name == "abs" || name == "round":
		return s.numberFunction(n, name)
	case name == "substr":
		return s.substring(n)
	}
	return s.textFunction(n, name)
}

// sim compiles the similarity of the row to a sum, or of two sums.
func (s *Scope) sim(n *Node) (*Expr, error) {
	var vectors [][]float32
	for _, sum := range n.sums {
		v, err := s.Sum(sum)
		if err != nil {
			return nil, err
		}
		vectors = append(vectors, v)
	}
	if len(vectors) == 1 {
		return s.Similarity(vectors[0]), nil
	}
	similarity := float64(store.Cosine(vectors[0], vectors[1]))
	return &Expr{kind: cosine, number: func(Row) float64 { return similarity }}, nil
}

// random gives each row a number from 0 to 1 that stays the same for the statement,
// so that WHERE, ORDER BY and the output agree on it.
func random() *Expr {
	seed := maphash.MakeSeed()
	return &Expr{
		kind: float, number: func(r Row) float64 { return float64(maphash.String(seed, r.Word)>>11) / (1 << 53) },
	}
}

// substring counts characters from 1, or from the end if the start is negative.
func (s *Scope) substring(n *Node) (*Expr, error) {
	of, err := s.expect(n.operands[0], text)
	if err != nil {
		return nil, err
	}
	bounds, perRow, err := s.operands(&Node{operands: n.operands[1:]}, float)
	return &Expr{kind: text, PerRow: of.PerRow || perRow, text: func(r Row) string {
		runes := []rune(of.text(r))
		size := float64(len(runes))
		start, end := bounds[0].number(r)-1, size
		if start < -1 {
			start += size + 1
		}
		if len(bounds) > 1 {
			end = start + bounds[1].number(r)
		}
		start, end = max(start, 0), min(end, size)
		if start < end {
			return string(runes[int(start):int(end)])
		}
		return ""
	}}, err
}

// Similarity returns the cosine of each row to a vector. A zero vector has none.
func (s *Scope) Similarity(near []float32) *Expr {
	return &Expr{kind: cosine, PerRow: true, Near: near, number: func(r Row) float64 {
		v := s.Vector(r.Word)
		if !slices.ContainsFunc(v, func(x float32) bool { return x != 0 }) {
			return math.NaN()
		}
		return float64(store.Cosine(near, v))
	}}
}

func (s *Scope) numberFunction(n *Node, name string) (*Expr, error) {
	operands, perRow, err := s.operands(n, float)
	if err != nil {
		return nil, err
	}
	x := operands[0].number
	e := &Expr{kind: operands[0].kind, PerRow: perRow}
	switch {
	case name == "abs":
		e.number = func(r Row) float64 { return math.Abs(x(r)) }
	case len(operands) == 1:
		e.kind, e.number = integer, func(r Row) float64 { return math.Round(x(r)) }
	default:
		e.kind, e.number = float, func(r Row) float64 {
			scale := math.Pow(10, math.Trunc(operands[1].number(r)))
			return math.Round(x(r)*scale) / scale
		}
	}
	return e, nil
}

func (s *Scope) textFunction(n *Node, name string) (*Expr, error) {
	of, err := s.expect(n.operands[0], text)
	if err != nil {
		return nil, err
	}
	e := &Expr{kind: text, PerRow: of.PerRow}
	switch name {
	case "lower":
		e.text = func(r Row) string { return strings.ToLower(of.text(r)) }
	case "upper":
		e.text = func(r Row) string { return strings.ToUpper(of.text(r)) }
	default:
		if of.null != nil {
			err = s.chargeNullTest(of, n.Span)
		}
		e.kind, e.number = integer, func(r Row) float64 {
			if of.isNull(r) {
				return math.NaN()
			}
			return float64(utf8.RuneCountInString(of.text(r)))
		}
	}
	return e, err
}
