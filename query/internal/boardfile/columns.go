package boardfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/textfile"
)

// columns reads a column for each side, under its name.
func (s *sheet) columns() (Board, error) {
	for i, header := range s.top() {
		names := cellsOf(header)
		if !namesColumns(header) {
			continue
		}
		board := titled(s.lines[:i])
		for _, line := range s.under(i) {
			cells := s.cellsUnder(header, line)
			if aligned := s.cellsAligned(header, line); aligned != nil {
				cells = aligned
			} else if len(header.Cells) == 1 && len(cells) != len(names) {
				return Board{}, lineError(line, "cannot tell which column each card is in; part them with commas or tabs")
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
	others := slices.DeleteFunc(slices.Clone(cellsOf(header)), func(name string) bool { return name == "" || sideOf(name) != "" })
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
	const longestLine = 1000
	if len(raw) > longestLine || len(header.Cells) > 1 || !strings.Contains(header.Text, "  ") {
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
