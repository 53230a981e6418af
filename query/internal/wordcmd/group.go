package wordcmd

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/expr"
)

// grouped reports whether each row of the answer stands for a group of words.
func (q *compiledSelection) grouped() bool {
	return q.scope.Aggregates() || len(q.groupBy) > 0 || q.having != nil
}

// compileGroups compiles GROUP BY and HAVING, and refuses whatever would
// have no one value in a group.
func (q *compiledSelection) compileGroups() (err error) {
	var keys []*expr.Node
	for _, node := range q.groupBy {
		if place, err := q.outputFor(node); err != nil {
			return err
		} else if place >= 0 {
			node = q.outputs[place].node
		}
		key, err := q.scope.GroupKey(node)
		if err != nil {
			return err
		}
		keys, q.groupKeys = append(keys, node), append(q.groupKeys, key)
	}
	if q.having != nil {
		if q.keepGroup, err = q.scope.GroupCondition(q.having); err != nil {
			return err
		}
	}
	if !q.grouped() {
		return nil
	}
	perGroup := []*expr.Node{q.having}
	for _, o := range q.outputs {
		perGroup = append(perGroup, o.node)
	}
	for _, key := range q.order {
		if place, _ := q.outputFor(key.node); place < 0 {
			perGroup = append(perGroup, key.node)
		}
	}
	for _, node := range perGroup {
		if node != nil && !q.scope.FixedBy(node, keys) {
			return errs.InvalidAt(node.Span,
				"this has a value for each word, so it goes with a total only if it is in GROUP BY")
		}
	}
	return nil
}

// groups returns a row for each group, in order of their first words.
func (q *compiledSelection) groups() (groups []expr.Row) {
	indexes := map[identity]int{}
	if len(q.groupKeys) == 0 {
		groups = append(groups, q.scope.Group(expr.Row{})) // There is one even if no word passes.
	}
	for row := range q.scan {
		index := 0
		if len(q.groupKeys) > 0 {
			key, known := identify(q.groupKeys, row), false
			index, known = indexes[key]
			if !known {
				index, indexes[key] = len(groups), len(groups)
				groups = append(groups, q.scope.Group(row))
				q.hold(identityBytes + q.scope.GroupBytes())
			}
		}
		q.scope.Accumulate(groups[index], row)
	}
	return slices.DeleteFunc(groups, func(group expr.Row) bool {
		return q.err() != nil || q.keepGroup != nil && !q.keepGroup.Test(group)
	})
}

// firstOfEach keeps the first of the rows whose outputs are all equal.
func (q *compiledSelection) firstOfEach(rows iter.Seq[expr.Row]) iter.Seq[expr.Row] {
	return func(yield func(expr.Row) bool) {
		seen := map[identity]bool{}
		for row := range rows {
			key := identify(q.values, row)
			if q.err() != nil {
				return
			}
			if seen[key] {
				continue
			}
			seen[key] = true
			q.hold(identityBytes)
			if !yield(row) {
				return
			}
		}
	}
}

// An identity is a hash that two rows share only if some expressions are equal on them. It
// stands in for the values, which can be whole vectors.
type identity [sha256.Size]byte

// identityBytes is about what a map takes for each identity.
const identityBytes = 2 * sha256.Size

func identify(exprs []*expr.Expr, row expr.Row) identity {
	var values []byte
	for _, e := range exprs {
		values = fmt.Appendf(values, "%#v,", e.Value(row))
	}
	return sha256.Sum256(values)
}
