package syntax

// MaxTerms is the most words and vectors in one [Sum].
const MaxTerms = 1000

// A Sum is vector arithmetic, multiplied out into weighted terms.
type Sum struct {
	Terms []Term
	Span
}

// A Term is a weight times a word, a text or, if that is not nil, a literal vector.
type Term struct {
	Weight  float64
	Literal []float32
	Word
	// IsText marks the word as a text to embed. Using is the word model for that, if one is named.
	IsText bool
	Using  Word
}

// IsWord reports whether the term is one of the model's keys.
func (t Term) IsWord() bool { return t.Literal == nil && !t.IsText }

// AtText reports whether a text is next. Only the quotes tell TEXT from the word "text".
func (p *Parser) AtText() bool { return p.token.Is("TEXT") && p.PeekSecond().Kind == Quoted }

// Text parses: "TEXT" quoted [ "USING" model ]
func (p *Parser) Text() Term {
	start := p.Next().Start
	text := p.Next().Text
	term := Term{Weight: 1, IsText: true, Word: Word{text, p.Since(start)}}
	if p.Accept("USING") {
		term.Using = p.Word(ModelSlot)
	}
	return term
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

// operand = text | word | literal | "(" sum ")"
func (p *Parser) operand() (terms []Term) {
	p.Expect(WordSlot)
	p.refuseNull()
	switch {
	case p.AtText():
		return []Term{p.Text()}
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
