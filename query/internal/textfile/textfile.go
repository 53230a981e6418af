// Package textfile reads small text files as people really save them: in any
// common encoding, with any line ends, and from a spreadsheet or typed by hand.
package textfile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/cluedb/cluedb/query/internal/syntax"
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
	case bytes.HasPrefix(data, []byte("\xFF\xFE")), len(data) > 1 && data[0] != 0 && data[1] == 0:
		data, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(data)
	case bytes.HasPrefix(data, []byte("\xFE\xFF")), len(data) > 1 && data[0] == 0 && data[1] != 0:
		data, err = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Bytes(data)
	case !utf8.Valid(data):
		data, err = charmap.Windows1252.NewDecoder().Bytes(data)
	}
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return "", ErrBinary
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\uFEFF", "", "\x1A", "").Replace(norm.NFC.String(string(data))), nil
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

// Lines splits text into lines, and those at the first of tab, semicolon, bar and
// comma that each holds. It leaves out comments, which start with "#", and the
// rules, fences and hints that tables come with.
func Lines(text string) (lines []Line) {
	number := 0
	for raw := range strings.Lines(text) {
		number++
		line := Line{Number: number, Text: trim(raw)}
		if line.Text == "#" || strings.HasPrefix(line.Text, "# ") || strings.HasPrefix(line.Text, "sep=") ||
			strings.HasPrefix(line.Text, "```") || strings.Trim(line.Text, "-=|:+ ,;\t\"") == "" {
			continue
		}
		for _, cell := range split(strings.TrimSuffix(raw, "\n")) {
			line.Cells = append(line.Cells, trim(syntax.Unquote(trim(cell))))
		}
		if len(line.Filled()) > 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

func split(line string) []string {
	for _, separator := range "\t;|," {
		if !strings.ContainsRune(strings.TrimSpace(line), separator) {
			continue
		}
		r := csv.NewReader(strings.NewReader(line))
		r.Comma, r.TrimLeadingSpace = separator, separator != '\t'
		if cells, err := r.Read(); err == nil {
			return cells
		}
		return strings.Split(line, string(separator))
	}
	return []string{line}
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
