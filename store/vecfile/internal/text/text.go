// Package text reads the formats with a row on each line: word2vec and GloVe text, CSV and JSON Lines. It infers the
// layout from the first lines, then parses the rest in parallel.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/cluedb/cluedb/store/plaintext"
	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

// SampleLines is how many lines decide the layout of a file.
const SampleLines = 64

const (
	maxSampleBytes = 4 * base.MaxLineBytes
	maxCells       = 4 * base.MaxDimensions // A number may have a decimal comma, a separator and padding.
)

// A textLayout is what the first lines of a text file say about all of them.
type textLayout struct {
	format     base.Format
	parser     lineParser
	dimensions int
	cutter     rowCutter
	header     base.Header

	skippedLines, skippedBytes int // before the first row
	titles                     int
	promisedRows               int64
	warnings                   []string
}

// A sampleLine is one of the first lines that are not blank.
type sampleLine struct {
	text           []byte
	number, offset int
}

// Detect infers the layout of a text file from its first lines, and returns the opener for its rows.
func Detect(in *base.Input, asked base.Columns) (base.Opener, error) {
	in = in.Inner(plaintext.NewReader(in))
	sample, lines, err := takeSample(in, 0)
	var layout textLayout
	if err == nil {
		layout, sample, err = chooseLayout(in, sample, asked)
	}
	if err != nil || layout.countRows(sample)*2 < len(sample) {
		if refused := base.RefuseText(in.Ahead); refused != nil {
			return nil, refused
		}
	}
	if err != nil {
		return nil, err
	}
	layout.cutter.lineEnd = lines.lineEnd
	if parser, ok := layout.parser.(*tableParser); ok {
		above := in.Ahead[:layout.skippedBytes]
		parser.lineBreak = string(lineBreakAtEnd.Find(above[max(len(above)-2, 0):]))
	}
	return func(j *base.Job, _ *base.Input) (base.Format, base.Decoder, error) {
		j.PromisedRows = layout.promisedRows
		j.Warnings = append(j.Warnings, layout.warnings...)
		in.Skip(layout.skippedBytes)
		return layout.format, newLineDecoder(j, in, layout), nil
	}, nil
}

var lineBreakAtEnd = regexp.MustCompile(`\r\n?$`)

// takeSample returns in's first rows, and how it cut them. With a delimiter, quoted cells may span lines.
// It consumes nothing.
func takeSample(in *base.Input, delimiter byte) ([]sampleLine, rowCutter, error) {
	for size := base.HeadSize; ; size *= 2 {
		head, err := in.Peek(size)
		if err != nil {
			return nil, rowCutter{}, err
		}
		cutter, atEOF := rowCutter{lineEnd: lineEnd(head), delimiter: delimiter}, len(head) < size
		sample, err := splitSample(head, cutter, atEOF)
		const enoughLines = 16
		switch {
		case err != nil:
			return nil, cutter, err
		case len(sample) >= enoughLines, len(sample) > 0 && (atEOF || size >= maxSampleBytes):
			return sample, cutter, nil
		case atEOF:
			return nil, cutter, base.ErrNoVectors
		case size >= maxSampleBytes:
			return nil, cutter, base.Errorf(base.ErrLimit,
				"the file starts with more than the limit of %s of blank lines", humanize.IBytes(maxSampleBytes))
		}
	}
}

func splitSample(head []byte, cutter rowCutter, atEOF bool) ([]sampleLine, error) {
	whole := head
	if !atEOF {
		whole = head[:bytes.LastIndexByte(head, cutter.lineEnd)+1]
	}
	long, settled := cutter.longRows(whole, atEOF)
	var sample []sampleLine
	for line := range cutter.rows(head, long) {
		switch {
		case len(line.text) > base.MaxLineBytes && IsJSONStart(line.text):
			return nil, errJSONDocument
		case len(line.text) > base.MaxLineBytes:
			return nil, atLine(line, longLineError())
		case line.offset < settled && !isBlank(line.text):
			sample = append(sample, line)
		}
		if len(sample) == SampleLines {
			break
		}
	}
	return sample, nil
}

