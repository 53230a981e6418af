package text

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cluedb/cluedb/store/plaintext"
	"github.com/cluedb/cluedb/store/vecfile/internal/base"
	"github.com/cluedb/cluedb/store/vecfile/internal/decimal"
)

// A role is what a column of a table is for.
type role byte

const (
	ignoredColumn role = iota
	emptyColumn
	wordColumn
	numberColumn
	listColumn // the whole vector in one cell
)

// totalLabel matches the row that spreadsheets add below a table.
var totalLabel = regexp.MustCompile(`(?i)^((grand )?totals?|sum):?$`)

// A columnUse is what a tableParser does with one column.
type columnUse struct {
	role  role
	field bool
	place int // in the vector
	run   int // how many columns from this one on are only consecutive numbers of the vector
	name  string
}

// tableParser reads CSV, TSV and their relatives.
type tableParser struct {
	delimiter       byte
	mark, fieldMark byte
	columns         []columnUse
	// lineBreak is the file's line end, unless that is LF. In a cell it is read as LF.
	lineBreak string
	// bareQuotes is set where `"a"` is a word with its quotes, since a CSV writer would have had no reason to add them.
	bareQuotes bool
	// strictQuotes is set where a quote that opens a cell must be closed.
	strictQuotes bool
	// guarded is set where text may carry the apostrophe that the CSV writer puts before a formula.
	guarded bool
}

func (p *tableParser) parse(line []byte, vector []float32, out *parsed) error {
	rest, more, allQuoted, firstCell := line, true, true, len(out.cells)
	for i := 0; i < len(p.columns); i++ {
		if !more {
			return p.widthError(line)
		}
		column := &p.columns[i]
		if column.run > 0 {
			var count int
			count, rest = p.scanNumbers(rest, vector[column.place:][:column.run])
			i, allQuoted = i+count, allQuoted && count == 0
			column = &p.columns[i]
		}
		var next cell
		if i == 0 && column.role == wordColumn && p.startsWithDelimiterWord(line) {
			next, rest = cell{text: line[:1]}, line[2:]
		} else {
			next, rest, more = cutCell(rest, p.delimiter)
		}
		allQuoted = allQuoted && (next.quoted || len(next.text) == 0)
		if err := p.use(column, next, vector, out); err != nil {
			if !fitsWidth(allCells(line, p.delimiter), len(p.columns)) {
				return p.widthError(line)
			}
			return err
		}
	}
	if !isBlank(rest) {
		return p.widthError(line)
	}
	if allQuoted {
		// Quotes around every cell say nothing of its kind.
		for i := firstCell; i < len(out.cells); i++ {
			out.cells[i].Kind = cellKind(out.cells[i].Text, p.fieldMark)
		}
	}
	return nil
}

// scanNumbers reads plain numbers that each end in the delimiter, and stops at any other cell.
func (p *tableParser) scanNumbers(text []byte, numbers []float32) (count int, rest []byte) {
	mark, delimiter := p.mark, p.delimiter
	for i := range numbers {
		value, n := decimal.Scan(text, mark)
		if n == 0 || n == len(text) || text[n] != delimiter {
			return i, text
		}
		numbers[i], text = value, text[n+1:]
	}
	return len(numbers), text
}

// findRuns marks the columns that scanNumbers can read, which never include the last.
func (p *tableParser) findRuns() {
	for i := len(p.columns) - 2; i >= 0 && p.mark != p.delimiter; i-- {
		c, next := &p.columns[i], p.columns[i+1]
		if c.role != numberColumn || c.field {
			continue
		}
		c.run = 1
		if next.place == c.place+1 {
			c.run += next.run
		}
	}
}

