package syntax

// MaxTerms is the most words and vectors in one [Sum].
const MaxTerms = 1000

// A Sum is vector arithmetic, multiplied out into weighted terms.
type Sum struct {
	Terms []Term
	Span
}

// A Term is a weight times a word, or times a literal vector if that is not nil.
type Term struct {
	Weight  float64
	Literal []float32
	Word
}

// Sum parses: product { ("+" | "-") product }
func (p *Parser) Sum() Sum {
	start := p.token.Start
	terms := p.product()
	for p.token.Is("+") || p.token.Is("-") {
		terms = append(terms, p.product()...)
		if len(terms) > MaxTerms {
			p.TooLarge("a sum has at most %d terms", MaxTerms)
		}
	}
	return Sum{terms, p.Since(start)}
}

// product = { "+" | "-" } { number "*" } operand { ("*" | "/") number }
//
// A number is a word, such as 1990, unless "*" follows it.
func (p *Parser) product() []Term {
	weight := 1.0
	for p.token.Is("+") || p.token.Is("-") {
		if p.Next().Is("-") {
			weight = -weight
		}
	}
	for p.token.IsNumber() && p.PeekSecond().Is("*") {
		factor, _ := p.Number(64)
		weight *= factor
		p.Next()
	}
	terms := p.operand()
	for p.token.Is("*") || p.token.Is("/") {
		divide := p.Next().Is("/")
		factor, span := p.Number(64)
		if divide {
			if factor == 0 {
				p.FailAt(span, "cannot divide by zero")
			}
			factor = 1 / factor
		}
		weight *= factor
	}
	for i := range terms {
		terms[i].Weight *= weight
	}
	return terms
}

// operand = word | literal | "(" sum ")"
func (p *Parser) operand() (terms []Term) {
	p.Expect(WordSlot)
	switch {
	case p.token.Kind == Bare || p.token.Kind == Quoted:
		word := p.Next()
		return []Term{{Weight: 1, Word: Word{word.Text, word.Span}}}
	case p.token.Is("["):
		literal, span := p.Literal()
		return []Term{{Weight: 1, Literal: literal, Word: Word{Span: span}}}
	case p.token.Is("("):
		p.Next()
		p.Nested(func() { terms = p.Sum().Terms })
		p.Require(")")
	default:
		p.Expect("a vector such as [0.1, 0.2]")
		p.Unexpected()
	}
	return terms
}
