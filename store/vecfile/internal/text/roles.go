package text

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

// A table decides which of its columns are the key, the vector and the fields.
type table struct {
	columns   []column
	delimiter byte
	headed    bool
	exported  int // the dimensions, if WriteFile wrote the header for a model with fields
	asked     base.Columns
	firstRow  sampleLine
	warnings  []string
}

// assign gives every column its role, and completes layout.
func (t *table) assign(layout *textLayout) error {
	names := t.names()
	var err error
	switch {
	case t.asked.Text != "":
		t.assignForText()
	case len(t.asked.Vector) > 0:
		err = t.assignNamedVector()
	case t.exported > 0:
		t.assignExported()
	default:
		err = t.assignByContent()
	}
	if err != nil {
		return err
	}
	t.markFields()
	parser, dimensions := t.newParser()
	if t.asked.Text == "" {
		if err := base.CheckDimensions(int64(dimensions)); err != nil {
			return atLine(t.firstRow, err)
		}
	}
	layout.parser, layout.dimensions = parser, dimensions
	layout.warnings = append(layout.warnings, t.warnings...)
	if t.headed {
		layout.format, layout.header.Names, layout.cutter.delimiter = base.CSV, names, t.delimiter
		if key := t.find(wordColumn); key >= 0 {
			layout.header.Key = names[key]
		}
		if !parser.strictQuotes {
			layout.cutter.isRow = func(line []byte) bool {
				return parser.parse(line, make([]float32, dimensions), &parsed{}) == nil
			}
		}
	}
	return nil
}

func (t *table) names() (names []string) {
	for _, c := range t.columns {
		names = append(names, c.title)
	}
	return names
}

func (t *table) named(name string) *column { return &t.columns[base.IndexName(t.names(), name)] }

func (t *table) find(r role) int {
	return slices.IndexFunc(t.columns, func(c column) bool { return c.role == r })
}

// isGuarded reports whether the header starts as WriteFile starts it.
func isGuarded(names []string) bool {
	return len(names) > 1 && strings.EqualFold(names[0], "word") && strings.EqualFold(names[1], CSVNumberPrefix+"1")
}

func (t *table) ignoreAll() {
	for i := range t.columns {
		if c := &t.columns[i]; c.role != emptyColumn {
			c.role = ignoredColumn
		}
	}
}

func (t *table) assignExported() {
	t.ignoreAll()
	for i := range t.exported {
		t.columns[1+i].role = numberColumn
	}
	if t.asked.Key == "" {
		t.columns[0].role = wordColumn
	} else {
		t.named(t.asked.Key).role = wordColumn
	}
}

// assignForText leaves out any vector that the file has, since the caller makes another.
func (t *table) assignForText() {
	const longSeries = 16
	sizes := seriesSizes(t.columns)
	for i := range t.columns {
		c := &t.columns[i]
		c.replaced = i > 0 && i <= t.exported || c.role == listColumn && slices.Contains(vectorNames, c.name) ||
			c.role == numberColumn && sizes[c.series] >= longSeries
	}
	t.ignoreAll()
	if t.asked.Key != "" {
		t.named(t.asked.Key).role = wordColumn
	}
}

func (t *table) assignNamedVector() error {
	names := t.names()
	var vector []int
	for _, name := range t.asked.Vector {
		vector = append(vector, base.IndexName(names, name))
	}
	for _, i := range vector {
		t.columns[i].role = emptyColumn // so that it is not taken for the key
	}
	if err := t.chooseKey(); err != nil {
		return err
	}
	key := t.find(wordColumn)
	t.ignoreAll()
	t.columns[key].role = wordColumn
	for place, i := range vector {
		c := &t.columns[i]
		if c.role != emptyColumn {
			return base.Errorf(base.ErrFormat, "the column %q is used twice among the key and VECTOR", c.title)
		}
		c.role, c.place = numberColumn, place
		if len(vector) == 1 && slices.ContainsFunc(c.cells, isListCell) {
			c.role = listColumn
		}
	}
	return nil
}

func (t *table) assignByContent() error {
	if t.headed && !slices.ContainsFunc(t.columns, func(c column) bool { return hasVector(c.cells) }) {
		return t.noVectorError()
	}
	if err := t.chooseKey(); err != nil {
		return err
	}
	t.chooseVector()
	if t.headed && t.find(numberColumn) < 0 && t.find(listColumn) < 0 {
		return t.noVectorError()
	}
	return nil
}

func (t *table) noVectorError() error {
	return base.Errorf(base.ErrFormat, "this is not a vector file: none of its columns %s holds vectors; "+
		"name them with VECTOR (a, b), or a column of text to embed with TEXT", base.ListColumns(t.names()))
}