// use puts one cell where its column belongs.
func (p *tableParser) use(column *columnUse, c cell, vector []float32, out *parsed) (err error) {
	if p.strictQuotes && !c.quoted && base.HasPrefix(c.text, `"`) && hasOpenQuote(c.text) {
		return base.Malformed("%s: %s", openQuote, base.Excerpt(c.text))
	}
	if column.field {
		out.cells = append(out.cells, p.field(column.name, c))
	}
	switch column.role {
	case wordColumn:
		out.words = p.appendWord(out.words, c)
	case numberColumn:
		vector[column.place], err = parseNumber(c.text, p.mark)
		if err != nil && column.name != "" {
			err = fmt.Errorf("%w, in the column %s of the vector", err, base.Excerpt(column.name))
		}
	case listColumn:
		err = parseList(c.text, vector)
	case emptyColumn:
		if len(c.text) > 0 {
			err = base.Malformed("%s is in a column that the first rows leave empty", base.Excerpt(c.text))
		}
	}
	return err
}

func (p *tableParser) field(name string, c cell) base.Cell {
	text := string(p.appendText(nil, c))
	// A number has to be quoted if its decimal mark is the separator.
	if c.quoted && (p.fieldMark != p.delimiter || !strings.Contains(text, ",")) {
		return base.Cell{Name: name, Text: text, Kind: quotedKind(text)}
	}
	return base.Cell{Name: name, Text: text, Kind: cellKind(text, p.fieldMark)}
}

// startsWithDelimiterWord reports whether the word is the delimiter, unquoted.
func (p *tableParser) startsWithDelimiterWord(line []byte) bool {
	return len(line) > 2 && line[0] == p.delimiter && line[1] == p.delimiter &&
		len(splitCells(line, p.delimiter)) == len(p.columns)+1
}

func (p *tableParser) appendWord(words []byte, c cell) []byte {
	if !c.quoted && len(c.text) == 0 || c.quoted && p.bareQuotes && !bytes.ContainsAny(c.text, "\"\t ,") {
		return append(words, c.raw...)
	}
	return p.appendText(words, c)
}

func (p *tableParser) appendText(dst []byte, c cell) []byte {
	if p.guarded {
		c.text = unguard(c.text)
	}
	if !c.quoted {
		return append(dst, c.text...)
	}
	if p.lineBreak != "" && bytes.Contains(c.text, []byte(p.lineBreak)) {
		c.text = bytes.ReplaceAll(c.text, []byte(p.lineBreak), []byte("\n"))
	}
	return appendUnquoted(dst, c.text)
}

func (p *tableParser) widthError(line []byte) error {
	return rowWidthError(line, p.delimiter, len(p.columns))
}

func rowWidthError(line []byte, delimiter byte, width int) error {
	cells, hint := allCells(line, delimiter), ""
	count := max(len(trimEmptyCells(cells)), min(len(cells), width))
	switch {
	case hasOpenQuote(line):
		hint = " (" + openQuote + ")"
	case count > width:
		hint = " (quote any cell that has the separator in it)"
	}
	return base.Malformed("the row has %s, but the table has %d%s: %s",
		base.Plural(count, "cell"), width, hint, base.Excerpt(line))
}

const openQuote = "a quote is left open; double any quote inside a cell, and add a header if cells span lines"

func hasOpenQuote(line []byte) bool { return bytes.Count(line, []byte(`"`))%2 == 1 }

// IsFormula reports whether a spreadsheet would run word, once any apostrophes at its start are gone.
func IsFormula(word []byte) bool {
	word = bytes.TrimLeft(word, "'")
	return len(word) > 0 && bytes.IndexByte([]byte("=+-@\t\r"), word[0]) >= 0
}

// A cell is one field of a row. Rows are cut in place, because encoding/csv allocates for each of them.
type cell struct {
	text   []byte // with its doubled quotes still doubled
	raw    []byte // with its enclosing quotes too
	quoted bool
}

// cutCell returns line's first cell, without the spaces around it, and the rest.
func cutCell(line []byte, delimiter byte) (first cell, rest []byte, more bool) {
	start := bytes.TrimLeft(line, " ")
	if text, after, ok := cutQuoted(start); ok {
		first = cell{text: text, raw: start[:len(text)+2], quoted: true}
		after = bytes.TrimLeft(after, " ")
		if len(after) == 0 {
			return first, nil, false
		}
		if after[0] == delimiter {
			return first, after[1:], true
		}
	}
	raw, rest, more := bytes.Cut(line, []byte{delimiter})
	return cell{text: bytes.Trim(raw, " "), raw: raw}, rest, more
}

