package vecfile

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cluedb/cluedb/store/plaintext"
)

// A cell is one field of a row. Rows are cut in place, because encoding/csv allocates for each of them.
type cell struct {
	text   []byte // with its doubled quotes still doubled
	raw    []byte // with its enclosing quotes too
	quoted bool
}

// cutCell returns line's first cell, less the spaces around it, and the rest.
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

// cutQuoted returns what is between the quote that starts text and its partner.
func cutQuoted(text []byte) (inside, rest []byte, ok bool) {
	if len(text) == 0 || text[0] != '"' {
		return nil, nil, false
	}
	for i := 1; i < len(text); i++ {
		if text[i] != '"' {
			continue
		}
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

// splitCells returns the texts of line's cells, less the empty ones at its end.
func splitCells(line []byte, delimiter byte) [][]byte {
	var cells [][]byte
	for _, text := range plaintext.Cells(string(line), rune(delimiter)) {
		cells = append(cells, []byte(text))
	}
	for len(cells) > 0 && len(cells[len(cells)-1]) == 0 {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// isListCell reports whether one cell holds a whole vector.
func isListCell(text []byte) bool {
	n := listLength(text)
	return n > 0 && text[0] == '[' || n > 1 && !isNumber(text) && bytes.IndexByte(text, '.') >= 0 && !bytes.ContainsAny(text, ";|\t\"")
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
	// Words with spaces and numbers in them favour blanks a little, so blanks
	// must win clearly.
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

// checkSeparators catches a file such as "cat 0.1,0.2", where the first number
// would pass for part of every word.
func checkSeparators(layout *textLayout, rows []sampleLine) error {
	vector := make([]float32, layout.dimensions)
	var out parsed
	for _, line := range rows {
		out.words = out.words[:0]
		if layout.parser.parse(line.text, vector, &out) != nil || !endsInFraction.Match(out.words) {
			return nil //nolint:nilerr // A bad row is reported when it is read.
		}
	}
	return malformed("line %d: every word would end in a number, like %s; use one separator throughout",
		rows[len(rows)-1].number, excerpt(out.words))
}

// wordNames are the usual names for the word's column or field, likeliest first.
var wordNames = []string{"word", "words", "token", "tokens", "term", "lemma", "vocab", "key", "text", "label", "name", "id"}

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
