// Package plaintext decodes text and splits the lines of a table into cells. Vector files, scripts, boards and word
// lists all go through it.
package plaintext

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// NewReader returns the text of r in UTF-8, without a byte order mark. It decodes UTF-16, and UTF-32 that has a mark.
// Any other bytes pass through unchanged, even if they are not valid UTF-8.
//
// It reads from r at once, but waits for a second read only to complete a byte order mark, so r may be interactive.
func NewReader(r io.Reader) io.Reader {
	b := bufio.NewReader(r)
	head, _ := b.Peek(1) // The caller's first Read meets any error again.
	if len(head) > 0 && (head[0] == 0 || head[0] >= 0xEF) {
		_, _ = b.Peek(4)
	}
	head, _ = b.Peek(min(b.Buffered(), 1024))
	starts := func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) }
	switch {
	case starts("\xFF\xFE\x00\x00"), starts("\x00\x00\xFE\xFF"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewDecoder().Reader(b)
	case starts("\xFF\xFE"), starts("\xFE\xFF"), isUnmarkedUTF16(head, 0):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Reader(b)
	case isUnmarkedUTF16(head, 1):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Reader(b)
	case starts("\uFEFF"):
		_, _ = b.Discard(len("\uFEFF"))
	}
	return b
}

// isUnmarkedUTF16 reports whether head, read as 16-bit units with the low byte at index low, has several Latin-1
// characters and either starts with one or consists mostly of them.
func isUnmarkedUTF16(head []byte, low int) bool {
	isLatin := func(i int) bool { return head[i+low] >= '\t' && head[i+1-low] == 0 }
	count := 0
	for i := 0; i+1 < len(head); i += 2 {
		if isLatin(i) {
			count++
		}
	}
	return count >= 2 && (isLatin(0) || count*3 > len(head))
}

// Separators lists the characters that may separate cells. Those least likely to occur inside a cell come first.
const Separators = "\t;|,"

// quotedOrDecimal matches text whose separators may be part of a cell: a quoted cell, or a decimal comma.
var quotedOrDecimal = regexp.MustCompile(`(^|[\t;|,]) *(?:"[^"]*")+|\d,\d`)

// Split returns the cells of each line. The separator of the whole table is the first of [Separators] that half of
// the lines with any separator have. A line without it, as in a file typed by hand, is split at the first that it has.
func Split(lines []string) [][]string {
	bare := make([]string, len(lines))
	linesWith, separated := map[rune]int{}, 0
	for i, line := range lines {
		bare[i] = quotedOrDecimal.ReplaceAllString(strings.TrimSpace(line), "$1")
		for _, separator := range Separators {
			if strings.ContainsRune(bare[i], separator) {
				linesWith[separator]++
			}
		}
		if strings.ContainsAny(bare[i], Separators) {
			separated++
		}
	}
	common := firstOf(Separators, func(r rune) bool { return 2*linesWith[r] >= separated })
	order, table := string(common)+Separators, make([][]string, len(lines))
	for i, line := range lines {
		table[i] = Cells(line, firstOf(order, func(r rune) bool { return strings.ContainsRune(bare[i], r) }))
	}
	return table
}

// firstOf returns the first of the separators that passes the test, or else a comma.
func firstOf(separators string, test func(rune) bool) rune {
	if i := strings.IndexFunc(separators, test); i >= 0 {
		return rune(separators[i])
	}
	return ','
}

// Cells splits one line as CSV, and trims the spaces around each cell. It also accepts what programs write without a
// CSV library: spaces around a quoted cell, and quotes that are part of a word.
func Cells(line string, separator rune) []string {
	cells := strings.Split(line, string(separator))
	if strings.Contains(line, `"`) {
		r := csv.NewReader(strings.NewReader(line))
		r.Comma = separator
		var err error
		cells, err = r.Read()
		if err != nil {
			cells = splitInvalidCSV(line, string(separator))
		}
	}
	for i, cell := range cells {
		cells[i] = strings.Trim(cell, " ")
	}
	return cells
}

var quotedCell = regexp.MustCompile(`^ *"((?:[^"]|"")*)" *`)

// splitInvalidCSV takes a cell literally unless quotes enclose all of it. The LazyQuotes of encoding/csv would let the
// word `"` swallow the rest of its line.
func splitInvalidCSV(line, separator string) (cells []string) {
	for more := true; more; {
		var cell string
		m := quotedCell.FindStringSubmatch(line)
		if m != nil && (m[0] == line || strings.HasPrefix(line[len(m[0]):], separator)) {
			cell = strings.ReplaceAll(m[1], `""`, `"`)
			_, line, more = strings.Cut(line[len(m[0]):], separator)
		} else {
			cell, line, more = strings.Cut(line, separator)
		}
		cells = append(cells, cell)
	}
	return cells
}
