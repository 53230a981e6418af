package vecfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/cluedb/cluedb/store/plaintext"
)

const (
	sampleLines    = 64
	maxSampleBytes = 4 * maxLineBytes
)

// A textLayout is what the first lines of a text file say about all of them.
type textLayout struct {
	format     Format
	parser     lineParser
	dimensions int
	lineEnd    byte

	skippedLines, skippedBytes int // before the first row
	promisedRows               int64
	warnings                   []string
}

// A sampleLine is one of the first lines that are not blank.
type sampleLine struct {
	text           []byte
	number, offset int
}

func detectText(in *input) (opener, error) {
	in = in.inner(plaintext.NewReader(in))
	sample, end, err := takeSample(in)
	var layout textLayout
	if err == nil {
		layout, err = inferLayout(sample)
	}
	if err != nil || layout.countRows(sample)*2 < len(sample) {
		if refused := refuseText(in.ahead); refused != nil {
			return nil, refused
		}
	}
	if err != nil {
		return nil, err
	}
	layout.lineEnd = end
	return func(j *job, _ *input) (Format, decoder, error) {
		j.promisedRows = layout.promisedRows
		j.warnings = append(j.warnings, layout.warnings...)
		in.skip(layout.skippedBytes)
		return layout.format, newLineDecoder(j, in, layout), nil
	}, nil
}

// takeSample returns in's first lines and the byte that ends them. It consumes nothing.
func takeSample(in *input) (sample []sampleLine, end byte, err error) {
	for size := headSize; ; size *= 2 {
		head, err := in.peek(size)
		if err != nil {
			return nil, 0, err
		}
		end, atEOF := lineEnd(head), len(head) < size
		sample, err := splitSample(head, end, atEOF)
		const enoughLines = 16
		switch {
		case err != nil:
			return nil, 0, err
		case len(sample) >= enoughLines, len(sample) > 0 && (atEOF || size >= maxSampleBytes):
			return sample, end, nil
		case atEOF:
			return nil, 0, errNoVectors
		case size >= maxSampleBytes:
			return nil, 0, errorf(ErrLimit, "the file starts with more than the limit of %s of blank lines", humanize.IBytes(maxSampleBytes))
		}
	}
}

func splitSample(head []byte, end byte, atEOF bool) ([]sampleLine, error) {
	var sample []sampleLine
	for number, rest := 1, head; len(rest) > 0 && len(sample) < sampleLines; number++ {
		offset := len(head) - len(rest)
		var text []byte
		text, rest = cutLine(rest, end)
		if len(text) > maxLineBytes {
			if isJSONStart(text) {
				return nil, errJSONDocument
			}
			return nil, fmt.Errorf("line %d: %w", number, longLineError())
		}
		if whole := atEOF || rest != nil; whole && !isBlank(text) {
			sample = append(sample, sampleLine{text, number, offset})
		}
	}
	return sample, nil
}

func inferLayout(sample []sampleLine) (textLayout, error) {
	first := slices.IndexFunc(sample, func(line sampleLine) bool { return isJSONStart(line.text) || !line.isProse() })
	if first >= 0 && isJSONRow(sample[first].text) {
		return inferJSONLines(preamble{titles: sample[:first], rows: -1}, sample[first])
	}
	layout, err := inferColumns(sample)
	if isJSONStart(sample[0].text) && (err != nil || layout.countRows(sample[:1]) == 0) {
		return layout, explainJSON(sample)
	}
	if !errors.Is(err, ErrLimit) && isProse(sample) && (err != nil || layout.promisedRows < 0 && !layout.readsAll(sample)) {
		return layout, noRowsError(sample[0])
	}
	if err == nil && layout.format == GloVe && layout.dimensions == 1 && layout.skippedLines > 0 && layout.countRows(sample)*2 <= len(sample) {
		return layout, noRowsError(sample[0]) // text whose last lines happen to end in a number
	}
	return layout, err
}

// isProse reports whether few of the lines could be rows in any layout.
func isProse(sample []sampleLine) bool {
	return len(sample) > 1 && countFunc(sample, sampleLine.isProse)*4 > len(sample)*3
}

func (l sampleLine) isProse() bool { return isTitle(bytes.FieldsFunc(l.text, isAnySeparator), 0) }

// isTooWide spares the search for a layout a line that no layout could hold.
func (l sampleLine) isTooWide() bool {
	const most = 4 * maxDimensions // A number may have a decimal comma, a separator and padding.
	fields := 0
	for i, c := range l.text {
		if c != '"' && isAnySeparator(rune(c)) && (c != ' ' || i == 0 || l.text[i-1] != ' ') {
			fields++
		}
	}
	return fields > most
}

// inferColumns finds the layout of words and numbers between separators.
func inferColumns(sample []sampleLine) (textLayout, error) {
	if i := slices.IndexFunc(sample, sampleLine.isTooWide); i >= 0 {
		return textLayout{}, errorf(ErrLimit, "line %d has far more fields than the limit of %d dimensions", sample[i].number, maxDimensions)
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

func noRowsError(first sampleLine) error {
	return errorf(ErrFormat, "this is not a vector file: its first lines are not words followed by numbers; line %d is %s",
		first.number, excerpt(first.text))
}

func noWordsError(first sampleLine) error {
	return malformed("line %d: the rows have numbers but no words; put each row's word in its first column", first.number)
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

// commonest returns the most frequent positive value, the earliest of equals, or 0.
func commonest(values []int) int {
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
