package syntax

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Params are the values of a statement's parameters, by name without the "$".
type Params map[string]any

var paramPattern = regexp.MustCompile(`^\$[\pL_][\pL\d_]*$`)

// IsParam reports whether a bare word has the form of a parameter.
func IsParam(word string) bool { return paramPattern.MatchString(word) }

// expand returns the tokens that stand for t: itself, or the value of a parameter. Text
// becomes one quoted token whatever it holds, so a value can never be read as syntax.
// Without any parameters "$name" is an ordinary word.
func (p *Parser) expand(t Token) ([]Token, error) {
	if len(p.params) == 0 || t.Kind != Bare || !IsParam(t.Text) {
		return nil, nil
	}
	value, ok := p.params[t.Text[1:]]
	if !ok {
		return nil, errNoValue(t)
	}
	tokens, err := appendTokens(nil, reflect.ValueOf(value), 0)
	if err != nil {
		return nil, fmt.Errorf("the parameter %s %w", t.Text, err)
	}
	for i := range tokens {
		tokens[i].Span = Span{t.End, t.End}
	}
	tokens[0].Span = t.Span
	return tokens, nil
}

func appendTokens(tokens []Token, v reflect.Value, depth int) (_ []Token, err error) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch {
	case !v.IsValid():
		return append(tokens, Token{Kind: Bare, Text: "NULL"}), nil
	case v.Kind() == reflect.String:
		return append(tokens, Token{Kind: Quoted, Text: v.String()}), nil
	case v.Kind() == reflect.Bool:
		return append(tokens, Token{Kind: Bare, Text: strconv.FormatBool(v.Bool())}), nil
	case isNumber(v):
		return appendNumber(tokens, v)
	case v.Kind() != reflect.Slice || v.Type().Elem().Kind() == reflect.Uint8 || depth > 1:
		return nil, fmt.Errorf("is text, a number, a bool, a vector or a list of them, not %s", v.Type())
	}
	brackets := "()"
	if v.Len() > 0 && v.Index(0).CanFloat() {
		brackets = "[]"
	}
	tokens = append(tokens, Token{Kind: Symbol, Text: brackets[:1]})
	for i := 0; i < v.Len() && err == nil; i++ {
		tokens, err = appendTokens(tokens, v.Index(i), depth+1)
		tokens = append(tokens, Token{Kind: Symbol, Text: ","})
	}
	return append(tokens, Token{Kind: Symbol, Text: brackets[1:]}), err
}

func isNumber(v reflect.Value) bool { return v.CanInt() || v.CanUint() || v.CanFloat() }

func appendNumber(tokens []Token, v reflect.Value) ([]Token, error) {
	var text string
	switch {
	case v.CanInt():
		text = strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		text = strconv.FormatUint(v.Uint(), 10)
	case math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0):
		return nil, errors.New("is not finite")
	default:
		text = strconv.FormatFloat(v.Float(), 'f', -1, v.Type().Bits())
	}
	text, negative := strings.CutPrefix(text, "-")
	if negative {
		tokens = append(tokens, Token{Kind: Symbol, Text: "-"})
	}
	return append(tokens, Token{Kind: Bare, Text: text}), nil
}

// FindParam returns the first word in a span of the text that has the form of a parameter.
func (p *Parser) FindParam(span Span) (Token, bool) {
	for t := Scan(p.text, span.Start); t.Kind != End && t.Start < span.End; t = Scan(p.text, t.End) {
		if t.Kind == Bare && IsParam(t.Text) {
			return t, true
		}
	}
	return Token{}, false
}

// HasParams reports whether the statement was given any parameters.
func (p *Parser) HasParams() bool { return len(p.params) > 0 }

// RequireParams fails if the text so far has a "$name" that was taken for a word. In a condition
// that changes records, a forgotten parameter could otherwise make all of them pass.
func (p *Parser) RequireParams() {
	if t, found := p.FindParam(p.Since(0)); found && !p.HasParams() {
		p.FailAt(t.Span, "%v", errNoValue(t))
	}
}

func errNoValue(t Token) error {
	return fmt.Errorf("the parameter %s has no value; quote it if it is a word", t.Text)
}

// fromParam reports whether the next token is part of a parameter's value.
func (p *Parser) fromParam() bool {
	return p.token.Kind != End && (p.token.Start == p.token.End || p.HasParams() && IsParam(p.Source(p.token.Span)))
}

// refuseNull fails where a word is wanted and a parameter is NULL, which is no word.
func (p *Parser) refuseNull() {
	if p.token.Is("NULL") && p.fromParam() {
		p.FailAt(p.token.Span, "this parameter is NULL, which is no word or name")
	}
}

// vectorAsList lets a parameter's floats stand for a list of numbers.
func (p *Parser) vectorAsList() {
	if p.token.Is("[") && p.fromParam() {
		p.token.Text = "("
		p.pending[slices.IndexFunc(p.pending, func(t Token) bool { return t.Is("]") })].Text = ")"
	}
}
