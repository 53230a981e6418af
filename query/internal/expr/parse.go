// Package expr parses and evaluates the expressions of SELECT and WHERE.
package expr

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cluedb/cluedb/query/internal/syntax"
)

// maxOperators bounds the work that one expression can ask for each row.
const maxOperators = 10_000

type parser struct {
	*syntax.Parser
	operators int
}

// Parse parses one expression.
func Parse(p *syntax.Parser) *Node { return (&parser{Parser: p}).or() }

func (p *parser) node(start int, op string, operands ...*Node) *Node {
	p.operators++
	if p.operators > maxOperators {
		p.TooLarge("an expression has at most %d operators", maxOperators)
	}
	return &Node{Span: p.Since(start), op: op, operands: operands}
}

// chain parses: operand { operator operand }
func (p *parser) chain(operand func() *Node, operators ...string) *Node {
	start := p.Peek().Start
	left := operand()
	for {
		op := p.operator(operators...)
		if op == "" {
			return left
		}
		right := operand()
		left = p.node(start, op, left, right)
	}
}

// operator takes one of the operators. Only keywords are worth listing in errors.
func (p *parser) operator(operators ...string) string {
	for _, op := range operators {
		if (p.Peek().Is(op) || op[0] >= 'A' && op[0] <= 'Z') && p.Accept(op) {
			return op
		}
	}
	return ""
}

// or = and { "OR" and }
func (p *parser) or() *Node { return p.chain(p.and, "OR") }

// and = not { "AND" not }
func (p *parser) and() *Node { return p.chain(p.not, "AND") }

// not = "NOT" not | comparison
func (p *parser) not() *Node { return p.prefixed("NOT", p.not, p.comparison) }

func (p *parser) prefixed(op string, again, otherwise func() *Node) *Node {
	start := p.Peek().Start
	if p.operator(op) == "" {
		return otherwise()
	}
	operand := &Node{}
	p.Nested(func() { operand = again() })
	return p.node(start, op, operand)
}

// comparison = sum [ ("=" | "!=" | "<" | "<=" | ">" | ">=") sum | "IS" [ "NOT" ] "NULL" | [ "NOT" ] predicate ]
func (p *parser) comparison() *Node {
	start := p.Peek().Start
	left := p.sum()
	if op := p.operator("=", "==", "!=", "<>", "<", "<=", ">", ">="); op != "" {
		if left.isName("word") {
			p.Expect(syntax.WordSlot)
		}
		right := p.sum()
		return p.node(start, strings.NewReplacer("==", "=", "<>", "!=").Replace(op), left, right)
	}
	is := p.Peek().Is("IS") && p.Accept("IS")
	negated := p.Accept("NOT")
	var n *Node
	if is {
		p.Require("NULL")
		n = p.node(start, "IS NULL", left)
	} else {
		n = p.predicate(start, left)
	}
	switch {
	case negated && n == left:
		p.Unexpected()
	case negated:
		return p.node(start, "NOT", n)
	}
	return n
}

// predicate = ("LIKE" | "ILIKE") word [ "ESCAPE" word ] | "REGEXP" word | "BETWEEN" sum "AND" sum | "IN" list |
// "IN" "FILE" file
func (p *parser) predicate(start int, left *Node) *Node {
	var list []syntax.Word
	op := p.operator("LIKE", "ILIKE", "REGEXP", "BETWEEN", "IN")
	switch op {
	case "":
		return left
	case "BETWEEN":
		low := p.sum()
		p.Require("AND")
		high := p.sum()
		return p.node(start, "AND", p.node(start, ">=", left, low), p.node(start, "<=", left, high))
	case "IN":
		if p.Accept("FILE") {
			op, list = "IN FILE", []syntax.Word{p.Word(syntax.FileSlot)}
		} else if list = p.List(syntax.WordSlot); len(list) > 0 &&
			strings.HasPrefix(strings.ToUpper(p.Source(list[0].Span)), "SELECT ") {
			p.FailAt(list[0].Span, "there are no subqueries; IN takes a list of words, or FILE and a file's name")
		}
	case "REGEXP":
		list = []syntax.Word{p.Word("a pattern such as '^q'")}
	default:
		list = []syntax.Word{p.Word("a pattern such as 'q%'")}
		if p.Accept("ESCAPE") {
			list = append(list, p.Word("a character"))
		}
	}
	n := p.node(start, op, left)
	n.list = list
	return n
}

// sum = product { ("+" | "-" | "||") product }
func (p *parser) sum() *Node { return p.chain(p.product, "+", "-", "||") }

// product = signed { ("*" | "/" | "%") signed }
func (p *parser) product() *Node { return p.chain(p.signed, "*", "/", "%") }

// signed = "-" signed | primary
func (p *parser) signed() *Node { return p.prefixed("-", p.signed, p.primary) }

// primary = number | quoted | name | call | "(" or ")"
func (p *parser) primary() *Node {
	token := p.Peek()
	n := &Node{Span: token.Span, op: nameLeaf, text: token.Text}
	switch {
	case token.Is("("):
		p.Next()
		p.Nested(func() { n = p.or() })
		p.Require(")")
		return n
	case token.IsNumber():
		n.op = numberLeaf
	case token.Kind == syntax.Quoted:
		opener, _ := utf8.DecodeRuneInString(p.Source(token.Span))
		n.op, n.doubleQuoted = textLeaf, strings.ContainsRune(`"“”„`, opener)
	case token.Kind != syntax.Bare:
		for _, name := range Columns {
			p.Accept(name)
		}
		p.Accept("sim(")
		p.Expect("a value")
		p.Unexpected()
	case p.PeekSecond().Is("("):
		return p.call()
	}
	p.Next()
	return n
}

// call = ("sim" | "similarity") "(" vector [ "," vector ] ")" | "count" "(" "*" ")" | name "(" or { "," or } ")"
func (p *parser) call() *Node {
	name := p.Next()
	n := p.node(name.Start, strings.ToLower(name.Text)+"()")
	p.Nested(func() {
		switch {
		case n.op == "sim()" || n.op == "similarity()":
			p.Require("(")
			n.op, n.sums = "sim()", p.simArguments()
			p.Require(")")
		case n.op == "count()" && p.PeekSecond().Is("*"):
			p.Next()
			p.Next()
			p.Require(")")
		default:
			p.Items(func() { n.operands = append(n.operands, p.or()) })
		}
	})
	n.Span = p.Since(name.Start)
	return n
}

// simArguments leaves out the row's own word, so that sim(word, king) is sim(king).
func (p *parser) simArguments() []syntax.Sum {
	sums := []syntax.Sum{p.Sum()}
	if !p.Accept(",") {
		return sums
	}
	sums = append(sums, p.Sum())
	if i := slices.IndexFunc(sums, func(sum syntax.Sum) bool {
		return slices.Contains([]string{"word", "vector"}, strings.ToLower(p.Source(sum.Span)))
	}); i >= 0 {
		return slices.Delete(sums, i, i+1)
	}
	return sums
}
