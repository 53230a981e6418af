package expr

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cluedb/cluedb/query/internal/suggest"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve/lexicon"
	"github.com/cluedb/cluedb/store"
)

// A Scope is what expressions can refer to.
type Scope struct {
	// Ctx is the statement's. Once it has ended, values may be wrong.
	Ctx context.Context
	// Vector returns the vector of a row.
	Vector func(word string) []float32
	// Columns are the model's fields, and Fields returns those of a row.
	Columns []store.Column
	Fields  func(word string) store.Fields
	// Warn is told when a built-in column hides a field.
	Warn func(format string, args ...any)
	// Sum evaluates the argument of sim.
	Sum func(syntax.Sum) ([]float32, error)
	// Keys returns how the model spells the words of a list, which came from the
	// given file or, if its text is empty, from the statement.
	Keys func(words []string, file syntax.Word) []string
	// File reads a list of words.
	File func(path syntax.Word) ([]string, error)

	readsFields bool
	newFields   []string
	// compiled holds the operands so far of the operators that are being compiled.
	compiled []*Expr
	aliases  map[string]*Expr
	totalled []*Expr // the arguments of the aggregates
	// sawTotal is set once the expression at hand has used an aggregate.
	sawTotal bool
	// work counts the steps for one row. Aliases of aliases can double it each time.
	work int
	// literalBytes counts the text in the statement so far, with its aliases written out.
	literalBytes int
	// mayAggregate is set while an expression that may hold count(*) is compiled.
	mayAggregate bool
}

// An Error is a fault in an expression that is well formed.
type Error syntax.Error

func (e *Error) Error() string { return e.Message }

func errorAt(span syntax.Span, format string, args ...any) *Error {
	return &Error{Span: span, Message: fmt.Sprintf(format, args...)}
}

// Define lets later expressions call e by a name, unless that is a column's.
func (s *Scope) Define(alias string, e *Expr) {
	if s.aliases == nil {
		s.aliases = map[string]*Expr{}
	}
	s.aliases[strings.ToLower(alias)] = e
}

// Output compiles an expression to be selected.
func (s *Scope) Output(n *Node) (*Expr, error) {
	s.mayAggregate, s.sawTotal = true, false
	defer func() { s.mayAggregate = false }()
	e, err := s.compile(n)
	if err == nil {
		e.holdsTotal = s.sawTotal
	}
	return e, err
}

// GroupKey compiles an expression of GROUP BY.
func (s *Scope) GroupKey(n *Node) (*Expr, error) { return s.compile(n) }

// GroupCondition is [Scope.Condition] for HAVING, which may hold aggregates.
func (s *Scope) GroupCondition(n *Node) (*Expr, error) {
	s.mayAggregate = true
	defer func() { s.mayAggregate = false }()
	return s.Condition(n)
}

// Condition compiles an expression that must be true or false.
func (s *Scope) Condition(n *Node) (*Expr, error) { return s.expect(n, truth) }

func (s *Scope) expect(n *Node, want kind) (*Expr, error) {
	e, err := s.compile(n)
	if err == nil && e.kind.String() != want.String() {
		return nil, errorAt(n.Span, "expected %v here, but this is %v", want, e.kind)
	}
	return e, err
}

// operands compiles the operands of n, which must all be of one kind.
func (s *Scope) operands(n *Node, want kind) (operands []*Expr, perRow bool, err error) {
	for _, operand := range n.operands {
		e, err := s.expect(operand, want)
		if err != nil {
			return nil, false, err
		}
		operands, perRow = append(operands, e), perRow || e.PerRow
	}
	return operands, perRow, nil
}

// charge counts steps towards the limit on the work for one row.
func (s *Scope) charge(steps int, span syntax.Span) error {
	const mostWork = 10 * maxOperators
	s.work += steps
	if s.work <= mostWork {
		return nil
	}
	err := errorAt(span, "with its names written out, the statement has more than %d operators", mostWork)
	err.Limit = true
	return err
}

func (s *Scope) compile(n *Node) (*Expr, error) {
	const bytesPerStep, copiedBytesPerStep = 64, 1024
	work, literalBytes, first := s.work, s.literalBytes, len(s.compiled)
	if err := s.charge(1+len(n.text)/bytesPerStep, n.Span); err != nil {
		return nil, err
	}
	s.literalBytes += len(n.text)
	e, err := s.compileOperator(n)
	if err != nil {
		return nil, err
	}
	if !handlesNull(n.op) {
		e.nullIfAny(s.compiled[first:])
	}
	s.compiled = append(s.compiled[:first], e)
	e.literalBytes = s.literalBytes - literalBytes
	if e.kind == text {
		// Each operator on text may copy all the text that goes into it.
		err = s.charge(e.literalBytes/copiedBytesPerStep, n.Span)
	}
	e.work = s.work - work
	return e, err
}

