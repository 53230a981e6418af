package expr

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
)

// fieldPrefix before a name means the field, even if a built-in column has that name.
const fieldPrefix = "fields."

// FieldName returns what a result calls a field: its name, unless one of the result's own columns has that.
func FieldName(field string, taken ...string) string {
	if slices.ContainsFunc(taken, func(name string) bool { return strings.EqualFold(name, field) }) {
		return fieldPrefix + field
	}
	return field
}

// Field returns an expression that reads a field.
func Field(name string) *Node { return Name(fieldPrefix + name) }

// FieldValue returns a field as results give it, with a whole number as an int.
func FieldValue(fields store.Fields, name string) any {
	value := fields.Get(name)
	if x, ok := value.(float64); ok && isWhole(x) {
		return int(x)
	}
	return value
}

func isWhole(x float64) bool { return x == math.Trunc(x) && math.Abs(x) <= 1<<53 }

// FindField returns the field that a name stands for, in any case and with or without its prefix.
func (s *Scope) FindField(name string) (store.Column, bool) {
	names := []string{name}
	if n := len(fieldPrefix); len(name) > n && strings.EqualFold(name[:n], fieldPrefix) {
		names = []string{name[n:], name}
	}
	for _, name := range names {
		if i := slices.IndexFunc(s.Columns,
			func(c store.Column) bool { return strings.EqualFold(c.Name, name) }); i >= 0 {
			return s.Columns[i], true
		}
	}
	return store.Column{}, false
}

// FieldFor returns the name to write a field under: as the model spells it or, for a new
// one, as the statement first did.
func (s *Scope) FieldFor(typed string) string {
	if column, ok := s.FindField(typed); ok {
		return column.Name
	}
	name := strings.TrimPrefix(typed, fieldPrefix)
	if i := slices.IndexFunc(s.newFields, func(other string) bool { return strings.EqualFold(other, name) }); i >= 0 {
		return s.newFields[i]
	}
	if len(s.newFields) <= store.MaxFields { // The store refuses more.
		s.newFields = append(s.newFields, name)
	}
	return name
}

// Row returns a word's row, with its fields if any expression so far reads them.
func (s *Scope) Row(word string, rank int) Row {
	row := Row{Word: word, Rank: rank}
	if s.readsFields {
		row.fields = s.Fields(word)
	}
	return row
}

func (s *Scope) field(column store.Column) *Expr {
	s.readsFields = true
	name := column.Name
	e := &Expr{PerRow: true, null: func(r Row) bool { return !r.fields.Has(name) }}
	switch column.Kind {
	case store.Text:
		s.literalBytes += store.MaxFieldBytes / 8 // A guess at its length bounds what joining it can take.
		e.kind, e.text = text, func(r Row) string { return r.fields.Text(name) }
	case store.Number:
		e.kind, e.number = stored, func(r Row) float64 { return r.fields.Number(name) }
	default:
		e.kind, e.truth = truth, func(r Row) bool { return r.fields.Bool(name) }
		e.falsity = func(r Row) bool { return r.fields.Get(name) == false }
	}
	return e
}

// nullIfAny makes e NULL wherever one of its operands is a missing field, or comes from one.
func (e *Expr) nullIfAny(operands []*Expr) {
	operands = slices.DeleteFunc(slices.Clone(operands), func(operand *Expr) bool { return operand.null == nil })
	if len(operands) == 0 {
		return
	}
	null := func(r Row) bool {
		for _, operand := range operands {
			if operand.null(r) {
				return true
			}
		}
		return false
	}
	e.null = null
	if number := e.number; number != nil {
		e.null = func(r Row) bool { return math.IsNaN(number(r)) } // Division by zero gives NULL too.
	}
	if test := e.truth; test != nil {
		e.truth = func(r Row) bool { return test(r) && !null(r) }
		e.falsity = func(r Row) bool { return !test(r) && !null(r) }
	}
}

// isFalse returns the test of whether a condition is false, rather than true or NULL.
func (e *Expr) isFalse() func(Row) bool {
	if e.falsity != nil {
		return e.falsity
	}
	return func(r Row) bool { return !e.truth(r) }
}

func (e *Expr) isNull(r Row) bool { return e.null != nil && e.null(r) }

// chargeNullTest counts the work of asking whether e is NULL. That evaluates it several more
// times, which nesting would compound.
func (s *Scope) chargeNullTest(e *Expr, span syntax.Span) error { return s.charge(4*e.work, span) }

// coalesce compiles the first of two values that is not NULL.
func (s *Scope) coalesce(n *Node) (*Expr, error) {
	first, err := s.compile(n.operands[0])
	if err != nil {
		return nil, err
	}
	second, err := s.expect(n.operands[1], first.kind)
	if err != nil || first.kind == vector {
		return first, err
	}
	pick := func(r Row) *Expr {
		if first.Value(r) == nil {
			return second
		}
		return first
	}
	e := &Expr{kind: first.kind, PerRow: first.PerRow || second.PerRow}
	e.null = func(r Row) bool { return pick(r).isNull(r) }
	switch {
	case first.text != nil:
		e.kind, e.text = text, func(r Row) string { return pick(r).text(r) }
	case first.number != nil:
		e.kind, e.number = stored, func(r Row) float64 { return pick(r).number(r) }
	default:
		e.truth = func(r Row) bool { return pick(r).truth(r) }
		e.falsity = func(r Row) bool { return pick(r).isFalse()(r) }
	}
	return e, s.chargeNullTest(first, n.Span)
}

// Assignment compiles a new value for a field, which may be NULL. Unless perRow, it must be a constant.
func (s *Scope) Assignment(n *Node, perRow bool) (func(Row) any, error) {
	if n.op == nameLeaf && strings.EqualFold(n.text, "null") {
		return func(Row) any { return nil }, nil
	}
	digits := n
	if n.op == "-" && len(n.operands) == 1 {
		digits = n.operands[0]
	}
	// What is past 64 bits parses as the largest number, and what has a point or an exponent as 0.
	if whole, _ := strconv.ParseUint(digits.text, 10, 64); digits.op == numberLeaf && whole > 1<<53 {
		return nil, errorAt(n.Span,
			"this is past 2^53, so a number would round it; put it in quotes to keep it as text")
	}
	if !perRow {
		// A constant is computed once, so it adds nothing to the work for a row.
		defer func(work int) { s.work, s.compiled = work, nil }(s.work)
	}
	e, err := s.compile(n)
	switch {
	case !perRow && (err == nil && e.PerRow || err != nil && n.op == nameLeaf):
		return nil, errorAt(n.Span, "a field's value is text in single quotes, a number, true, false or NULL")
	case err != nil:
		return nil, err
	}
	if e.kind == vector {
		return nil, errorAt(n.Span, "a field holds text, a number or a boolean, not a vector")
	}
	return e.Value, nil
}
