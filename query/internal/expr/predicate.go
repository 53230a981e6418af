package expr

import (
	"cmp"
	"context"
	"regexp"
	resyntax "regexp/syntax"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cluedb/cluedb/query/internal/suggest"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve/lexicon"
)

func condition(perRow bool, test func(Row) bool) *Expr {
	return &Expr{kind: truth, PerRow: perRow, truth: test}
}

func (s *Scope) comparison(n *Node) (*Expr, error) {
	first, other := n.operands[0], n.operands[1]
	if (n.op == "=" || n.op == "!=") && first.op == textLeaf && !s.namesColumn(first) && other.isName("pos") {
		first, other = other, first
	}
	left, err := s.compile(first)
	if err != nil {
		return nil, err
	}
	isLeaf := other.op == textLeaf || other.op == nameLeaf || other.op == numberLeaf
	switch {
	case left.null != nil && other.isName("null") && !other.doubleQuoted:
		return nil, errorAt(n.Span, "nothing equals NULL; test for it with IS NULL or IS NOT NULL")
	case left.null != nil && other.op == nameLeaf && syntax.IsParam(other.text):
		return nil, errorAt(other.Span, "the parameter %s has no value; quote it if it is text", other.text)
	case left.null != nil && left.text != nil && other.op == numberLeaf && n.op != "=" && n.op != "!=":
		// A column of numbers with one "n/a" is text, and would quietly compare letter by letter.
		return nil, errorAt(first.Span, "this is text, so it has no order with a number; put the number in quotes "+
			"to compare them as text")
	case left.null != nil && left.text != nil && s.namesColumn(other):
	case left.null != nil && left.text != nil && other.op == nameLeaf:
		// Taken for text, a misspelt column would quietly differ from every value.
		return nil, errorAt(other.Span, "there is no column %.60q; if it is text, put it in single quotes", other.text)
	case left.kind == truth && left.null != nil:
		right, err := s.expect(other, truth)
		if err != nil {
			return nil, err
		}
		err = cmp.Or(s.chargeNullTest(left, n.Span), s.chargeNullTest(right, n.Span))
		return condition(true, compare(n.op, left.asNumber, right.asNumber)), err
	case left.kind == parts && isLeaf && (n.op == "=" || n.op == "!="):
		has, err := hasPart([]syntax.Word{{Text: other.text, Span: other.Span}})
		return condition(true, func(r Row) bool { return has(r) == (n.op == "=") }), err
	case left.text != nil && isLeaf && left.PerRow && (first.isName("word") || !s.namesText(other)):
		// A word is expected: word = rank finds "rank", but lower(word) = word compares two columns.
		return condition(true, compare(n.op, left.text, constantText(other.text).text)), nil
	case left.text == nil && left.number == nil:
		return nil, errorAt(n.operands[0].Span, "%v cannot be compared", left.kind)
	}
	right, err := s.expect(other, left.kind)
	switch {
	case err != nil:
		return nil, err
	case left.text != nil:
		return condition(left.PerRow || right.PerRow, compare(n.op, left.text, right.text)), nil
	}
	return condition(left.PerRow || right.PerRow, compare(n.op, left.number, right.number)), nil
}

func (s *Scope) namesText(n *Node) bool {
	if !s.namesColumn(n) {
		return false
	}
	e, err := s.name(n)
	return err == nil && e.kind == text
}

func compare[T cmp.Ordered](op string, a, b func(Row) T) func(Row) bool {
	return map[string]func(Row) bool{
		"=":  func(r Row) bool { return a(r) == b(r) },
		"!=": func(r Row) bool { x, y := a(r), b(r); return x < y || x > y }, // NULL differs from nothing.
		"<":  func(r Row) bool { return a(r) < b(r) },
		"<=": func(r Row) bool { return a(r) <= b(r) },
		">":  func(r Row) bool { return a(r) > b(r) },
		">=": func(r Row) bool { return a(r) >= b(r) },
	}[op]
}

// hasPart tests whether a word can be any of the named parts of speech. The
// empty name stands for a word that has none.
func hasPart(names []syntax.Word) (func(Row) bool, error) {
	var wanted lexicon.POS
	none := false
	for _, name := range names {
		part, ok := partNames[strings.ToLower(name.Text)]
		if !ok {
			all := strings.Split((lexicon.Noun | lexicon.Verb | lexicon.Adjective | lexicon.Adverb).String(), ",")
			err := errorAt(name.Span, "pos is %s, not %.60q", syntax.Either(all), name.Text)
			err.Suggestions = suggest.Among(name.Text, all)
			return nil, err
		}
		wanted, none = wanted|part, none || part == 0
	}
	return func(r Row) bool {
		has := lexicon.PartsOfSpeech(r.Word)
		return has&wanted != 0 || has == 0 && none
	}, nil
}