func (t *table) chooseKey() error {
	if t.asked.Key != "" {
		t.named(t.asked.Key).role = wordColumn
		return nil
	}
	columns := t.columns
	isText := func(c column) bool { return c.role == ignoredColumn }
	texts := countFunc(columns, isText)
	for _, name := range wordNames {
		named := slices.IndexFunc(columns, func(c column) bool { return c.name == name })
		if named >= 0 && (isText(columns[named]) || texts == 0 || name == "word") {
			columns[named].role = wordColumn
			return nil
		}
	}
	chosen := slices.IndexFunc(columns, isText)
	if texts > 1 {
		other := chosen + 1 + slices.IndexFunc(columns[chosen+1:], isText)
		advice := `keep one, or add a header that calls one "word"`
		if t.headed {
			advice = "name the key with KEY; the file has " + base.ListColumns(t.names())
		}
		return base.Malformed("line %d: %s and %s are both in columns of text; %s",
			t.firstRow.number, base.Excerpt(columns[chosen].cells[0]), base.Excerpt(columns[other].cells[0]), advice)
	}
	if texts == 0 {
		// Most of the words look like numbers.
		chosen = slices.IndexFunc(columns, func(c column) bool { return c.role != emptyColumn })
		if chosen < 0 || countFunc(columns[chosen].cells, isFraction)*2 > len(columns[chosen].cells) {
			return noWordsError(t.firstRow)
		}
		if chosen+1 < len(columns) && isSequence(columns[chosen].cells) && columns[chosen+1].role == numberColumn {
			next := columns[chosen+1].cells
			if countFunc(next, isNumber) < len(next) && !slices.ContainsFunc(next, isFraction) {
				chosen++ // The first column is a row number.
			}
		}
	}
	columns[chosen].role = wordColumn
	return nil
}

// markFields makes a field of every named column that has no other use, or that is asked for as well.
func (t *table) markFields() {
	var unnamed []string
	spare := map[string]bool{}
	for i := range t.columns {
		c := &t.columns[i]
		switch {
		case c.role != ignoredColumn, c.replaced:
		case c.name != "":
			c.field, spare[c.name] = true, true
		case !t.isRowNumber(i) && t.asked.Fields == nil:
			unnamed = append(unnamed, fmt.Sprintf("column %d", i+1))
		}
	}
	for i := range t.columns {
		c := &t.columns[i]
		c.field = c.field || !spare[c.name] && t.asked.AsksForField(c.title)
	}
	if len(unnamed) > 0 {
		t.warnings = append(t.warnings, fmt.Sprintf("ignored %s, which a header would have to name to keep as fields",
			strings.Join(unnamed, ", ")))
	}
}

// isRowNumber reports whether a column holds whole numbers, and stands where an index would.
func (t *table) isRowNumber(i int) bool {
	c, word := t.columns[i], t.find(wordColumn)
	if countFunc(c.cells, isDigits) < len(c.cells) {
		return false
	}
	if word < 0 {
		return i == 0
	}
	return i < word && (word < len(t.columns)-1 || i == 0 && len(c.cells) > 1 && isSequence(c.cells))
}

func (t *table) newParser() (parser *tableParser, dimensions int) {
	parser = &tableParser{delimiter: t.delimiter, guarded: isGuarded(t.names())}
	// Tab-separated text is often written with no regard for quotes.
	parser.strictQuotes = t.exported > 0 || t.asked.Text != "" && t.delimiter != '\t'
	var numbers, others [][]byte
	for _, c := range t.columns {
		use := columnUse{role: c.role, name: c.title, field: c.field, place: c.place}
		switch c.role {
		case numberColumn:
			if len(t.asked.Vector) == 0 {
				use.place = dimensions
			}
			numbers = append(numbers, c.cells...)
			dimensions++
		case listColumn:
			dimensions = listLength(c.cells[slices.IndexFunc(c.cells, isListCell)])
		case ignoredColumn:
			others = append(others, c.cells...)
		}
		parser.columns = append(parser.columns, use)
	}
	parser.mark = decimalMark(numbers)
	parser.findRuns()
	parser.fieldMark = parser.mark
	if !slices.ContainsFunc(numbers, isFraction) && t.exported == 0 {
		parser.fieldMark = decimalMark(slices.DeleteFunc(others, func(text []byte) bool {
			return !isFraction(text) || t.delimiter != ';' && thousands.Match(text)
		}))
	}
	return parser, dimensions
}

// thousands matches a number whose comma may not be a decimal mark.
var thousands = regexp.MustCompile(`^-?[1-9]\d{0,2},\d{3}$`)

// unguard removes the apostrophe that WriteFile puts before a formula.
func unguard(text []byte) []byte {
	if IsFormula(text) {
		return bytes.TrimPrefix(text, []byte("'"))
	}
	return text
}
