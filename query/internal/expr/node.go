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
func (s *Scope) FixedBy(n *Node, keys []*Node) bool {
	_, isField := s.FindField(n.text)
	alias := s.aliases[strings.ToLower(n.text)]
	// An alias can also be the field itself, as each output is named.
	isColumn := (n.op == nameLeaf || n.doubleQuoted) &&
		(isField && (alias == nil || !alias.holdsTotal) || n.isName("key") && alias == nil)
	switch {
	case slices.ContainsFunc(keys, n.equal), aggregates[strings.TrimSuffix(n.op, "()")] != nil:
		return true
	case slices.ContainsFunc(Columns, n.isName), len(n.sums) == 1, isColumn:
		return false
	}
	return !slices.ContainsFunc(n.operands, func(operand *Node) bool { return !s.FixedBy(operand, keys) })
}

func (n *Node) equal(other *Node) bool {
	sameTerm := func(a, b syntax.Term) bool {
		return a.Weight == b.Weight && a.Text == b.Text && a.IsText == b.IsText && slices.Equal(a.Literal, b.Literal)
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
