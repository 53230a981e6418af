// Package display makes any string safe to show, and measures it in the cells
// of a terminal.
package display

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/bidi"
)

// Unsafe reports whether r would command a terminal, reorder the text around
// it or break an XML file.
func Unsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return r == '\ufeff' ||
		unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control, unicode.Noncharacter_Code_Point)
}

// Escape spells unsafe characters and invalid bytes as Go does, such as \x1b.
func Escape(s string) string { return EscapeExcept(s, "") }

// EscapeExcept is [Escape], but leaves the characters of keep as they are.
func EscapeExcept(s, keep string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, Unsafe) {
		return s
	}
	var b strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		char := s[:size]
		if !utf8.ValidString(char) || Unsafe(r) && !strings.ContainsRune(keep, r) {
			char = strings.Trim(strconv.QuoteToASCII(char), `"`)
		}
		b.WriteString(char)
		s = s[size:]
	}
	return b.String()
}

// Width returns how many cells s takes: two for a CJK character, none for a
// combining mark.
func Width(s string) int { return uniseg.StringWidth(s) }

// Cut splits s after as many whole characters as fit the width, and at least one.
func Cut(s string, width int) (head, rest string) {
	rest, state := s, -1
	for rest != "" {
		_, after, cells, next := uniseg.FirstGraphemeClusterInString(rest, state)
		width -= cells
		if width < 0 && len(rest) < len(s) {
			break
		}
		rest, state = after, next
	}
	return s[:len(s)-len(rest)], rest
}

// Shorten ends s with an ellipsis if it is wider than width.
func Shorten(s string, width int) string {
	if Width(s) <= width {
		return s
	}
	head, _ := Cut(s, width-1)
	return head + "…"
}

// Wrap breaks s into lines that fit the width, at spaces where it can.
func Wrap(s string, width int) []string {
	var lines []string
	for {
		line, rest := Cut(s, width)
		if rest == "" {
			return append(lines, line)
		}
		if space := strings.LastIndexByte(line, ' '); space > 0 && rest[0] != ' ' {
			line, rest = s[:space], s[space:]
		}
		lines = append(lines, line)
		s = strings.TrimPrefix(rest, " ")
	}
}

// RightToLeft reports whether s holds a letter that is written from the right.
func RightToLeft(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool {
		properties, _ := bidi.LookupRune(r)
		return properties.Class() == bidi.R || properties.Class() == bidi.AL
	})
}

// Isolate keeps right-to-left text from dragging its neighbours on the line along.
func Isolate(s string) string {
	if !RightToLeft(s) {
		return s
	}
	return "\u2068" + s + "\u2069"
}
