package expr

import (
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/syntax"
)

// A Node is a parsed expression.
type Node struct {
	syntax.Span
	op       string // an operator, a function in lower case, or one of the leaves below
	operands []*Node
	text     string        // of a leaf
	list     []syntax.Word // of IN
	sums     []syntax.Sum  // of sim

	doubleQuoted bool
}

const (
	nameLeaf   = "name"
	numberLeaf = "number"
	textLeaf   = "text"
)

// Columns are the names that an expression sees in each row.
var Columns = []string{"word", "rank", "pos", "length", "vector"}

// Name returns an expression that reads a column.
func Name(column string) *Node { return &Node{op: nameLeaf, text: column} }

// Number returns the text of n if it is just a number.
func (n *Node) Number() (string, bool) { return n.text, n.op == numberLeaf }

// Leaf returns the text of n if it is just a name or quoted text.
func (n *Node) Leaf() (string, bool) { return n.text, n.op == nameLeaf || n.op == textLeaf }

func (n *Node) isName(column string) bool {
	return (n.op == nameLeaf || n.doubleQuoted) && strings.EqualFold(n.text, column)
}

// FixedBy reports whether n has one value among the rows on which each key has one.
// An alias passes, as its own expression is tested.
func (n *Node) FixedBy(keys []*Node) bool {
	switch {
	case slices.ContainsFunc(keys, n.equal), aggregates[strings.TrimSuffix(n.op, "()")] != nil:
		return true
	case slices.ContainsFunc(Columns, n.isName), len(n.sums) == 1:
		return false
	}
	return !slices.ContainsFunc(n.operands, func(operand *Node) bool { return !operand.FixedBy(keys) })
}

func (n *Node) equal(other *Node) bool {
	sameTerm := func(a, b syntax.Term) bool {
		return a.Weight == b.Weight && a.Text == b.Text && slices.Equal(a.Literal, b.Literal)
	}
	if n.op == nameLeaf {
		return other.isName(n.text)
	}
	return n.op == other.op && n.text == other.text && slices.Equal(syntax.Texts(n.list), syntax.Texts(other.list)) &&
		slices.EqualFunc(n.operands, other.operands, (*Node).equal) &&
		slices.EqualFunc(n.sums, other.sums, func(a, b syntax.Sum) bool {
			return slices.EqualFunc(a.Terms, b.Terms, sameTerm)
		})
}
