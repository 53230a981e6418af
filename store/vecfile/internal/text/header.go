package text

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cluedb/cluedb/store/plaintext"
	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

// A headedTable is the start of a file, read as a header and rows. inferTable finds rows by their numbers, which
// fails if they are mostly text, have empty cells or span lines. This goes by the header instead.
type headedTable struct {
	cutter rowCutter
	titles []sampleLine
	header sampleLine
	names  [][]byte
	lines  []sampleLine

	matches int  // of the names that are asked for
	fits    bool // there are several columns, and most rows have that many
}

// findHeader returns the likeliest header under any separator, or nil.
func findHeader(in *base.Input, asked base.Columns) *headedTable {
	const maxTitles = 16
	var candidates []*headedTable
	// The comma is first, so that it is the separator of a table with one column.
	for _, delimiter := range slices.Backward([]byte(plaintext.Separators)) {
		sample, cutter, err := takeSample(in, delimiter)
		if err != nil {
			continue
		}
		if header := sample[0]; delimiter == ',' && exportedDimensions(header.text) > 0 {
			names := allCells(header.text, delimiter)
			return &headedTable{cutter: cutter, header: header, names: names, lines: sample[1:], fits: true}
		}
		rows := make([][][]byte, len(sample))
		for i, line := range sample {
			rows[i] = allCells(line.text, delimiter)
		}
		for i := range min(len(sample), maxTitles) {
			t := &headedTable{cutter: cutter, titles: sample[:i], header: sample[i], lines: sample[i+1:]}
			t.names = trimEmptyCells(rows[i])
			if t.rate(rows[i+1:], asked) {
				candidates = append(candidates, t)
			}
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	return slices.MaxFunc(candidates, func(a, b *headedTable) int {
		return cmp.Or(a.matches-b.matches, a.fittingWidth()-b.fittingWidth(), b.header.number-a.header.number)
	})
}

func (t *headedTable) fittingWidth() int {
	if t.fits {
		return len(t.names)
	}
	return 0
}

// rate fills in how well the names do as the header of rows, and reports whether they could be one at all.
func (t *headedTable) rate(rows [][][]byte, asked base.Columns) bool {
	names := columnNames(t.names)
	t.matches = countFunc(asked.Names(), func(name string) bool { return base.IndexName(names, name) >= 0 })
	if t.omitsFirstName() {
		t.names = slices.Insert(slices.Clone(t.names), 0, nil)
	}
	fitting := countFunc(rows, func(row [][]byte) bool { return fitsWidth(row, len(t.names)) })
	t.fits = len(t.names) > 1 && fitting*2 >= len(rows) && (fitting > 0 || len(t.titles) == 0)
	known := t.matches > 0 || slices.ContainsFunc(t.names, isWordName) || len(names) > 0 && names[0] == ""
	isData := func(name []byte) bool { return isFraction(name) || isListCell(name) || !known && isNumber(name) }
	return (t.fits || t.matches > 0 || asked.Text != "" && len(t.titles) == 0) && !slices.ContainsFunc(t.names, isData)
}

// omitsFirstName recognises R's tables, whose rows start with a quoted name that has no place in the header.
func (t *headedTable) omitsFirstName() bool {
	isQuoted := func(line sampleLine) bool { return base.HasPrefix(line.text, `"`) }
	return len(t.lines) > 0 && isQuoted(t.header) && !slices.ContainsFunc(t.lines, func(line sampleLine) bool {
		return !isQuoted(line) || len(trimEmptyCells(allCells(line.text, t.cutter.delimiter))) != len(t.names)+1
	})
}

func fitsWidth(row [][]byte, width int) bool {
	return len(row) >= width && len(trimEmptyCells(row)) <= width
}

// layout assigns the columns.
func (t *headedTable) layout(asked base.Columns) (textLayout, error) {
	if isGuarded(columnNames(t.names)) {
		for i, name := range t.names {
			t.names[i] = unguard(name)
		}
	}
	if err := base.CheckNames(asked.Names(), columnNames(t.names)); err != nil {
		return textLayout{}, err
	}
	if len(t.lines) == 0 {
		return textLayout{}, base.Errorf(base.ErrEmpty, "the file has a header but no rows")
	}
	var rows [][][]byte
	for _, line := range t.lines {
		if row := allCells(line.text, t.cutter.delimiter); fitsWidth(row, len(t.names)) {
			rows = append(rows, row[:len(t.names)])
		}
	}
	if len(rows) == 0 {
		return textLayout{}, atLine(t.lines[0], rowWidthError(t.lines[0].text, t.cutter.delimiter, len(t.names)))
	}
	layout := preamble{titles: t.titles, rows: -1}.layout(t.lines[0])
	columns := &table{
		columns: classifyColumns(t.names, rows, len(t.names)), delimiter: t.cutter.delimiter, headed: true,
		exported: exportedDimensions(t.header.text), asked: asked, firstRow: t.lines[0],
	}
	return layout, columns.assign(&layout)
}

var exportedHeader = regexp.MustCompile(`^word((?:,` + CSVNumberPrefix + `\d+)+)(?:,"(?:[^"]|"")+")+$`)

// exportedDimensions returns the number of dimensions if header is what WriteFile writes for a model with fields, or 0.
// It quotes the names of the fields and no others, so they can be anything.
func exportedDimensions(header []byte) int {
	if !base.HasPrefix(header, "word,") || !bytes.HasSuffix(header, []byte(`"`)) {
		return 0
	}
	match := exportedHeader.FindSubmatch(header)
	if match == nil {
		return 0
	}
	names := strings.Split(string(match[1][1:]), ",")
	for i, name := range names {
		if name != CSVNumberPrefix+strconv.Itoa(i+1) || i == base.MaxDimensions {
			return 0
		}
	}
	return len(names)
}

func columnNames(header [][]byte) []string {
	names := make([]string, len(header))
	for i, name := range header {
		names[i] = columnName(name)
	}
	return names
}

var lineBreaks = regexp.MustCompile(` *[\r\n\t]+ *`)

// columnName joins the lines of a heading that a spreadsheet has wrapped.
func columnName(heading []byte) string { return string(lineBreaks.ReplaceAll(heading, []byte(" "))) }

// allCells returns the texts of a row's cells, with the empty ones at its end.
func allCells(row []byte, delimiter byte) (cells [][]byte) {
	for more := true; more && len(cells) <= maxCells; {
		var next cell
		next, row, more = cutCell(row, delimiter)
		if next.quoted {
			next.text = appendUnquoted(nil, next.text)
		}
		cells = append(cells, next.text)
	}
	return cells
}

func trimEmptyCells(cells [][]byte) [][]byte {
	for len(cells) > 0 && len(cells[len(cells)-1]) == 0 {
		cells = cells[:len(cells)-1]
	}
	return cells
}
