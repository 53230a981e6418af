package boardfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/textfile"
)

// top returns the lines that may be a table's header.
func (s *sheet) top() []textfile.Line { return s.lines[:min(len(s.lines), textfile.MostTitles+1)] }

// under returns the lines below a header, without its repeats.
func (s *sheet) under(header int) []textfile.Line {
	return slices.DeleteFunc(slices.Clone(s.lines[header+1:]), func(line textfile.Line) bool {
		return strings.EqualFold(line.Text, s.lines[header].Text)
	})
}

// cellsOf returns a line's cells, or its words if it has no other separator.
func cellsOf(line textfile.Line) []string {
	if len(line.Cells) > 1 {
		return line.Cells
	}
	return strings.Fields(line.Text)
}

// headedRows reads a row for each card, under a header such as "word,side".
func (s *sheet) headedRows() (Board, error) {
	for i, header := range s.top() {
		names := cellsOf(header)
		places := findFields(names)
		if places[wordField] < 0 || places[sideField] < 0 || sidesIn(names) > 1 ||
			!s.holdsSides(i+1, places[sideField], len(names)) {
			continue
		}
		board := newBoard(s.lines[:i])
		for _, line := range s.under(i) {
			cells := s.cellsUnder(header, line)
			if last := len(cells) - 1; len(header.Cells) == 1 && len(names) == 2 && last > 1 && places[wordField] == 0 {
				cells = []string{strings.Join(cells[:last], " "), cells[last]}
			}
			card, err := cardOf(cells, places)
			if err != nil {
				return Board{}, lineError(line, "%v", err)
			}
			// A row can also hold all of a side's cards.
			for word := range strings.SplitSeq(card.Word, ",") {
				card.Word = strings.TrimSpace(word)
				if card.Word != "" {
					board.Cards = append(board.Cards, card)
				}
			}
		}
		if len(board.Cards) == 0 {
			return board, errNoCards
		}
		return board, nil
	}
	return Board{}, nil
}

// holdsSides tells a header from a row of cards such as "card, key, ship": below
// it, its column holds a side or nothing.
func (s *sheet) holdsSides(from, column, width int) bool {
	return width == 2 || slices.ContainsFunc(s.lines[from:], func(line textfile.Line) bool {
		cells := cellsOf(line)
		return column >= len(cells) || cells[column] == "" || sideInKey(cells[column]) != ""
	})
}

// sidesIn counts the different sides that cells name.
func sidesIn(cells []string) int {
	sides := map[string]bool{}
	for _, cell := range cells {
		sides[bareSideOf(cell)] = true
	}
	delete(sides, "")
	return len(sides)
}

// cellsUnder splits a line as its header is split, so that empty cells keep their place.
func (s *sheet) cellsUnder(header, line textfile.Line) []string {
	switch {
	case len(header.Cells) == 1:
		return strings.Fields(line.Text)
	case len(line.Cells) == 1 && strings.Contains(header.Text, "\t"):
		indent, _, _ := strings.Cut(s.raw[line.Number-1], line.Text)
		return append(make([]string, strings.Count(indent, "\t")), line.Cells[0])
	}
	return line.Cells
}

