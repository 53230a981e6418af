package text

import (
	"bytes"
	"slices"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
	"github.com/cluedb/cluedb/store/vecfile/internal/decimal"
)

// lineEnd returns the byte that ends text's lines. That is CR, as old Mac programs write it, only if there is no LF
// or the first is inside a quoted cell below the header. Otherwise a CR may be part of a word.
func lineEnd(text []byte) byte {
	beforeLF, _, hasLF := bytes.Cut(text, []byte{'\n'})
	beforeCR, _, hasCR := bytes.Cut(beforeLF, []byte{'\r'})
	if hasCR && (!hasLF || hasOpenQuote(beforeLF) && !hasOpenQuote(beforeCR) && bytes.ContainsAny(beforeCR, ",;")) {
		return '\r'
	}
	return '\n'
}

// dosEOF is the Ctrl-Z that ends a DOS file.
const dosEOF = 0x1a

// cutLine returns text's first line, without its end, and the rest.
func cutLine(text []byte, end byte) (line, rest []byte) {
	line, rest, _ = bytes.Cut(text, []byte{end})
	return trimLineEnd(line), rest
}

func trimLineEnd(line []byte) []byte {
	for len(line) > 0 && (line[len(line)-1] == '\n' || line[len(line)-1] == '\r' || line[len(line)-1] == dosEOF) {
		line = line[:len(line)-1]
	}
	return line
}

// isBlank reports whether line is empty or a spreadsheet's row of empty cells.
func isBlank(line []byte) bool { return len(bytes.TrimLeftFunc(line, isAnySeparator)) == 0 }

func isAnySeparator(r rune) bool {
	return r == ' ' || r == '\t' || r == ',' || r == ';' || r == '|' || r == '"' || r == '\r' || r == '\n'
}

// Only the ASCII space and tab separate: any other space can be a word.
func isBlankByte(c byte) bool { return c == ' ' || c == '\t' }

// These two run for every number, and bytes.Trim is slower.
func trimLeftBlanks(text []byte) []byte {
	for len(text) > 0 && isBlankByte(text[0]) {
		text = text[1:]
	}
	return text
}

func trimRightBlanks(text []byte) []byte {
	for len(text) > 0 && isBlankByte(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

func splitBlanks(text []byte) [][]byte {
	return bytes.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '\t' })
}

// isNumber reports whether field is a number with either decimal mark.
func isNumber(field []byte) bool {
	mark := byte('.')
	if bytes.IndexByte(field, ',') >= 0 {
		mark = ','
	}
	_, ok := decimal.Parse(field, mark)
	return ok
}

func isFraction(field []byte) bool { return bytes.ContainsAny(field, ".,") && isNumber(field) }

func isDigits(field []byte) bool {
	return len(field) > 0 && !slices.ContainsFunc(field, func(c byte) bool { return c < '0' || c > '9' })
}

// decimalMark returns the mark that most of the numbers use. One file has one
// mark, so that "1,234" among decimal points is an error and not a guess.
func decimalMark(numbers [][]byte) byte {
	with := func(mark byte) int {
		return countFunc(numbers, func(field []byte) bool { return bytes.IndexByte(field, mark) >= 0 })
	}
	if with(',') > with('.') {
		return ','
	}
	return '.'
}

func parseNumber(field []byte, mark byte) (float32, error) {
	value, ok := decimal.Parse(field, mark)
	switch {
	case ok:
		return value, nil
	case len(field) == 0:
		return 0, base.Malformed("a number is missing (pandas writes NaN as an empty cell)")
	case isNumber(field), bytes.ContainsRune(field, '.') && isNumber(bytes.ReplaceAll(field, []byte(","), nil)):
		return 0, base.Malformed("%s does not match the file's decimal mark %q; "+
			"use one mark, and no thousands separators", base.Excerpt(field), mark)
	}
	return 0, base.Malformed("%s is not a number", base.Excerpt(field))
}

// parseList fills vector from numbers between commas or spaces, as in "[1, 2]".
func parseList(list []byte, vector []float32) error {
	count := 0
	for rest := trimBrackets(list); len(rest) > 0; count++ {
		value, n := decimal.Scan(rest, '.')
		if n == 0 || n < len(rest) && !isListSeparator(rest[n]) {
			n = slices.IndexFunc(rest, isListSeparator)
			if n < 0 {
				n = len(rest)
			}
			var err error
			value, err = parseNumber(bytes.Trim(rest[:n], `"`), '.')
			if err != nil {
				return err
			}
		}
		if count < len(vector) {
			vector[count] = value
		}
		rest = trimLeftSpace(rest[n:])
		if len(rest) > 0 && rest[0] == ',' {
			rest = trimLeftSpace(rest[1:])
		}
	}
	if count != len(vector) {
		return widthError(count, len(vector))
	}
	return nil
}

// listLength returns how many numbers text lists, or 0 if it is no such list.
func listLength(text []byte) int {
	items := listItems(text)
	if countFunc(items, isNumber) < len(items) {
		return 0
	}
	return len(items)
}

func listItems(list []byte) [][]byte { return bytes.FieldsFunc(trimBrackets(list), isAnySeparator) }

func trimBrackets(list []byte) []byte {
	if n := len(list); n >= 2 && (list[0] == '[' && list[n-1] == ']' || list[0] == '{' && list[n-1] == '}') {
		list = list[1 : n-1]
	}
	return trimLeftSpace(list)
}

func isListSeparator(c byte) bool { return c == ',' || isListSpace(c) }

// NumPy wraps a long array over several lines.
func isListSpace(c byte) bool { return isBlankByte(c) || c == '\n' || c == '\r' }

func trimLeftSpace(text []byte) []byte {
	for len(text) > 0 && isListSpace(text[0]) {
		text = text[1:]
	}
	return text
}

func widthError(found, dimensions int) error {
	return base.Malformed("the row has %s, but the file's vectors have %d", base.Plural(found, "number"), dimensions)
}
