package text

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

// A column is one column of a table's first rows.
type column struct {
	title string   // as the header spells it; "" without one
	name  string   // the same in lower case
	cells [][]byte // those that are not empty
	rows  int
	role  role

	series   string // what the names of related columns share
	place    int    // in the vector, if that is given by name
	field    bool
	replaced bool // part of a vector that an embedded text replaces
}

func (c column) hasFractions() bool { return slices.ContainsFunc(c.cells, isFraction) }

// inferTable works out which rows and columns of a delimited file are which.
func inferTable(before preamble, sample []sampleLine, delimiter byte) (textLayout, error) {
	rows := make([][][]byte, len(sample))
	widths := make([]int, len(sample))
	for i, line := range sample {
		rows[i] = splitCells(line.text, delimiter)
		if len(rows[i]) > 1 && hasVector(rows[i]) {
			widths[i] = len(rows[i])
		}
	}
	width := mostFrequent(widths)
	if width == 0 {
		return textLayout{}, noRowsError(sample[0])
	}
	first, header, warning := findFirstRow(rows, width)
	before.titles = append(before.titles, sample[:first]...)
	if header != nil {
		before.titles = before.titles[:len(before.titles)-1]
	}
	layout := before.layout(sample[first])
	if err := before.checkTitles(); err != nil {
		return layout, err
	}
	if warning != "" {
		layout.warnings = append(layout.warnings, warning)
	}
	if err := checkHeader(header, rows[first], width); err != nil {
		return layout, atLine(sample[first], err)
	}
	if header == nil && delimiter == ',' && hasSplitDecimals(rows[first:]) {
		return layout, base.Malformed("line %d: commas seem to be both separators and decimal marks; "+
			"separate with semicolons", sample[first].number)
	}

	t := &table{
		columns: classifyColumns(header, rows[first:], width), delimiter: delimiter, headed: header != nil,
		firstRow: sample[first],
	}
	if err := t.assign(&layout); err != nil {
		return layout, err
	}
	if before.dimensions != 0 && before.dimensions != layout.dimensions {
		return layout, atLine(sample[first], widthError(layout.dimensions, before.dimensions))
	}
	if header != nil {
		return layout, nil
	}
	if delimiter != '\t' {
		layout.format = base.CSV
	} else if parser, ok := layout.parser.(*tableParser); ok {
		parser.bareQuotes = slices.ContainsFunc(sample[first:], func(line sampleLine) bool {
			return !bytes.Contains(line.text, []byte(`"`))
		})
	}
	return layout, checkSeparators(&layout, sample[first:])
}

var decimalFragment = regexp.MustCompile(`^(-0|0\d+)$`)

// hasSplitDecimals reports whether rows have only whole numbers, some of which make sense only as half of "-0,05".
func hasSplitDecimals(rows [][][]byte) bool {
	split := false
	for _, row := range rows {
		if slices.ContainsFunc(row, isFraction) || slices.ContainsFunc(row, isListCell) {
			return false
		}
		split = split || len(row) > 2 && slices.ContainsFunc(row[1:], decimalFragment.Match)
	}
	return split
}

func hasVector(cells [][]byte) bool {
	return slices.ContainsFunc(cells, isNumber) || slices.ContainsFunc(cells, isListCell)
}

// classifyColumns gives each column the role that most of its cells suggest.
// A column of text starts as ignored; chooseKey picks among those.
func classifyColumns(header [][]byte, rows [][][]byte, width int) []column {
	columns := make([]column, width)
	unnamed := width - len(header) // R leaves out the name of the first column.
	for i := range columns {
		c := &columns[i]
		if i >= unnamed {
			c.title = columnName(header[i-unnamed])
			c.name = strings.ToLower(c.title)
		}
		for _, row := range rows {
			if len(row) == width {
				c.rows++
			}
			if len(row) == width && len(row[i]) > 0 {
				c.cells = append(c.cells, row[i])
			}
		}
		switch {
		case len(c.cells) == 0 && c.name == "":
			c.role = emptyColumn
		case countFunc(c.cells, isNumber)*2 >= len(c.cells):
			c.role = numberColumn
		case (i > 0 || slices.Contains(vectorNames, c.name)) && countFunc(c.cells, isListCell)*2 >= len(c.cells):
			c.role = listColumn
		}
	}
	return columns
}

// CSVNumberPrefix starts the names of the number columns that WriteFile writes.
const CSVNumberPrefix = "dim"

// checkHeader allows a header to be one cell short, as R writes it, unless that
// would put its name for the words over numbers.
func checkHeader(header, firstRow [][]byte, width int) error {
	switch missing := width - len(header); {
	case header == nil:
	case missing < 0:
		return base.Malformed("the row has %s, but the header has %d", base.Plural(width, "cell"), len(header))
	case missing > 1, missing == 1 && isWordName(header[0]) && len(firstRow) > 1 && isNumber(firstRow[1]):
		return base.Malformed("the row has %d cells, but the header has %d "+
			"(are commas both separators and decimal marks?)", width, len(header))
	}
	return nil
}

// findFirstRow skips titles and the header. A header such as "wort,0,1,2" could
// be a row, so the choice then comes with a warning.
func findFirstRow(rows [][][]byte, width int) (first int, header [][]byte, warning string) {
	for ; first < len(rows)-1; first++ {
		cells := slices.DeleteFunc(slices.Clone(rows[first]), func(text []byte) bool { return len(text) == 0 })
		full := len(cells) >= width-1 && len(rows[first]) >= width
		if full && (hasVector(cells[min(1, len(cells)-1):]) || isFraction(cells[0])) || !isTitle(cells, width-1) {
			break
		}
	}
	if first < len(rows)-1 {
		labels, numbered := cutColumnNumbers(rows[first])
		fractions := slices.ContainsFunc(slices.Concat(rows[first+1:]...), isFraction)
		known := !slices.ContainsFunc(labels, func(name []byte) bool {
			return !isWordName(name) && !isIndexName(strings.ToLower(string(name)))
		})
		const minNumbered = 4 // Fewer could count up by chance.
		switch {
		case numbered == 0, numbered+len(labels) < width-1:
		case known && (fractions || len(labels) > 0):
			return first + 1, rows[first], ""
		case fractions && numbered >= minNumbered:
			return first + 1, rows[first], fmt.Sprintf("took the row of %s for column names", base.Excerpt(labels[0]))
		case fractions && numbered > 1 && first == 0:
			warning = fmt.Sprintf("took %s for a word; if its row names the columns, rename it to \"word\"",
				base.Excerpt(labels[0]))
		}
	}
	if first > 0 && len(rows[first-1]) > 1 &&
		(len(rows[first-1]) >= width-1 || slices.ContainsFunc(rows[first-1], isWordName)) {
		header = rows[first-1]
	}
	return first, header, warning
}

// cutColumnNumbers returns a row's labels and the number of its other cells, if
// those count up as pandas's default column names do.
func cutColumnNumbers(row [][]byte) (labels [][]byte, numbered int) {
	var numbers [][]byte
	for _, text := range row {
		if isDigits(text) {
			numbers = append(numbers, text)
		} else {
			labels = append(labels, text)
		}
	}
	if !isSequence(numbers) || hasVector(labels) {
		return nil, 0
	}
	return labels, len(numbers)
}

func isIndexName(name string) bool {
	return name == "" || name == "index" || name == "id" || strings.HasPrefix(name, "unnamed: ")
}
