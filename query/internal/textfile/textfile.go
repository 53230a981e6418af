// Package textfile reads small text files as people really save them: in any
// common encoding, with any line ends, and from a spreadsheet or typed by hand.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store/plaintext"
)

// MaxBytes is the size of the largest file.
const MaxBytes = 64 << 20

var (
	// ErrTooLarge is returned for a file past [MaxBytes].
	ErrTooLarge = fmt.Errorf("it is larger than %d MiB", MaxBytes>>20)
	// ErrBinary is returned for a file that is not text.
	ErrBinary = errors.New("it is not a text file; save it as plain text or CSV")
)

// Read returns a file's text in UTF-8, with "\n" for each line end.
func Read(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	switch {
	case err != nil:
		return "", err
	case len(data) > MaxBytes:
		return "", ErrTooLarge
	}
	data, err = io.ReadAll(plaintext.NewReader(bytes.NewReader(data)))
	if err == nil && !utf8.Valid(data) {
		data, err = charmap.Windows1252.NewDecoder().Bytes(data)
	}
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return "", ErrBinary
	}
	cleanup := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\uFEFF", "", "\x1A", "")
	return cleanup.Replace(norm.NFC.String(string(data))), nil
}

// A Line is a line that is not empty, in cells.
type Line struct {
	Number int // from 1
	Text   string
	Cells  []string // trimmed and unquoted; some may be empty
}

// Filled returns the cells that are not empty.
func (l Line) Filled() (cells []string) {
	for _, cell := range l.Cells {
		if cell != "" {
			cells = append(cells, cell)
		}
	}
	return cells
}

// Lines splits text into lines and cells. It leaves out empty lines, comments that start with "#", Markdown's rules
// and code fences, and Excel's "sep=" line.
func Lines(text string) (lines []Line) {
	var untrimmed []string
	number := 0
	for raw := range strings.Lines(text) {
		number++
		line := Line{Number: number, Text: trim(raw)}
		if line.Text == "#" || strings.HasPrefix(line.Text, "# ") || strings.HasPrefix(line.Text, "sep=") ||
			strings.HasPrefix(line.Text, "```") || strings.Trim(line.Text, "-=|:+ ,;\t\"") == "" {
			continue
		}
		lines, untrimmed = append(lines, line), append(untrimmed, strings.TrimSuffix(raw, "\n"))
	}
	for i, cells := range plaintext.Split(untrimmed) {
		for _, cell := range cells {
			lines[i].Cells = append(lines[i].Cells, trim(syntax.Unquote(trim(cell))))
		}
	}
	return slices.DeleteFunc(lines, func(line Line) bool { return len(line.Filled()) == 0 })
}

func trim(text string) string { return strings.TrimFunc(text, syntax.IsSpace) }

// Number reads a number with a decimal point or comma, and any kind of minus.
func Number(text string) (float64, bool) {
	text = strings.NewReplacer(",", ".", "−", "-", "–", "-").Replace(text)
	digits := strings.TrimLeft(text, "+-")
	if t := syntax.Scan(digits, 0); !t.IsNumber() || t.Text != digits {
		return 0, false
	}
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil
}
