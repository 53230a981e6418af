package wordcmd

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/expr"
	"github.com/cluedb/cluedb/query/internal/stmt"
)

// A compiledSelection is a selection bound to a model.
type compiledSelection struct {
	*selection
	call         *stmt.Call
	view         *stmt.View
	scope        *expr.Scope
	values, keys []*expr.Expr
	keep         func(word string, rank int) bool
	groupKeys    []*expr.Expr
	keepGroup    *expr.Expr
	held         int // bytes; see hold
}

func (s *selection) compile(c *stmt.Call) (*compiledSelection, error) {
	v, err := c.ViewOf(s.from)
	if err != nil {
		return nil, err
	}
	if err := s.expandOutputs(v); err != nil {
		return nil, err
	}
	q := &compiledSelection{selection: s, call: c, view: v, scope: c.Scope(v)}
	for _, o := range s.outputs {
		value, err := q.scope.Output(o.node)
		if err != nil {
			return nil, err
		}
		q.values = append(q.values, value)
		q.scope.Define(o.name, value)
	}
	if q.keep, err = c.Condition(q.scope, s.where); err != nil {
		return nil, err
	}
	for _, key := range s.order {
		value, err := q.sortKey(key.node)
		if err != nil {
			return nil, err
		}
		q.keys = append(q.keys, value)
	}
	return q, q.compileGroups()
}

// sortKey compiles a key of ORDER BY.
func (q *compiledSelection) sortKey(key *expr.Node) (value *expr.Expr, err error) {
	switch place, err := q.outputFor(key); {
	case err != nil:
		return nil, err
	case place >= 0:
		value = q.values[place]
	default:
		if value, err = q.scope.Output(key); err != nil {
			return nil, err
		}
	}
	if !value.Ordered() {
		return nil, errs.InvalidAt(key.Span, "vectors have no order; order by sim(…) instead")
	}
	return value, nil
}

// outputFor returns the place of the output that a key names by its number or
// its alias, or -1.
func (q *compiledSelection) outputFor(key *expr.Node) (int, error) {
	if text, ok := key.Number(); ok {
		number, err := strconv.Atoi(text)
		if err != nil || number < 1 || number > len(q.outputs) {
			return 0, errs.InvalidAt(key.Span, "there is no column %s; they are numbered 1 to %d", text, len(q.outputs))
		}
		return number - 1, nil
	}
	name, ok := key.Leaf()
	return slices.IndexFunc(q.outputs, func(o output) bool { return ok && strings.EqualFold(name, o.name) }), nil
}
