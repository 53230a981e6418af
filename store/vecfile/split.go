package vecfile

import "bytes"

// lineEnd returns the byte that ends text's lines: CR only on its own, as old
// Mac programs write it. Otherwise a CR may be part of a word.
func lineEnd(text []byte) byte {
	if bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(text, '\r') >= 0 {
		return '\r'
	}
	return '\n'
}

// trimLineEnd removes line ends, and the Ctrl-Z that ends a DOS file.
func trimLineEnd(line []byte) []byte {
	for len(line) > 0 && (line[len(line)-1] == '\n' || line[len(line)-1] == '\r' || line[len(line)-1] == 0x1a) {
		line = line[:len(line)-1]
	}
	return line
}

// cutLine returns text's first line, without its end, and the rest.
func cutLine(text []byte, end byte) (line, rest []byte) {
	if i := bytes.IndexByte(text, end); i >= 0 {
		return trimLineEnd(text[:i]), text[i+1:]
	}
	return trimLineEnd(text), nil
}

// isBlank reports whether line is empty or a spreadsheet's row of empty cells.
func isBlank(line []byte) bool {
	for _, c := range line {
		if !isAnySeparator(rune(c)) {
			return false
		}
	}
	return true
}

func isAnySeparator(r rune) bool {
	switch r {
	case ' ', '\t', ',', ';', '|', '"', '\r', '\n':
		return true
	}
	return false
}

// Only the ASCII space and tab separate: any other space can be a word.
func isBlankByte(c byte) bool { return c == ' ' || c == '\t' }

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
