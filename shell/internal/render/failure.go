package render

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/cluedb/cluedb/query"
	"github.com/cluedb/cluedb/shell/internal/display"
)

// Error prints why a statement failed. The file is its script's name, or empty.
func (p Printer) Error(e *query.Error, file string) error { return p.printError(e, file, false) }

func (p Printer) printError(e *query.Error, file string, afterRows bool) error {
	if p.tellsPerson() {
		fmt.Fprint(p.Err, explain(e, file, p.Err))
	}
	if p.Format != "json" {
		return nil
	}
	start := `{"error":`
	if afterRows {
		start = `],"error":`
	}
	line, err := appendJSON([]byte(start), e)
	if err == nil && file != "" {
		// The file is one more field of the same object.
		end := len(line) - len("}")
		line, err = appendJSON(line[:end], query.Fields{{Name: "file", Value: file}})
		line[end] = ','
	}
	if err != nil {
		return err
	}
	_, err = p.Out.Write(append(line, "}\n"...))
	return err
}

func explain(e *query.Error, file string, d Device) string {
	var b strings.Builder
	message := e.Message
	if file != "" && e.Line > 0 {
		message = fmt.Sprintf("%s:%d: %s", file, e.Line, message)
	}
	b.WriteString(d.notice(red, "error:", message))
	if e.SourceLine != "" && e.Column > 0 {
		number := strconv.Itoa(e.Line)
		width := 100
		if d.terminal() {
			width = max(20, d.Width-len(number)-len("   | "))
		}
		before, culprit, after := excerpt(e, width)
		carets := strings.Repeat("^", max(1, display.Width(culprit)))
		fmt.Fprintf(&b, "  %s | %s%s%s\n", number, d.isolate(before), d.isolate(culprit), d.isolate(after))
		fmt.Fprintf(&b, "  %*s | %*s%s\n", len(number), "", display.Width(before), "", d.paint(red, carets))
	}
	if len(e.Suggestions) > 0 {
		fmt.Fprintf(&b, "did you mean %s?\n", alternatives(e.Suggestions, d))
	}
	return b.String()
}

// excerpt splits the faulty line around its culprit, and trims it to the width.
func excerpt(e *query.Error, width int) (before, culprit, after string) {
	line := strings.ReplaceAll(strings.TrimRight(e.SourceLine, "\r\n"), "\t", " ")
	before, line = cutRunes(line, e.Column-1)
	culprit, after = cutRunes(line, max(1, e.Length))
	before, after = display.Escape(strings.TrimLeft(before, " ")), display.Escape(after)
	culprit = display.Shorten(display.Escape(culprit), width/2)

	room := width - max(1, display.Width(culprit))
	if excess := display.Width(before) - max(room-display.Width(after), room*2/3); excess > 0 {
		_, before = display.Cut(before, excess+2) // room for the ellipsis, even if a wide character is in the way
		before = "…" + before
	}
	return before, culprit, display.Shorten(after, room-display.Width(before))
}

// cutRunes splits s after n runes, and leaves invalid bytes as they are.
func cutRunes(s string, n int) (head, rest string) {
	for i := range s {
		if n == 0 {
			return s[:i], s[i:]
		}
		n--
	}
	return s, ""
}

func alternatives(words []string, d Device) string {
	shown := make([]string, len(words))
	for i, word := range words {
		shown[i] = d.paint(bold, d.isolate(display.Escape(word)))
	}
	last := len(shown) - 1
	if last == 0 {
		return shown[0]
	}
	return strings.Join(shown[:last], ", ") + " or " + shown[last]
}