// handlesNull reports whether an operator can have a value where an operand has none.
func handlesNull(op string) bool {
	return slices.Contains([]string{"AND", "OR", "NOT", "IS NULL", "coalesce()"}, op) ||
		aggregates[strings.TrimSuffix(op, "()")] != nil
}

func (s *Scope) compileOperator(n *Node) (*Expr, error) {
	switch n.op {
	case nameLeaf:
		return s.name(n)
	case textLeaf:
		if s.namesColumn(n) {
			return s.name(n)
		}
		return constantText(n.text), nil
	case numberLeaf:
		return constantNumber(n)
	case "AND", "OR", "NOT":
		return s.logic(n)
	case "+", "-", "*", "/", "%":
		return s.arithmetic(n)
	case "=", "!=", "<", "<=", ">", ">=":
		return s.comparison(n)
	case "LIKE", "ILIKE", "REGEXP":
		return s.like(n)
	case "IS NULL":
		of, err := s.compile(n.operands[0])
		if err != nil {
			return nil, err
		}
		if of.null != nil {
			err = s.chargeNullTest(of, n.Span)
		}
		return condition(of.PerRow, func(r Row) bool { return of.Value(r) == nil }), err
	case "IN", "IN FILE":
		return s.in(n)
	case "||":
		operands, perRow, err := s.operands(n, text)
		join := func(r Row) string { return operands[0].text(r) + operands[1].text(r) }
		return &Expr{kind: text, PerRow: perRow, text: join}, err
	}
	return s.call(n)
}

// namesColumn reports whether a leaf is the name of a column, an alias or a field. As in
// SQLite, text in double quotes is that if it can be.
func (s *Scope) namesColumn(n *Node) bool {
	name := strings.ToLower(n.text)
	_, isField := s.FindField(n.text)
	return (n.op == nameLeaf || n.doubleQuoted) && (slices.Contains(Columns, name) || s.aliases[name] != nil || isField)
}

func constantText(value string) *Expr {
	return &Expr{kind: text, text: func(Row) string { return value }}
}

func constantNumber(n *Node) (*Expr, error) {
	value, err := strconv.ParseFloat(n.text, 64)
	if err != nil {
		return nil, errorAt(n.Span, "this number is too large")
	}
	e := &Expr{kind: integer, number: func(Row) float64 { return value }}
	if strings.ContainsAny(n.text, ".eE") {
		e.kind = float
	}
	return e, nil
}

func (s *Scope) name(n *Node) (*Expr, error) {
	name := strings.ToLower(n.text)
	field, isField := s.FindField(n.text)
	if isField && slices.Contains(Columns, name) && n.End > 0 {
		s.Warn("%s is the built-in column; the field of that name is %s%[1]s", name, fieldPrefix)
	}
	if name == "key" && !isField && s.aliases[name] == nil {
		name = "word"
	}
	switch name {
	case "word":
		return &Expr{kind: text, PerRow: true, text: func(r Row) string { return r.Word }}, nil
	case "rank":
		return &Expr{kind: integer, PerRow: true, number: func(r Row) float64 { return float64(r.Rank) }}, nil
	case "length":
		length := func(r Row) float64 { return float64(utf8.RuneCountInString(r.Word)) }
		return &Expr{kind: integer, PerRow: true, number: length}, nil
	case "pos":
		pos := func(r Row) string { return lexicon.PartsOfSpeech(r.Word).String() }
		return &Expr{kind: parts, PerRow: true, text: pos}, nil
	case "vector":
		return &Expr{kind: vector, PerRow: true, vector: func(r Row) []float32 { return s.Vector(r.Word) }}, nil
	case "true", "false":
		return &Expr{kind: truth, truth: func(Row) bool { return name == "true" }}, nil
	}
	if e, ok := s.aliases[name]; ok {
		s.sawTotal = s.sawTotal || e.holdsTotal
		if e.holdsTotal && !s.mayAggregate {
			return nil, errorAt(n.Span, "%s sums up many rows, so it cannot be used here", n.text)
		}
		s.literalBytes += e.literalBytes
		return new(*e), s.charge(e.work, n.Span)
	}
	if isField {
		return s.field(field), nil
	}
	columns := slices.Clone(Columns)
	for _, field := range s.Columns {
		columns = append(columns, FieldName(field.Name, Columns...))
	}
	names := slices.Clone(columns)
	for alias := range s.aliases {
		names = append(names, alias)
	}
	slices.Sort(names[len(columns):])
	err := errorAt(n.Span, "unknown column %.60q; a row has %s", n.text, strings.Join(columns, ", "))
	err.Suggestions = suggest.Among(n.text, names)
	return nil, err
}
