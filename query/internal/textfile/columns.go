package textfile

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// MostTitles is how many lines can stand above a table's first row.
const MostTitles = 5

var (
	wordsHeading = regexp.MustCompile(`(?i)^(words?|cards?|secrets?|word ?list)$`)
	// A count, share, date or time, however a spreadsheet shows it.
	figurePattern = regexp.MustCompile(`^[-+−]?[\d.,:/' \x{a0}-]*\d([eE][-+]?\d+| ?%)?$`)
	listMarker    = regexp.MustCompile(`^(\d+[.)]|[-*•])\s+`)
)

// TrimMarker takes the bullet or number off an item of a list.
func TrimMarker(item string) string { return listMarker.ReplaceAllString(item, "") }

// OnlyWords takes out of a grid or table the cells that stand beside its words: the
// columns other than one headed "word", or else those of figures or of a few
// labels. It describes what it left out, except figures, which nobody will miss.
func OnlyWords(lines []Line) (kept []Line, leftOut []string) {
	titles, headed := findHeading(lines)
	for _, line := range lines[:titles] {
		leftOut = append(leftOut, strings.Join(line.Filled(), ", "))
	}
	lines = lines[titles:]
	columns := columnsOf(lines)
	extra, figures := map[int]bool{}, -1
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
		case holdsFigures(cells) || headed >= 0 && holdsFigures(cells[1:]):
			figures = i
		default:
			leftOut = append(leftOut, strings.Join(cells[:min(2, len(cells))], ", ")+", …")
		}
	}
	// Text above figures is a heading, in whatever language, and so is that beside it.
	switch top := lines[0].Cells; {
	case headed >= 0:
		lines = lines[1:]
	case len(columns)-len(extra) == 1 && figures >= 0 && figures < len(top) && len(top) > 1 && strings.ContainsFunc(top[figures], unicode.IsLetter):
		lines, leftOut = lines[1:], append(leftOut, strings.Join(lines[0].Filled(), ", "))
	}
	for _, line := range lines {
		if line = line.without(extra); len(line.Filled()) > 0 {
			kept = append(kept, line)
		}
	}
	return kept, leftOut
}

// findHeading returns the line and column of a heading such as "word", or 0 and -1.
// That may also be a card in a grid, which unlike a table is no taller than wide.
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
	if column = slices.IndexFunc(lines[top].Cells, wordsHeading.MatchString); column < 0 || len(below) < max(width, 1) {
		return 0, -1
	}
	return top, column
}

// columnsOf returns the filled cells of each column. A line of one cell is in none,
// as it may be a title.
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

// holdsWords tells a column of words from one that is empty, of figures, or of labels that recur.
func holdsWords(cells []string) bool {
	const fewestToTell = 4
	distinct := len(slices.Compact(slices.Sorted(slices.Values(cells))))
	return len(cells) > 0 && (len(cells) == 1 || !holdsFigures(cells)) && (len(cells) < fewestToTell || 2*distinct > len(cells))
}

func holdsFigures(cells []string) bool { return Mostly(cells, figurePattern.MatchString) }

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
