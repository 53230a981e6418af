// Package textfile reads small text files in any common encoding and with any line ends, whether they come from a
// spreadsheet or are typed by hand.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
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

// A Line is a non-empty line, split into cells.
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

// MostTitles is how many lines may come before a table's first row.
const MostTitles = 5

var (
	wordsHeading = regexp.MustCompile(`(?i)^(words?|cards?|secrets?|word ?list)$`)
	// A count, share, date or time, however a spreadsheet shows it.
	numberPattern = regexp.MustCompile(`^[-+−]?[\d.,:/' \x{a0}-]*\d([eE][-+]?\d+| ?%)?$`)
	listMarker    = regexp.MustCompile(`^(\d+[.)]|[-*•])\s+`)
)

// TrimMarker takes the bullet or number off an item of a list.
func TrimMarker(item string) string { return listMarker.ReplaceAllString(item, "") }

// OnlyWords keeps the columns of a grid or table that hold words: the one headed "word", or else all but those of
// numbers or of a few repeated labels. It describes what it left out, except for numbers.
func OnlyWords(lines []Line) (kept []Line, leftOut []string) {
	titles, headed := findHeading(lines)
	for _, line := range lines[:titles] {
		leftOut = append(leftOut, strings.Join(line.Filled(), ", "))
	}
	lines = lines[titles:]
	columns := columnsOf(lines)
	extra, numbers := map[int]bool{}, -1
	for i, cells := range columns {
		if headed >= 0 && i != headed || headed < 0 && !holdsWords(cells) {
			extra[i] = true
		}
	}
	if len(extra) == len(columns) {
		return lines, leftOut
	}
	for i, cells := range columns {
		switch {
		case !extra[i] || len(cells) == 0:
		case holdsNumbers(cells) || headed >= 0 && holdsNumbers(cells[1:]):
			numbers = i
		default:
			leftOut = append(leftOut, strings.Join(cells[:min(2, len(cells))], ", ")+", …")
		}
	}
	// Text at the top of a column of numbers marks a header row, in any language.
	top := lines[0].Cells
	textAboveNumbers := numbers >= 0 && numbers < len(top) && strings.ContainsFunc(top[numbers], unicode.IsLetter)
	switch {
	case headed >= 0:
		lines = lines[1:]
	case len(columns)-len(extra) == 1 && len(top) > 1 && textAboveNumbers:
		lines, leftOut = lines[1:], append(leftOut, strings.Join(lines[0].Filled(), ", "))
	}
	for _, line := range lines {
		line = line.without(extra)
		if len(line.Filled()) > 0 {
			kept = append(kept, line)
		}
	}
	return kept, leftOut
}

// findHeading returns the line and column of a heading such as "word", or 0 and -1.
// "word" may also be a card in a grid, so the table must have at least as many rows below it as columns of words.
func findHeading(lines []Line) (line, column int) {
	top := slices.IndexFunc(lines, func(l Line) bool { return len(l.Filled()) > 1 })
	if top < 0 || top > MostTitles {
		return 0, -1
	}
	below := lines[top+1:]
	width := 0
	for _, cells := range columnsOf(below) {
		if holdsWords(cells) {
			width++
		}
	}
	column = slices.IndexFunc(lines[top].Cells, wordsHeading.MatchString)
	if column < 0 || len(below) < max(width, 1) {
		return 0, -1
	}
	return top, column
}

// columnsOf returns the filled cells of each column. A line of one cell is in none, as it may be a title.
func columnsOf(lines []Line) (columns [][]string) {
	for _, line := range lines {
		if len(line.Cells) == 1 {
			continue
		}
		for i, cell := range line.Cells {
			if i == len(columns) {
				columns = append(columns, nil)
			}
			if cell != "" {
				columns[i] = append(columns[i], cell)
			}
		}
	}
	return columns
}

// holdsWords tells a column of words from one that is empty, of numbers, or of labels that recur.
func holdsWords(cells []string) bool {
	const minToTell = 4
	distinct := len(slices.Compact(slices.Sorted(slices.Values(cells))))
	return len(cells) > 0 && (len(cells) == 1 || !holdsNumbers(cells)) &&
		(len(cells) < minToTell || 2*distinct > len(cells))
}

func holdsNumbers(cells []string) bool { return Mostly(cells, numberPattern.MatchString) }

// Mostly reports whether more than half of the items pass a test.
func Mostly[T any](items []T, test func(T) bool) bool {
	return 2*len(slices.DeleteFunc(slices.Clone(items), test)) < len(items)
}

func (l Line) without(columns map[int]bool) Line {
	if len(l.Cells) == 1 {
		return l
	}
	cells := l.Cells
	l.Cells = nil
	for i, cell := range cells {
		if !columns[i] {
			l.Cells = append(l.Cells, cell)
		}
	}
	return l
}

// IsNumber reports whether [Number] can read a cell.
func IsNumber(cell string) bool {
	_, ok := Number(cell)
	return ok
}
