package expr

import "math"

// logic follows SQL: a condition on a missing field is neither true nor false, and so is its negation.
func (s *Scope) logic(n *Node) (*Expr, error) {
	operands, perRow, err := s.operands(n, truth)
	if err != nil {
		return nil, err
	}
	left, right := operands[0], operands[len(operands)-1]
	a, b, notA, notB := left.truth, right.truth, left.isFalse(), right.isFalse()
	var isTrue, isFalse func(Row) bool
	switch n.op {
	case "AND":
		isTrue, isFalse = func(r Row) bool { return a(r) && b(r) }, func(r Row) bool { return notA(r) || notB(r) }
	case "OR":
		isTrue, isFalse = func(r Row) bool { return a(r) || b(r) }, func(r Row) bool { return notA(r) && notB(r) }
	default:
		isTrue, isFalse = notA, a
	}
	e := &Expr{kind: truth, PerRow: perRow, truth: isTrue, falsity: isFalse}
	if left.null != nil || right.null != nil {
		e.null = func(r Row) bool { return !isTrue(r) && !isFalse(r) }
	}
	return e, nil
}

func (s *Scope) arithmetic(n *Node) (*Expr, error) {
	operands, perRow, err := s.operands(n, float)
	if err != nil {
		return nil, err
	}
	left := operands[0]
	if len(operands) == 1 {
		return &Expr{kind: left.kind, PerRow: perRow, number: func(r Row) float64 { return 0 - left.number(r) }}, nil
	}
	a, b := left.number, operands[1].number
	e := &Expr{kind: float, PerRow: perRow, number: map[string]func(Row) float64{
		"+": func(r Row) float64 { return a(r) + b(r) },
		"-": func(r Row) float64 { return a(r) - b(r) },
		"*": func(r Row) float64 { return a(r) * b(r) },
		"%": func(r Row) float64 { return math.Mod(a(r), b(r)) },
		"/": func(r Row) float64 {
			if divisor := b(r); divisor != 0 {
				return a(r) / divisor
			}
			return math.NaN()
		},
	}[n.op]}
	switch right := operands[1]; {
	case left.kind == stored || right.kind == stored:
		e.kind = stored
	case left.kind == integer && right.kind == integer && n.op != "/":
		e.kind = integer
	}
	return e, nil
}
