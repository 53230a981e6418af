package boardfile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cluedb/cluedb/query/internal/textfile"
)

var (
	wideGap   = regexp.MustCompile(`\s{2,}`)
	listLabel = regexp.MustCompile(`(?i)^(words|cards|board):\s*`)
	listTitle = regexp.MustCompile(`(?i)^(words?|cards|board|codenames.*)$|:$`)
)

// splitAtSpaces splits a line into cards. It joins the phrases among them, but not to fewer cards than the given width.
func (s *sheet) splitAtSpaces(text string, width int) (cards []string) {
	words := strings.Fields(text)
	aligned := wideGap.Split(text, -1)
	if len(aligned) > 1 && (len(aligned) == width || width == 0 && len(aligned)*3 > len(words)*2) {
		return aligned
	}
	for i := 0; i < len(words); i++ {
		if len(cards)+len(words)-i > width && i+1 < len(words) && s.isPhrase(words[i]+" "+words[i+1]) {
			i++
			words[i] = words[i-1] + " " + words[i]
		}
		cards = append(cards, words[i])
	}
	return cards
}

// rows returns the lines with a cell for each card. It splits at spaces if no line has another separator.
func (s *sheet) rows() []textfile.Line {
	width := usualWidth(s.lines, func(line textfile.Line) int {
		return len(strings.Fields(textfile.TrimMarker(line.Text)))
	})
	if width == 1 || slices.ContainsFunc(s.lines, func(line textfile.Line) bool { return len(line.Filled()) > 1 }) {
		return s.lines
	}
	rows := slices.Clone(s.lines)
	for i, row := range rows {
		if len(rows) == 1 {
			rows[i].Cells = s.splitAtSpaces(row.Text, 0)
		} else {
			rows[i].Cells = s.splitAtSpaces(textfile.TrimMarker(row.Text), width)
		}
	}
	return rows
}

// usualWidth returns the width that most lines have: in a tie, the first to reach that count.
func usualWidth(lines []textfile.Line, widthOf func(textfile.Line) int) (width int) {
	counts := map[int]int{}
	for _, line := range lines {
		n := widthOf(line)
		counts[n]++
		if counts[n] > counts[width] {
			width = n
		}
	}
	return width
}

// grid reads cards with no key: in rows, on one line, or one to a line.
func (s *sheet) grid() (Board, error) {
	lines, leftOut := textfile.OnlyWords(s.rows())
	var rows [][]string
	for _, line := range lines {
		rows = append(rows, line.Filled())
	}
	width := usualWidth(lines, func(line textfile.Line) int { return len(line.Filled()) })
	titles := 0
	for titles < min(textfile.MostTitles, len(rows)-1) {
		// A short line is a title only above rows of one width; otherwise it is a wrapped row of cards.
		even := len(rows)-titles > 2 && len(rows[len(rows)-1]) == width && len(rows[len(rows)-2]) == width
		if !listTitle.MatchString(strings.Join(rows[titles], " ")) && !countsUp(rows[titles]) &&
			(len(rows[titles]) >= width-1 || !even) {
			break
		}
		titles++
	}
	if len(rows) > 0 && len(rows[titles]) > 0 {
		rows[titles][0] = listLabel.ReplaceAllString(rows[titles][0], "")
	}
	board, rows := newBoard(lines[:titles]), rows[titles:]
	board.Skipped = append(board.Skipped, leftOut...)
	var firsts []string
	for _, row := range rows {
		firsts = append(firsts, row[:min(len(row), 1)]...)
	}
	for i, row := range rows {
		if width > 1 && countsUp(firsts) {
			row = row[min(len(row), 1):]
		}
		if err := checkCards(lines[titles+i], row); err != nil {
			return Board{}, err
		}
		board.add("", row...)
	}
	return board, nil
}

// checkCards rejects "label: word" with an unknown label, which would otherwise be read as a card.
func checkCards(line textfile.Line, cards []string) error {
	for _, card := range cards {
		if label, _, found := strings.Cut(card, ":"); found {
			return lineError(line, "%v", unknownSide(label))
		}
	}
	return nil
}

// countsUp reports whether cells number or letter the rows or columns of a grid.
func countsUp(cells []string) bool {
	if len(cells) < 3 {
		return false
	}
	first, err := strconv.Atoi(cells[0])
	for i, cell := range cells {
		if (err != nil || cell != strconv.Itoa(first+i)) && !strings.EqualFold(cell, string(rune('a'+i))) {
			return false
		}
	}
	return true
}

// gridAndKey reads a grid of cards above a grid of their sides.
func (s *sheet) gridAndKey() (Board, error) {
	var key []string
	end := len(s.lines)
	for ; end > 0; end-- {
		cells := slices.DeleteFunc(slices.Clone(cellsOf(s.lines[end-1])), func(cell string) bool { return cell == "" })
		if len(cells) < 3 || slices.ContainsFunc(cells, func(cell string) bool { return sideInKey(cell) == "" }) {
			break
		}
		key = append(cells, key...)
	}
	if len(s.lines)-end < 2 || end == 0 {
		return Board{}, nil
	}
	above := &sheet{raw: s.raw, lines: s.lines[:end], isPhrase: s.isPhrase}
	if strings.EqualFold(strings.Trim(s.lines[end-1].Text, ":,;"), "key") {
		above.lines = s.lines[:end-1]
	}
	board, err := above.grid()
	if err != nil {
		return Board{}, err
	}
	if len(board.Cards) != len(key) {
		return Board{}, lineError(s.lines[end], "this key has %d sides, for %d cards", len(key), len(board.Cards))
	}
	for i, side := range key {
		board.Cards[i].Side = sideInKey(side)
	}
	return board, nil
}
