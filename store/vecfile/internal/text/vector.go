package text

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

var countNames = []string{"count", "freq", "frequency", "rank"}

// chooseVector finds the vector of a table that has its key: one column of lists, or else columns of numbers.
func (t *table) chooseVector() {
	list := slices.IndexFunc(t.columns, func(c column) bool {
		return c.role == listColumn && slices.Contains(vectorNames, c.name)
	})
	if list < 0 {
		list = slices.IndexFunc(t.columns, func(c column) bool {
			return c.role == listColumn && !t.asked.AsksForField(c.title)
		})
	}
	for i := range t.columns {
		c := &t.columns[i]
		if i != list && c.role == listColumn && t.headed && !t.asked.AsksForField(c.title) && list >= 0 &&
			!slices.Contains(vectorNames, t.columns[list].name) {
			t.warnings = append(t.warnings, fmt.Sprintf("took the vectors from %q, though %q has lists of numbers "+
				"too; VECTOR chooses one", t.columns[list].title, c.title))
		}
		if i != list && (c.role == listColumn || c.role == numberColumn && t.asked.AsksForField(c.title)) {
			c.role = ignoredColumn
		}
	}
	endsInDigit := func(c column) bool {
		return c.role == numberColumn && !isIndexName(c.name) && isDigits([]byte(c.name[len(c.name)-1:]))
	}
	numbers := countFunc(t.columns, func(c column) bool { return c.role == numberColumn })
	numbered := countFunc(t.columns, endsInDigit)*2 > numbers
	for i := range t.columns {
		c := &t.columns[i]
		if c.role != numberColumn {
			continue
		}
		whole := countFunc(c.cells, isDigits) == len(c.cells)
		isIndex := whole && isIndexName(c.name) && (c.name != "" || t.isRowNumber(i))
		isOther := c.name != "" && !endsInDigit(*c) && (numbered || slices.Contains(countNames, c.name))
		if list >= 0 || isIndex || isOther {
			c.role = ignoredColumn
		}
	}
	if t.headed {
		t.reviewOutliers()
	} else {
		t.reviewUnnamed()
	}
	if isOutOfOrder(t.columns) {
		t.warnings = append(t.warnings, "the numbered columns are out of order; the vectors follow the file's order")
	}
}

var digitRun = regexp.MustCompile(`\d+`)

// seriesSizes sorts the columns of numbers into series, such as x, y, z or dim0, dim1, and returns their sizes.
func seriesSizes(columns []column) map[string]int {
	var letters [256]bool
	for _, c := range columns {
		if c.role == numberColumn && len(c.name) == 1 && !isDigits([]byte(c.name)) {
			letters[c.name[0]] = true
		}
	}
	sizes := map[string]int{}
	for i := range columns {
		c := &columns[i]
		if c.role != numberColumn {
			continue
		}
		c.series = digitRun.ReplaceAllString(c.name, "0")
		for len(c.series) == 1 && c.series[0] > 'a' && letters[c.series[0]-1] {
			c.series = string([]byte{c.series[0] - 1})
		}
		sizes[c.series]++
	}
	return sizes
}

// reviewOutliers looks at the columns of the vector that are outside its longest series. One that is plainly of
// another sort, by its name or its values, becomes a field. The rest may be dimensions, so they stay with a warning.
func (t *table) reviewOutliers() {
	sizes := seriesSizes(t.columns)
	var main *column
	for i := range t.columns {
		if c := &t.columns[i]; c.role == numberColumn && (main == nil || sizes[c.series] > sizes[main.series]) {
			main = c
		}
	}
	if main == nil || len(sizes) == 1 && (len(main.name) == 1 || main.series != main.name) {
		return
	}
	inMain := func(c column) bool { return c.role == numberColumn && c.series == main.series && sizes[c.series] > 1 }
	hasSeries := sizes[main.series] > 1
	numbered := hasSeries && digitRun.MatchString(main.series)
	fractional := slices.ContainsFunc(t.columns, func(c column) bool { return inMain(c) && c.hasFractions() })
	var all, moved, doubtful []string
	for i := range t.columns {
		c := &t.columns[i]
		if c.role != numberColumn {
			continue
		}
		all = append(all, c.title)
		alone := sizes[c.series] == 1
		switch {
		case inMain(*c), c.name == "":
		case alone && (len(c.cells) == 0 || hasSeries && countFunc(c.cells, isNumber) < c.rows):
			c.role, all = ignoredColumn, all[:len(all)-1] // With its gaps, it could not be a dimension.
		case alone && (fractional && !c.hasFractions() || numbered && !digitRun.MatchString(c.name)):
			c.role, moved = ignoredColumn, append(moved, c.title)
		default:
			doubtful = append(doubtful, c.title)
		}
	}
	without := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(names, name) })
	}
	if len(moved) > 0 && t.asked.Fields == nil {
		t.warnings = append(t.warnings, fmt.Sprintf(
			"kept %s out of the vector, as fields; confirm with VECTOR (%s), or else use VECTOR (%s)",
			base.ListNames(moved), clauseList(without(moved)), clauseList(all)))
	}
	if len(doubtful) > 0 {
		warning := fmt.Sprintf("took %s for part of the vector; confirm with VECTOR (%s), or list fewer columns "+
			"there to keep the others as fields", base.ListNames(doubtful), clauseList(without(moved)))
		if !hasSeries {
			warning += "; to embed a column of text instead, name it with TEXT"
		}
		t.warnings = append(t.warnings, warning)
	}
}

// reviewUnnamed warns of a column that looks like a year or a count among fractions.
func (t *table) reviewUnnamed() {
	numbers := countFunc(t.columns, func(c column) bool { return c.role == numberColumn })
	if countFunc(t.columns, func(c column) bool { return c.role == numberColumn && c.hasFractions() })*2 <= numbers {
		return
	}
	for i, c := range t.columns {
		large := slices.ContainsFunc(c.cells, func(text []byte) bool { return len(text) > 1 })
		if c.role == numberColumn && large && len(c.cells) > 1 && countFunc(c.cells, isDigits) == len(c.cells) {
			t.warnings = append(t.warnings, fmt.Sprintf("took column %d, which has whole numbers, for part of the "+
				"vector; to make it a field, add a header and leave it out of VECTOR", i+1))
			return
		}
	}
}

// clauseList spells names for a clause in a message.
func clauseList(names []string) string {
	const most = 8
	var spelt []string
	for _, name := range names {
		spelt = append(spelt, base.ClauseName(name))
	}
	if len(spelt) > most {
		spelt = append(spelt[:most/2], "...", spelt[len(spelt)-1])
	}
	return strings.Join(spelt, ", ")
}

// isOutOfOrder reports whether the numbers that end the vector's column names ever go down.
func isOutOfOrder(columns []column) bool {
	var numbers []int64
	for _, c := range columns {
		if digits := c.name[len(strings.TrimRight(c.name, "0123456789")):]; c.role == numberColumn && digits != "" {
			numbers = append(numbers, base.ParseCount([]byte(digits)))
		}
	}
	return !slices.IsSorted(numbers)
}
