package text

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
	"github.com/cluedb/cluedb/store/vecfile/internal/decimal"
)

// spacedParser reads word2vec and GloVe text. The last fields of a line are the
// vector, and whatever comes before them is the word.
type spacedParser struct {
	mark    byte
	indexed bool // a row number comes before each word
	quoted  bool // words are quoted as in CSV
}

func inferSpaced(before preamble, sample []sampleLine) (textLayout, error) {
	rows := make([][][]byte, len(sample))
	widths := make([]int, len(sample))
	for i, line := range sample {
		rows[i] = splitBlanks(line.text)
		widths[i] = trailingNumbers(rows[i][1:])
	}
	dimensions, first, named := before.dimensions, 0, false
	if dimensions == 0 {
		dimensions = mostFrequent(widths)
		if dimensions == 0 {
			return textLayout{}, noRowsError(sample[0])
		}
		if err := base.CheckDimensions(int64(dimensions)); err != nil {
			return textLayout{}, err
		}
		for first < len(rows)-1 && widths[first] != dimensions && isTitle(rows[first], dimensions) {
			first++
		}
		before.titles = sample[:first]
		named = first > 0 && len(rows[first-1]) >= dimensions && len(rows[first-1]) <= dimensions+2
		if isSpacedHeader(rows[first:], dimensions) {
			first, named = first+1, true
		}
	}
	if err := before.checkTitles(); err != nil {
		return textLayout{}, err
	}
	rows = rows[first:]
	if before.rows < 0 && !slices.ContainsFunc(rows, func(row [][]byte) bool { return !isFraction(row[0]) }) {
		return textLayout{}, noWordsError(sample[first])
	}

	var numbers [][]byte
	for _, row := range rows {
		numbers = append(numbers, row[max(len(row)-dimensions, 0):]...)
	}
	parser := &spacedParser{mark: decimalMark(numbers), indexed: before.rows < 0 && isIndexed(rows, dimensions)}
	parser.quoted = named || before.rows < 0 && hasCSVQuotes(rows, dimensions)

	layout := before.layout(sample[first])
	layout.parser, layout.dimensions = parser, dimensions
	return layout, checkSeparators(&layout, sample[first:])
}

func trailingNumbers(fields [][]byte) int {
	n := 0
	for n < len(fields) && isNumber(fields[len(fields)-1-n]) {
		n++
	}
	return n
}

// isSpacedHeader reports whether the first row numbers the columns, as pandas does.
func isSpacedHeader(rows [][][]byte, dimensions int) bool {
	labels := len(rows[0]) - dimensions
	if len(rows) < 2 || labels < 0 || labels > 1 || !isSequence(rows[0][labels:]) {
		return false
	}
	return labels == 0 && dimensions > 1 || isWordName(rows[0][0]) && slices.ContainsFunc(rows[1], isFraction)
}

func isIndexed(rows [][][]byte, dimensions int) bool {
	var firstFields [][]byte
	for _, row := range rows {
		if len(row) < dimensions+2 {
			return false
		}
		firstFields = append(firstFields, row[0])
	}
	return len(rows) > 1 && isSequence(firstFields)
}

// hasCSVQuotes reports whether every word is quoted, or the word `"` appears only
// in its escaped form, as pandas writes it.
func hasCSVQuotes(rows [][][]byte, dimensions int) bool {
	var words []string
	for _, row := range rows {
		words = append(words, string(row[max(len(row)-dimensions-1, 0)]))
	}
	quoted := countFunc(words, func(word string) bool { return len(word) > 2 && word[len(word)-1] == '"' })
	return len(words) > 1 && quoted == len(words) || slices.Contains(words, `""""`) && !slices.Contains(words, `"`)
}

func (p *spacedParser) parse(line []byte, vector []float32, out *parsed) error {
	if p.indexed {
		line = bytes.TrimLeft(trimLeftBlanks(line), "0123456789")
	}
	word, ok := p.parseSimple(line, vector)
	if !ok {
		var err error
		word, err = p.parseFromRight(line, vector, out)
		if err != nil {
			return err
		}
	}
	quoted, rest, ok := cutQuoted(word)
	if ok && len(rest) == 0 && len(quoted) > 0 && (p.quoted || bytes.IndexByte(quoted, ' ') >= 0) {
		out.words = appendUnquoted(out.words, quoted)
	} else {
		out.words = append(out.words, word...)
	}
	return nil
}

// parseSimple reads the usual line in one pass: a word without blanks, then plain numbers after single spaces.
func (p *spacedParser) parseSimple(line []byte, vector []float32) (word []byte, ok bool) {
	end := bytes.IndexByte(line, ' ')
	if end <= 0 || bytes.IndexByte(line[:end], '\t') >= 0 {
		return nil, false
	}
	rest := line[end:]
	for i := range vector {
		if len(rest) == 0 || rest[0] != ' ' {
			return nil, false
		}
		value, n := decimal.Scan(rest[1:], p.mark)
		if n == 0 {
			return nil, false
		}
		vector[i], rest = value, rest[1+n:]
	}
	return line[:end], len(trimLeftBlanks(rest)) == 0
}

func (p *spacedParser) parseFromRight(line []byte, vector []float32, out *parsed) (word []byte, err error) {
	rest := line
	for i := range slices.Backward(vector) {
		rest = trimRightBlanks(rest)
		start := len(rest)
		for start > 0 && !isBlankByte(rest[start-1]) {
			start--
		}
		if start == 0 {
			return nil, shortRowError(line, len(vector))
		}
		vector[i], err = parseNumber(rest[start:], p.mark)
		if err != nil {
			if len(splitBlanks(line)) <= len(vector) {
				err = shortRowError(line, len(vector))
			}
			return nil, err
		}
		rest = rest[:start]
	}
	word = trimLeftBlanks(trimRightBlanks(rest))
	if len(word) == 0 {
		// The word is itself blank, and one more blank ends it.
		word = bytes.Trim(rest[:len(rest)-1], " ")
		if len(word) == 0 {
			word = rest[:len(rest)-1]
		}
		return word, nil
	}
	if bytes.ContainsAny(word, " \t") {
		err = checkSpacedWord(word, line[len(rest):], len(vector), out)
	}
	return word, err
}

func shortRowError(line []byte, dimensions int) error {
	fields := splitBlanks(line)
	if len(fields) == dimensions && isFraction(fields[0]) {
		return base.Malformed("the row has no word, or is one number short")
	}
	return fmt.Errorf("%w: %s",
		widthError(trailingNumbers(fields[min(1, len(fields)):]), dimensions), base.Excerpt(line))
}

// checkSpacedWord tells a word with spaces from a row that is too wide.
func checkSpacedWord(word, numbers []byte, dimensions int, out *parsed) error {
	parts := bytes.FieldsFunc(word, func(r rune) bool { return r == ' ' || r == '\t' || r == '\r' })
	if len(parts) < 2 {
		return nil
	}
	switch extra := trailingNumbers(parts[1:]); {
	case extra == 1 && isDigits(parts[len(parts)-1]) && countFunc(splitBlanks(numbers), isFraction) == dimensions:
		out.numbered = true
	case extra > 0:
		return widthError(dimensions+extra, dimensions)
	case bytes.IndexByte(word, '\t') >= 0 && bytes.IndexByte(numbers, '\t') >= 0:
		return base.Malformed("%s is not a number", base.Excerpt(parts[len(parts)-1]))
	case countFunc(parts[1:], isNumber) >= max(dimensions, 2):
		return base.Malformed("two rows run together, or line ends are mixed: %s", base.Excerpt(word))
	}
	return nil
}