func (s *Scope) in(n *Node) (*Expr, error) {
	left, err := s.compile(n.operands[0])
	if err != nil {
		return nil, err
	}
	items, file := n.list, syntax.Word{}
	if n.op == "IN FILE" {
		file = n.list[0]
		words, err := s.File(file)
		if err != nil {
			return nil, err
		}
		items = nil
		for _, word := range words {
			items = append(items, syntax.Word{Text: word, Span: file.Span})
		}
	}
	for _, item := range n.list {
		bare := item.End-item.Start == len(item.Text)
		if left.null != nil && bare && strings.EqualFold(item.Text, "null") {
			return nil, errorAt(item.Span, "nothing equals NULL; test for it with IS NULL or IS NOT NULL")
		}
	}
	switch {
	case left.kind == parts:
		has, err := hasPart(items)
		return condition(true, has), err
	case left.text != nil:
		set := make(map[string]bool, len(items))
		words := syntax.Texts(items)
		if left.null == nil { // A field's text is no key, so it has no other spellings.
			words = append(words, s.Keys(words, file)...)
		}
		for _, word := range words {
			set[word] = true
		}
		return condition(left.PerRow, func(r Row) bool { return set[left.text(r)] }), nil
	case left.number == nil:
		return nil, errorAt(n.operands[0].Span, "%v cannot be in a list", left.kind)
	}
	set := make(map[float64]bool, len(items))
	for _, item := range items {
		value, err := strconv.ParseFloat(item.Text, 64)
		if err != nil {
			return nil, errorAt(item.Span, "expected a number, found %.60q", item.Text)
		}
		set[value] = true
	}
	return condition(left.PerRow, func(r Row) bool { return set[left.number(r)] }), nil
}

func (s *Scope) like(n *Node) (*Expr, error) {
	left, err := s.expect(n.operands[0], text)
	if err != nil {
		return nil, err
	}
	pattern, escape := n.list[0], rune(-1)
	if len(n.list) > 1 {
		escape, _ = utf8.DecodeRuneInString(n.list[1].Text)
		if utf8.RuneCountInString(n.list[1].Text) != 1 {
			return nil, errorAt(n.list[1].Span, "ESCAPE takes one character")
		}
	}
	const longestPattern = 4096
	if len(pattern.Text) > longestPattern {
		return nil, errorAt(pattern.Span, "a pattern has at most %d bytes", longestPattern)
	}
	source := pattern.Text
	if flags, ok := map[string]string{"LIKE": "(?s)", "ILIKE": "(?si)"}[n.op]; ok {
		source = flags + "^" + likeToRegexp(source, escape) + "$"
	}
	// A short pattern can compile to a large program, as (.?){1000} does, so the program is what counts as work.
	parsed, err := resyntax.Parse(source, resyntax.Perl)
	if err != nil {
		return nil, errorAt(pattern.Span, "this pattern cannot be used: %v", err)
	}
	program, _ := resyntax.Compile(parsed.Simplify()) // What parses also compiles.
	if err := s.charge(len(program.Inst), pattern.Span); err != nil {
		return nil, err
	}
	matcher := regexp.MustCompile(source)
	return condition(left.PerRow, func(r Row) bool {
		const short = 64
		text := left.text(r)
		if len(text) <= short {
			return matcher.MatchString(text)
		}
		return matcher.MatchReader(cancellableText{s.Ctx, strings.NewReader(text)})
	}), nil
}

// cancellableText ends early once its context has, so that a slow match stops.
type cancellableText struct {
	ctx  context.Context
	text *strings.Reader
}

func (t cancellableText) ReadRune() (rune, int, error) {
	if err := t.ctx.Err(); err != nil {
		return 0, 0, err
	}
	return t.text.ReadRune()
}

func likeToRegexp(pattern string, escape rune) string {
	var out strings.Builder
	escaped := false
	for _, r := range pattern {
		switch {
		case !escaped && r == escape:
			escaped = true
			continue
		case !escaped && r == '%':
			out.WriteString(".*")
		case !escaped && r == '_':
			out.WriteString(".")
		default:
			out.WriteString(regexp.QuoteMeta(string(r)))
		}
		escaped = false
	}
	return out.String()
}
