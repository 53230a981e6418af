package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/cluedb/cluedb/shell/internal/display"
)

// writeText writes any number of whole lines.
func writeText(w io.Writer, text string) {
	text = strings.TrimRight(text, "\n")
	if text != "" {
		fmt.Fprintln(w, display.EscapeExcept(text, "\n\t"))
	}
}

// notice returns a message after its label. Its later lines are indented, so that
// none passes for a new message.
func (d Device) notice(st style, label, message string) string {
	lines := strings.Split(label+" "+display.EscapeExcept(strings.TrimRight(message, "\n"), "\n"), "\n")
	for i, line := range lines {
		if i > 0 {
			line = "  " + line
		}
		lines[i] = d.foldLine(line, 2)
	}
	return d.paint(st, label) + strings.TrimPrefix(strings.Join(lines, "\n"), label) + "\n"
}

// fold breaks the lines that are too long for a terminal. What is left of a line
// goes under its last column, which two spaces set apart.
func (d Device) fold(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		indent := 0
		if start, _ := display.Cut(line, d.Width/2); strings.Contains(start, "  ") {
			indent = display.Width(start[:strings.LastIndex(start, "  ")+2])
		}
		lines[i] = d.foldLine(line, indent)
	}
	return strings.Join(lines, "\n")
}

// foldProse breaks the sentences that are too long for a terminal, and leaves
// alone what is laid out with spaces, such as a tree.
func (d Device) foldProse(message string) string {
	lines := strings.Split(message, "\n")
	for i, line := range lines {
		if !strings.Contains(line, "  ") {
			lines[i] = d.foldLine(line, 0)
		}
	}
	return strings.Join(lines, "\n")
}

// foldLine breaks only at spaces, so that a path can still be copied.
func (d Device) foldLine(line string, indent int) string {
	if !d.terminal() {
		return line
	}
	var b strings.Builder
	column := 0
	for i, word := range strings.Split(line, " ") {
		width := display.Width(word)
		if column > indent && column+1+width > d.Width {
			b.WriteString("\n" + strings.Repeat(" ", indent))
			column = indent
		} else if i > 0 {
			b.WriteByte(' ')
			column++
		}
		b.WriteString(word)
		column += width
	}
	return b.String()
}