// chooseLayout returns the layout, and the sample as that cuts it into rows.
func chooseLayout(in *base.Input, sample []sampleLine, asked base.Columns) (textLayout, []sampleLine, error) {
	first := slices.IndexFunc(sample, func(line sampleLine) bool {
		const anyWidth = 4 // enough that one whole number, such as a year, does not make a row
		isText := line.isProse() || isTitle(bytes.FieldsFunc(line.text, isAnySeparator), anyWidth)
		return IsJSONStart(line.text) || !isText
	})
	exported := exportedDimensions(sample[0].text) > 0
	if first >= 0 && !exported && isJSONRow(sample[first].text) && !insideQuotes(sample[:first]) {
		layout, err := inferJSONLines(preamble{titles: sample[:first], rows: -1}, sample[first:], asked)
		return layout, sample, err
	}
	layout, err := inferLayout(sample)
	readsAll := err == nil && layout.readsAll(sample)
	needsHeader := exported || len(asked.Names()) > 0
	if readsAll && layout.titles == 0 && !needsHeader || err != nil && IsJSONStart(sample[0].text) {
		return layout, sample, err
	}
	table := findHeader(in, asked)
	if needsHeader && (table == nil || readsAll && !table.fits && table.matches == 0) {
		if err == nil && len(layout.header.Names) > 0 {
			err = base.CheckNames(asked.Names(), layout.header.Names)
		}
		layout.header = base.Header{} // The caller refuses a layout without one.
		return layout, sample, err
	}
	if table == nil {
		return layout, sample, err
	}
	headed, headedErr := table.layout(asked)
	var better bool
	switch {
	case headedErr != nil:
		better = err != nil && len(table.titles) == 0 && len(table.lines) > 0
	case readsAll:
		better = headed.readsAll(table.lines) && headed.skippedLines < layout.skippedLines // The titles were rows.
	default:
		better = headed.countRows(table.lines)*2 >= len(table.lines)
	}
	if needsHeader || better {
		return headed, table.lines, headedErr
	}
	return layout, sample, err
}

// insideQuotes reports whether what follows the lines is part of a table's quoted cell.
func insideQuotes(lines []sampleLine) bool {
	return len(lines) > 1 && countFunc(lines, func(line sampleLine) bool { return hasOpenQuote(line.text) })%2 == 1
}

// inferLayout finds the rows by their numbers.
func inferLayout(sample []sampleLine) (textLayout, error) {
	layout, err := inferColumns(sample)
	if IsJSONStart(sample[0].text) && (err != nil || layout.countRows(sample[:1]) == 0) {
		return layout, explainJSON(sample)
	}
	if !errors.Is(err, base.ErrLimit) && isProse(sample) &&
		(err != nil || layout.promisedRows < 0 && !layout.readsAll(sample)) {
		return layout, noRowsError(sample[0])
	}
	if err == nil && layout.format == base.GloVe && layout.dimensions == 1 && layout.skippedLines > 0 &&
		layout.countRows(sample)*2 <= len(sample) {
		return layout, noRowsError(sample[0]) // text whose last lines happen to end in a number
	}
	return layout, err
}

// isProse reports whether few of the lines could be rows in any layout.
func isProse(sample []sampleLine) bool {
	return len(sample) > 1 && countFunc(sample, sampleLine.isProse)*4 > len(sample)*3
}

func (l sampleLine) isProse() bool { return isTitle(bytes.FieldsFunc(l.text, isAnySeparator), 0) }

// isTooWide reports whether a line has more fields than any layout allows, which saves trying them all.
func (l sampleLine) isTooWide() bool {
	fields := 0
	for i, c := range l.text {
		if c != '"' && isAnySeparator(rune(c)) && (c != ' ' || i == 0 || l.text[i-1] != ' ') {
			fields++
		}
	}
	return fields > maxCells
}

// inferColumns finds the layout of words and numbers between separators.
func inferColumns(sample []sampleLine) (textLayout, error) {
	if i := slices.IndexFunc(sample, sampleLine.isTooWide); i >= 0 {
		return textLayout{}, base.Errorf(base.ErrLimit, "line %d has far more fields than the limit of %d dimensions",
			sample[i].number, base.MaxDimensions)
	}
	before, sample, err := cutCountHeader(sample)
	if err != nil {
		return textLayout{}, err
	}
	delimiter := chooseDelimiter(sample)
	if delimiter == ' ' {
		return inferSpaced(before, sample)
	}
	table, err := inferTable(before, sample, delimiter)
	if delimiter == '\t' && (err != nil || !table.readsAll(sample)) {
		// Tabs that only align, or that are mixed with spaces, are not cells.
		if spaced, err := inferSpaced(before, sample); err == nil && spaced.readsAll(sample) {
			return spaced, nil
		}
	}
	return table, err
}

// countRows returns how many of the lines are rows in this layout.
func (l *textLayout) countRows(lines []sampleLine) int {
	vector := make([]float32, l.dimensions)
	return countFunc(lines, func(line sampleLine) bool {
		return line.number > l.skippedLines && l.parser.parse(line.text, vector, &parsed{}) == nil
	})
}

func (l *textLayout) readsAll(sample []sampleLine) bool {
	return l.countRows(sample) == countFunc(sample, func(line sampleLine) bool { return line.number > l.skippedLines })
}

