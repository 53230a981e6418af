package syntax

import (
	"slices"
	"strings"
)

// MaxDepth is how deeply parentheses and statements may nest.
const MaxDepth = 100

// A Slot is a kind of thing that the grammar can expect.
type Slot string

// The slots that completion can fill. Their values are worded for messages.
const (
	KeywordSlot Slot = "keyword"
	WordSlot    Slot = "a word"
	CardSlot    Slot = "a card"
	ModelSlot   Slot = "a model's name"
	FileSlot    Slot = "a file's name"
)

// An Expectation is something that the parser would have taken at its place.
type Expectation struct {
	Slot    Slot
	Keyword string // for KeywordSlot: a keyword or a symbol
}

// A Parser reads tokens for a recursive-descent grammar.
//
// After the first error it sees only the end of the text, so parse functions need
// not check each step. It remembers all that was looked for in vain at its place,
// which words the errors, and drives completion with no second grammar.
type Parser struct {
	text     string
	token    Token
	params   Params
	pending  []Token // the rest of a parameter's value
	lastEnd  int
	depth    int
	expected []Expectation
	outer    []Clause
	err      *Error
}

// NewParser returns a parser at the start of text.
func NewParser(text string) *Parser { return NewParserWith(text, nil) }

// NewParserWith is [NewParser] for text that may have parameters.
func NewParserWith(text string, params Params) *Parser {
	p := &Parser{text: text, params: params}
	p.Next()
	return p
}

// Err returns the first error.
func (p *Parser) Err() *Error { return p.err }

// Viable reports whether the text so far is right, though it may stop short.
func (p *Parser) Viable() bool { return p.err == nil || p.err.Incomplete }

// Expected returns what was looked for at the parser's place.
func (p *Parser) Expected() []Expectation { return p.expected }

// Peek returns the next token.
func (p *Parser) Peek() Token { return p.token }

// PeekSecond returns the token after the next.
func (p *Parser) PeekSecond() Token {
	if len(p.pending) > 0 && p.err == nil {
		return p.pending[0]
	}
	second := Scan(p.text, p.token.End)
	if tokens, _ := p.expand(second); tokens != nil {
		return tokens[0]
	}
	return second
}

// Next takes the next token.
func (p *Parser) Next() Token {
	taken := p.token
	if p.err != nil {
		return taken
	}
	p.lastEnd, p.expected = taken.End, p.expected[:0]
	if len(p.pending) > 0 {
		p.token, p.pending = p.pending[0], p.pending[1:]
		return taken
	}
	p.token = Scan(p.text, taken.End)
	value, err := p.expand(p.token)
	switch {
	case err != nil:
		p.FailAt(p.token.Span, "%v", err)
	case value != nil:
		p.token, p.pending = value[0], value[1:]
	case p.token.Kind != Unclosed:
	case p.text[p.token.Start] == '/':
		p.fail(&Error{Span: p.token.Span, Message: "this comment is not closed with */", Incomplete: true})
	default:
		p.FailAt(p.token.Span, "this quote is not closed on its line")
	}
	return taken
}

// Since returns the span from start to the last token that was taken.
func (p *Parser) Since(start int) Span { return Span{start, max(start, p.lastEnd)} }

// Source returns the text of a span.
func (p *Parser) Source(span Span) string { return p.text[span.Start:span.End] }

// StartsLine reports whether the next token is the first on its line.
func (p *Parser) StartsLine() bool {
	return p.err == nil && strings.ContainsAny(p.text[p.lastEnd:p.token.Start], "\r\n")
}

// Expect notes that the grammar would take slot here.
func (p *Parser) Expect(slot Slot) { p.note(Expectation{Slot: slot}) }

func (p *Parser) note(e Expectation) {
	if p.err == nil && !slices.Contains(p.expected, e) {
		p.expected = append(p.expected, e)
	}
}

// Accept takes the next token if it is the given keyword or symbol.
func (p *Parser) Accept(keyword string) bool {
	if !p.token.Is(keyword) {
		p.note(Expectation{KeywordSlot, keyword})
		return false
	}
	p.Next()
	return true
}

// Require takes the given keyword or symbol, or fails.
func (p *Parser) Require(keyword string) {
	if !p.Accept(keyword) {
		p.Unexpected()
	}
}

// AcceptOne takes one of some phrases of keywords and returns its index, or -1.
// Once the first word of a phrase is there, the rest must follow.
func (p *Parser) AcceptOne(phrases ...string) int {
	taken := ""
	for {
		complete, word := -1, ""
		for i, phrase := range phrases {
			if rest, ok := strings.CutPrefix(phrase, taken); ok && word == "" {
				if first, _, _ := strings.Cut(rest, " "); p.token.Is(first) {
					word = first
				} else {
					p.note(Expectation{KeywordSlot, rest})
				}
			} else if taken != "" && phrase == taken[:len(taken)-1] {
				complete = i
			}
		}
		if word == "" {
			if complete < 0 && taken != "" {
				p.Unexpected()
			}
			return complete
		}
		p.Next()
		taken += word + " "
	}
}

// RequireOne is [Parser.AcceptOne], and fails with a result of 0 if none is there.
func (p *Parser) RequireOne(phrases ...string) int {
	i := p.AcceptOne(phrases...)
	if i < 0 {
		p.Unexpected()
	}
	return max(i, 0)
}

// A Clause is a phrase of keywords and the parser of what follows it.
type Clause struct {
	Keywords string
	Parse    func()
}

// Clauses parses clauses in any order, each at most once.
func (p *Parser) Clauses(clauses ...Clause) {
	clauses = slices.Concat(clauses, p.outer)
	left := make([]string, len(clauses))
	for i, clause := range clauses {
		left[i] = clause.Keywords
	}
	for p.err == nil {
		i := p.AcceptOne(left...)
		if i < 0 {
			break
		}
		keywords := left[i]
		left = slices.Delete(left, i, i+1)
		clauses[slices.IndexFunc(clauses, func(c Clause) bool { return c.Keywords == keywords })].Parse()
	}
	for _, clause := range clauses {
		if first, _, _ := strings.Cut(clause.Keywords, " "); p.token.Is(first) {
			p.FailAt(p.token.Span, "%s appears twice", clause.Keywords)
		}
	}
}

// Wrap parses a statement inside another, whose clause may stand among the inner
// statement's or after it.
func (p *Parser) Wrap(inner func(), outer Clause) {
	taken := false
	p.outer = []Clause{{outer.Keywords, func() {
		taken = true
		outer.Parse()
	}}}
	inner()
	if !taken {
		p.Clauses()
	}
	p.outer = nil
}

// Nested runs parse one level deeper.
func (p *Parser) Nested(parse func()) {
	p.depth++
	if p.depth > MaxDepth {
		p.TooLarge("the statement nests more than %d levels deep", MaxDepth)
	} else {
		parse()
	}
	p.depth--
}