// cutQuoted returns what is between the quote that starts text and its closing quote.
func cutQuoted(text []byte) (inside, rest []byte, ok bool) {
	if len(text) == 0 || text[0] != '"' {
		return nil, nil, false
	}
	for i := 1; i < len(text); i++ {
		next := bytes.IndexByte(text[i:], '"')
		if next < 0 {
			break
		}
		i += next
		if i+1 == len(text) || text[i+1] != '"' {
			return text[1:i], text[i+1:], true
		}
		i++
	}
	return nil, nil, false
}

func appendUnquoted(dst, inside []byte) []byte {
	for i := 0; i < len(inside); i++ {
		dst = append(dst, inside[i])
		if inside[i] == '"' {
			i++
		}
	}
	return dst
}

// splitCells returns the texts of line's cells, without the empty ones at its end.
func splitCells(line []byte, delimiter byte) [][]byte {
	var cells [][]byte
	for _, text := range plaintext.Cells(string(line), rune(delimiter)) {
		cells = append(cells, []byte(text))
	}
	return trimEmptyCells(cells)
}

// isListCell reports whether one cell holds a whole vector.
func isListCell(text []byte) bool {
	n := listLength(text)
	return n > 0 && text[0] == '[' ||
		n > 1 && !isNumber(text) && bytes.IndexByte(text, '.') >= 0 && !bytes.ContainsAny(text, ";|\t\"")
}

// chooseDelimiter returns the separator under which most of the sample is
// numbers. A space stands for any run of spaces and tabs.
func chooseDelimiter(sample []sampleLine) byte {
	numericBytes := func(split func([]byte) [][]byte, lists bool) (total int) {
		for _, line := range sample {
			fields := split(line.text)
			for i, field := range fields {
				if len(fields) > 1 && (isNumber(field) || lists && i > 0 && isListCell(field)) {
					total += len(field)
				}
			}
		}
		return total
	}
	// Words with spaces and numbers in them favour blanks a little, so blanks must win clearly.
	best, bestScore := byte(' '), numericBytes(splitBlanks, false)*2/3
	for _, delimiter := range []byte(plaintext.Separators) {
		split := func(line []byte) [][]byte { return splitCells(line, delimiter) }
		if score := numericBytes(split, true); score > bestScore {
			best, bestScore = delimiter, score
		}
	}
	return best
}

var endsInFraction = regexp.MustCompile(`[ \t,;|:=\[(]-?\d+[.,]\d+([eE][-+]?\d+)?,?$`)

// checkSeparators catches a file such as "cat 0.1,0.2", where the first number would pass for part of every word.
func checkSeparators(layout *textLayout, rows []sampleLine) error {
	vector := make([]float32, layout.dimensions)
	var out parsed
	for _, line := range rows {
		out.words = out.words[:0]
		if layout.parser.parse(line.text, vector, &out) != nil || !endsInFraction.Match(out.words) {
			return nil //nolint:nilerr // A bad row is reported when it is read.
		}
	}
	return base.Malformed("line %d: every word would end in a number, like %s; use one separator throughout",
		rows[len(rows)-1].number, base.Excerpt(out.words))
}

// wordNames are the usual names for the word's column or field, likeliest first.
var wordNames = []string{
	"word", "words", "token", "tokens", "term", "lemma", "vocab", "key", "text", "label", "name", "id",
}

func isWordName(name []byte) bool { return slices.Contains(wordNames, strings.ToLower(string(name))) }

// isSequence reports whether the fields count up from 0 or 1.
func isSequence(fields [][]byte) bool {
	start := 0
	if len(fields) > 0 && string(fields[0]) == "1" {
		start = 1
	}
	for i, field := range fields {
		if string(field) != strconv.Itoa(start+i) {
			return false
		}
	}
	return len(fields) > 0
}