// bareRows reads "word,side" rows with no header, or with one that it does not know.
func (s *sheet) bareRows() (Board, error) {
	pairs, sides := make([][]string, len(s.lines)), 0
	for i, line := range s.lines {
		pairs[i] = line.Filled()
		if len(pairs[i]) == 1 {
			if space := strings.LastIndexByte(line.Text, ' '); space > 0 && !strings.ContainsAny(line.Text, ":=(") {
				pairs[i] = []string{strings.TrimRight(line.Text[:space], " -–"), line.Text[space+1:]}
			}
		}
		if _, numbered := textfile.Number(pairs[i][0]); numbered && len(pairs[i]) == 3 {
			pairs[i] = pairs[i][1:]
		}
		if len(pairs[i]) == 2 && sideInKey(pairs[i][1]) != "" {
			sides++
		}
	}
	if sides < 2 || sides*2 <= len(pairs) {
		return Board{}, nil
	}
	first := slices.IndexFunc(pairs, func(pair []string) bool {
		return len(pair) == 2 && (sideInKey(pair[1]) != "" || isMisspeltSide(pair[1]))
	})
	board := newBoard(s.lines[:min(first, textfile.MostTitles)])
	for i := len(board.Skipped); i < len(pairs); i++ {
		if len(pairs[i]) != 2 {
			return Board{}, lineError(s.lines[i], "expected a card and its side, found %.60q", s.lines[i].Text)
		}
		side := sideInKey(pairs[i][1])
		if side == "" {
			return Board{}, lineError(s.lines[i], "%v", unknownSide(pairs[i][1]))
		}
		board.add(side, pairs[i][0])
	}
	return board, nil
}

// columns reads a column for each side, under its name.
func (s *sheet) columns() (Board, error) {
	for i, header := range s.top() {
		names := cellsOf(header)
		if !namesColumns(header) {
			continue
		}
		board := newBoard(s.lines[:i])
		for _, line := range s.under(i) {
			cells := s.cellsUnder(header, line)
			if aligned := s.cellsAligned(header, line); aligned != nil {
				cells = aligned
			} else if len(header.Cells) == 1 && len(cells) != len(names) {
				return Board{}, lineError(line,
					"cannot tell which column each card is in; separate them with commas or tabs")
			}
			for column, cell := range cells {
				_, numbered := textfile.Number(cell)
				switch {
				case column < len(names) && sideOf(names[column]) != "":
					board.add(sideOf(names[column]), cell)
				case cell == "" || numbered:
				case column < len(names) && isMisspeltSide(names[column]):
					return Board{}, lineError(header, "%v", unknownSide(names[column]))
				case column < len(names) && names[column] != "":
					if !slices.Contains(board.Skipped, names[column]) {
						board.Skipped = append(board.Skipped, names[column])
					}
				default:
					return Board{}, lineError(line, "%.60q is under no side's name", cell)
				}
			}
		}
		if len(board.Cards) == 0 {
			return board, errNoCards
		}
		return board, nil
	}
	return Board{}, nil
}

func namesColumns(header textfile.Line) bool {
	if sideOf(header.Text) != "" || strings.Contains(header.Text, ":") && !strings.HasSuffix(header.Text, ":") {
		return false // It is one side's label.
	}
	others := slices.DeleteFunc(slices.Clone(cellsOf(header)), func(name string) bool {
		return name == "" || sideOf(name) != ""
	})
	// With three sides named, one other name is that of a column rather than a card.
	named := sidesIn(cellsOf(header))
	return named >= 2 && len(others) == 0 || named >= 3 && len(others) == 1
}

var (
	spacedWord = regexp.MustCompile(`\S+`)
	spacedCell = regexp.MustCompile(`\S+( \S+)*`)
)

// cellsAligned puts each cell under the name that starts where it does, or returns nil.
func (s *sheet) cellsAligned(header, line textfile.Line) []string {
	starts := func(text string, pattern *regexp.Regexp) (columns []int) {
		for _, span := range pattern.FindAllStringIndex(text, -1) {
			columns = append(columns, len([]rune(text[:span[0]])))
		}
		return columns
	}
	names, raw := starts(s.raw[header.Number-1], spacedWord), s.raw[line.Number-1]
	const maxLineBytes = 1000
	if len(raw) > maxLineBytes || len(header.Cells) > 1 || !strings.Contains(header.Text, "  ") {
		return nil
	}
	cells, texts := make([]string, len(names)), spacedCell.FindAllString(raw, -1)
	for i, start := range starts(raw, spacedCell) {
		column := slices.Index(names, start)
		if column < 0 {
			return nil
		}
		cells[column] = texts[i]
	}
	return cells
}
