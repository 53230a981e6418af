// Package syntax turns the text of a statement into tokens, and offers the parts
// from which each statement builds its parser.
package syntax

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Kind is a class of token.
type Kind uint8

// The kinds of token. Keywords and numbers are bare words: only the place where
// one stands says what it is.
const (
	End Kind = iota
	Bare
	Quoted
	Symbol
	Unclosed // a quote that runs to the end of its line, or a comment to the end of the text
)

// A Span is a range of bytes in the text.
type Span struct{ Start, End int }

// A Token is a piece of the text. Text is its value: without quotes, and with
// typographic signs made plain.
type Token struct {
	Kind Kind
	Text string
	Span
}

// Is reports whether t is the given keyword, in any case, or symbol.
func (t Token) Is(text string) bool {
	return (t.Kind == Bare || t.Kind == Symbol) && strings.EqualFold(t.Text, text)
}

var (
	numberPattern = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	// The sign of an exponent would otherwise end the word.
	signedExponent = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)[eE][-+]\d+`)
)

// IsNumber reports whether t can be read as a number without a sign.
func (t Token) IsNumber() bool { return t.Kind == Bare && numberPattern.MatchString(t.Text) }

const symbols = "()[],;+-*/%=<>!|"

// closers maps each opening quote to those that end it. Editors curl quotes
// unevenly, so the curly ones accept several.
var closers = map[rune]string{
	'\'': "'", '"': `"`,
	'‘': "’'", '’': "’'", '‚': "‘’'",
	'“': `”"`, '”': `”"`, '„': `“”"`,
}

// IsSpace reports whether r separates tokens. Pasted text brings the invisible ones.
func IsSpace(r rune) bool {
	return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' || r == '\u200E' || r == '\u200F' || r == '\x1A'
}

func isMinus(r rune) bool { return r == '−' || r == '–' }

func endsWord(r rune) bool {
	return IsSpace(r) || isMinus(r) || r < utf8.RuneSelf && strings.IndexByte(symbols, byte(r)) >= 0
}

// Scan returns the first token at or after offset from.
func Scan(text string, from int) Token {
	start := skipSpace(text, from)
	rest := text[start:]
	r, size := utf8.DecodeRuneInString(rest)
	token := func(kind Kind, size int) Token { return Token{kind, rest[:size], Span{start, start + size}} }
	switch {
	case rest == "":
		return token(End, 0)
	case strings.HasPrefix(rest, "/*"):
		return token(Unclosed, len(rest))
	case isMinus(r):
		return Token{Symbol, "-", Span{start, start + size}}
	case endsWord(r):
		for _, pair := range [...]string{"<=", ">=", "<>", "!=", "==", "||"} {
			if strings.HasPrefix(rest, pair) {
				return token(Symbol, 2)
			}
		}
		return token(Symbol, 1)
	case closers[r] != "":
		return scanQuoted(text, start)
	}
	size = strings.IndexFunc(rest, endsWord)
	if size < 0 {
		return token(Bare, len(rest))
	}
	if last := rest[size-1]; last == 'e' || last == 'E' {
		size = max(size, len(signedExponent.FindString(rest[:min(len(rest), size+8)])))
	}
	return token(Bare, size)
}

func skipSpace(text string, at int) int {
	for {
		rest := strings.TrimLeftFunc(text[at:], IsSpace)
		at = len(text) - len(rest)
		switch {
		case strings.HasPrefix(rest, "--"):
			at += lineLength(rest)
		case strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/"):
			at += strings.Index(rest[2:], "*/") + len("/**/")
		default:
			return at
		}
	}
}

func lineLength(text string) int {
	if n := strings.IndexAny(text, "\r\n"); n >= 0 {
		return n
	}
	return len(text)
}

func scanQuoted(text string, start int) Token {
	opener, size := utf8.DecodeRuneInString(text[start:])
	var value strings.Builder
	at := start + size
	for at < len(text) && text[at] != '\n' && text[at] != '\r' {
		r, size := utf8.DecodeRuneInString(text[at:])
		next, _ := utf8.DecodeRuneInString(text[at+size:])
		if r != utf8.RuneError && strings.ContainsRune(closers[opener], r) {
			switch {
			case next == r:
				at += size
			case r == '’' && unicode.IsLetter(next): // An apostrophe.
			default:
				return Token{Quoted, value.String(), Span{start, at + size}}
			}
		}
		value.WriteString(text[at : at+size])
		at += size
	}
	return Token{Unclosed, value.String(), Span{start, at}}
}
