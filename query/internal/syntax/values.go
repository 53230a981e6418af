package syntax

import (
	"math"
	"strconv"
	"strings"
)

// MaxList is the most items in a list.
const MaxList = 100_000

// A Word is a word, name or file as it was typed.
type Word struct {
	Text string
	Span
}

// Texts returns the text of each word.
func Texts(words []Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return texts
}

func (t Token) isDelimiter() bool {
	return t.Kind == End || t.Kind == Symbol && strings.ContainsAny(t.Text, "()[],;")
}

// AtWord reports whether a [Parser.Word] is next, and notes that slot may be.
func (p *Parser) AtWord(slot Slot) bool {
	p.Expect(slot)
	return !p.token.isDelimiter()
}

// Word parses a word where no arithmetic can stand, so that it runs to the next
// space: glove-50 and data/words.txt need no quotes.
func (p *Parser) Word(slot Slot) Word {
	return p.join(slot, func() bool { return p.token.Start == p.lastEnd })
}

// Phrase parses an item of a list, which runs to the next comma or line.
func (p *Parser) Phrase(slot Slot) Word {
	return p.join(slot, func() bool { return !p.StartsLine() })
}

// Words parses a word, and as part of it the bare words after it on its line, up to
// one that ends it.
func (p *Parser) Words(slot Slot, ends func(Token) bool) Word {
	first := p.Word(slot)
	parts := []string{first.Text}
	for p.token.Kind == Bare && !p.StartsLine() && !ends(p.token) {
		parts = append(parts, p.Word(slot).Text)
	}
	return Word{strings.Join(parts, " "), p.Since(first.Start)}
}

func (p *Parser) join(slot Slot, continues func() bool) Word {
	p.refuseNull()
	if !p.AtWord(slot) {
		p.Unexpected()
		return Word{}
	}
	first := p.Next()
	if first.Kind == Quoted {
		return Word{first.Text, first.Span}
	}
	var text strings.Builder
	text.WriteString(first.Text)
	for !p.token.isDelimiter() && p.token.Kind != Quoted && continues() {
		if p.token.Start > p.lastEnd {
			text.WriteByte(' ')
		}
		text.WriteString(p.Next().Text)
	}
	return Word{text.String(), p.Since(first.Start)}
}

// Items parses: "(" [ item { "," item } [ "," ] ] ")"
func (p *Parser) Items(item func()) {
	p.vectorAsList()
	p.Require("(")
	for count := 0; p.err == nil && !p.Accept(")"); count++ {
		if count == MaxList {
			p.TooLarge("a list has at most %d items", MaxList)
		}
		item()
		if !p.Accept(",") {
			p.Require(")")
			return
		}
	}
}

// List parses phrases in parentheses.
func (p *Parser) List(slot Slot) (words []Word) {
	p.Items(func() { words = append(words, p.Phrase(slot)) })
	return words
}

// Number parses a number with an optional sign, rounded to a float of this many bits.
func (p *Parser) Number(bits int) (float64, Span) {
	start, sign := p.token.Start, ""
	if p.token.Is("-") || p.token.Is("+") {
		sign = p.Next().Text
	}
	if !p.token.IsNumber() {
		p.Expect("a number")
		p.Unexpected()
		return 0, Span{}
	}
	value, err := strconv.ParseFloat(sign+p.Next().Text, bits)
	if err != nil {
		p.FailAt(p.Since(start), "this number is too large")
		return 0, Span{}
	}
	return value, p.Since(start)
}

// Float parses the number that follows a clause, within the given bounds.
func (p *Parser) Float(clause string, least, most float64) float64 {
	value, span := p.Number(64)
	if value < least || value > most {
		p.FailAt(span, "%s must be from %v to %v, not %.30s", clause, least, most, p.Source(span))
	}
	return value
}

// NoMost is the upper bound for [Parser.Int] that stands for any count that can be meant.
const NoMost = math.MaxInt32

// Int is [Parser.Float] for a whole number.
func (p *Parser) Int(clause string, least, most int) int {
	value, span := p.Number(64)
	switch whole := value == math.Trunc(value) && value >= float64(least); {
	case most == NoMost && whole:
		return int(min(value, NoMost))
	case most == NoMost:
		p.FailAt(span, "%s must be a whole number, %d or more, not %.30s", clause, least, p.Source(span))
	case !whole || value > float64(most):
		p.FailAt(span, "%s must be a whole number from %d to %d, not %.30s", clause, least, most, p.Source(span))
	default:
		return int(value)
	}
	return least
}

// Literal parses: "[" number { [ "," ] number } "]"
//
// Commas are optional, as NumPy prints none.
func (p *Parser) Literal() (vector []float32, span Span) {
	start := p.token.Start
	p.Require("[")
	for p.err == nil {
		value, _ := p.Number(32)
		vector = append(vector, float32(value))
		p.Accept(",")
		if p.Accept("]") {
			break
		}
	}
	return vector, p.Since(start)
}