func atLine(line sampleLine, err error) error { return fmt.Errorf("line %d: %w", line.number, err) }

func noRowsError(first sampleLine) error {
	return base.Errorf(base.ErrFormat,
		"this is not a vector file: its first lines are not words followed by numbers; line %d is %s",
		first.number, base.Excerpt(first.text))
}

func noWordsError(first sampleLine) error {
	return base.Malformed("line %d: the rows have numbers but no words; put each row's word in its first column",
		first.number)
}

func countFunc[T any](items []T, matches func(T) bool) int {
	n := 0
	for _, item := range items {
		if matches(item) {
			n++
		}
	}
	return n
}

// mostFrequent returns the most frequent positive value, the earliest of equals, or 0.
func mostFrequent(values []int) int {
	counts := map[int]int{}
	for _, value := range values {
		if value > 0 {
			counts[value]++
		}
	}
	best := 0
	for _, value := range values {
		if counts[value] > counts[best] {
			best = value
		}
	}
	return best
}

// LooksLikeRows reports whether at least half of data's first lines are text with a number after the first field.
func LooksLikeRows(data []byte) bool {
	textual, other := 0, 0
	for line := range bytes.Lines(data) {
		fields := bytes.FieldsFunc(line, isAnySeparator)
		switch {
		case len(fields) == 0:
		case !bytes.ContainsFunc(line, isControl) && slices.ContainsFunc(fields[1:], isNumber):
			textual++
		default:
			other++
		}
		if textual+other == SampleLines {
			break
		}
	}
	return textual >= other
}

func isControl(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }

// IsPlainText reports whether data is UTF-8 without control characters.
func IsPlainText(data []byte) bool { return utf8.Valid(data) && !bytes.ContainsFunc(data, isControl) }

var countHeader = regexp.MustCompile(`^ *"?(\d+)"?[ \t,;|]+"?(\d+)"?[ \t,;|"]*$`)

// A preamble is what may come before the rows.
type preamble struct {
	titles     []sampleLine
	rows       int64 // from a "rows dimensions" line, or -1
	dimensions int   // from the same line, or 0
}

// cutCountHeader removes word2vec's "rows dimensions" line, and titles above it.
func cutCountHeader(sample []sampleLine) (preamble, []sampleLine, error) {
	for i, line := range sample {
		counts := countHeader.FindSubmatch(line.text)
		if counts == nil {
			if line.isProse() {
				continue
			}
			break
		}
		dimensions := base.ParseCount(counts[2])
		if err := base.CheckDimensions(dimensions); err != nil {
			return preamble{}, nil, fmt.Errorf("line %d: %w", line.number, err)
		}
		if i+1 == len(sample) {
			return preamble{}, nil, base.Errorf(base.ErrEmpty, "the header promises %s, but the file has none",
				base.Plural(base.ParseCount(counts[1]), "row"))
		}
		return preamble{sample[:i:i], base.ParseCount(counts[1]), int(dimensions)}, sample[i+1:], nil
	}
	return preamble{rows: -1}, sample, nil
}

// isTitle reports whether a line's fields are prose rather than a row, even a damaged one, of about the given width.
func isTitle(fields [][]byte, dimensions int) bool {
	if len(fields) < 2 {
		return true
	}
	numbers := countFunc(fields[1:], isNumber)
	if numbers == 1 && dimensions != 1 && !slices.ContainsFunc(fields[1:], isFraction) &&
		(dimensions >= 4 || !isNumber(fields[1])) {
		return true // as in "Word vectors 2024"
	}
	return numbers*2 < len(fields)-1 && (dimensions == 0 || numbers < dimensions)
}

// checkTitles catches a last title that is really the start of a quoted word.
func (p preamble) checkTitles() error {
	if n := len(p.titles); n > 0 && hasOpenQuote(p.titles[n-1].text) {
		return base.Malformed("line %d: %s", p.titles[n-1].number, openQuote)
	}
	return nil
}

// layout starts a layout whose rows begin at first.
func (p preamble) layout(first sampleLine) textLayout {
	layout := textLayout{format: base.GloVe, promisedRows: p.rows, titles: len(p.titles)}
	layout.skippedLines, layout.skippedBytes = first.number-1, first.offset
	if p.rows >= 0 {
		layout.format = base.Word2Vec
	}
	if len(p.titles) > 0 {
		layout.warnings = []string{fmt.Sprintf("skipped %s before the vectors, first %s at line %d",
			base.Plural(len(p.titles), "line"), base.Excerpt(p.titles[0].text), p.titles[0].number)}
	}
	return layout
}
