package query

import (
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/syntax"
)

// A paste is the lines that follow a statement with PASTE, up to a blank one. They
// are not in the language, so they are cut off before the statement is parsed.

// startsPaste reports whether text, which ends in PASTE, has that as a keyword.
func (l *language) startsPaste(text string) bool {
	p := l.tryParse(text[:len(text)-len("PASTE")])
	return p.Viable() && slices.Contains(p.Expected(), syntax.Expectation{Slot: syntax.KeywordSlot, Keyword: "PASTE"})
}

// cutPaste splits a statement from its paste, if it has one.
func (l *language) cutPaste(text string) (statement, pasted string, ok bool) {
	testsLeft := 10 // Each parses the statement so far.
	for token := syntax.Scan(text, 0); token.Kind != syntax.End && testsLeft > 0; token = syntax.Scan(text, token.End) {
		if !token.Is("PASTE") {
			continue
		}
		testsLeft--
		if l.startsPaste(text[:token.End]) {
			if start := nextLine(text, token.End); start >= 0 {
				return text[:start], text[start:], true
			}
			return text, "", true
		}
	}
	return text, "", false
}

// nextLine returns where the line after offset from starts, or -1.
func nextLine(text string, from int) int {
	n := strings.IndexAny(text[from:], "\r\n")
	switch {
	case n < 0:
		return -1
	case strings.HasPrefix(text[from+n:], "\r\n"):
		return from + n + 2
	}
	return from + n + 1
}

// pasteLength returns the length of a paste with the blank line that ends it, or -1
// if none has come. One blank line may also start it, as copying often adds one.
func pasteLength(text string) int {
	for start := 0; ; {
		end := nextLine(text, start)
		if end < 0 {
			return -1
		}
		// Several tabs are an empty row, such as the rule under a page's latest guess.
		emptyRow := strings.Count(text[start:end], "\t") > 1
		line := strings.TrimFunc(text[start:end], syntax.IsSpace)
		if line == ";" || line == "" && start > 0 && !emptyRow {
			return end
		}
		start = end
	}
}
