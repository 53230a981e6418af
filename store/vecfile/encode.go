package vecfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cluedb/cluedb/store/vecfile/internal/tensor"
	"github.com/cluedb/cluedb/store/vecfile/internal/text"
)

func appendNpyHeader(b []byte, rows, dimensions int) []byte {
	const version, alignment = "\x01\x00", 64
	text := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d), }", rows, dimensions)
	unpadded := len(tensor.NpyMagic) + len(version) + 2 + len(text) + 1
	text += strings.Repeat(" ", (alignment-unpadded%alignment)%alignment) + "\n"
	return append(binary.LittleEndian.AppendUint16(append(b, tensor.NpyMagic+version...), uint16(len(text))), text...)
}

// An encoder writes the rows of one format.
type encoder struct {
	appendHeader func(b []byte, rows, dimensions int) []byte // may be nil
	appendRow    func(b []byte, word string, vector []float32) []byte
	holds        func(word string) bool // nil if it holds any word
}

var encoders = map[Format]encoder{
	Word2Vec:       {appendCountHeader, appendTextRow, holdsInText},
	GloVe:          {nil, appendTextRow, holdsInText},
	Word2VecBinary: {appendCountHeader, appendBinaryRow, without(" \n\x00")},
	CSV:            {appendCSVHeader, appendCSVRow, without("\n")},
	JSONLines:      {nil, appendJSONRow, nil},
	NumPy:          {appendNpyHeader, appendFloats, nil},
}

func without(chars string) func(string) bool {
	return func(word string) bool { return !strings.ContainsAny(word, chars) }
}

// holdsInText refuses spaces, which we could read back but gensim could not.
func holdsInText(word string) bool {
	return !strings.ContainsAny(word, " \n") && (!strings.Contains(word, "\t") || strings.Trim(word, "\t") == "")
}

func appendCountHeader(b []byte, rows, dimensions int) []byte {
	return fmt.Appendf(b, "%d %d\n", rows, dimensions)
}

func appendTextRow(b []byte, word string, vector []float32) []byte {
	return append(appendNumbers(append(append(b, word...), ' '), vector, ' '), '\n')
}

func appendBinaryRow(b []byte, word string, vector []float32) []byte {
	return append(appendFloats(append(append(b, word...), ' '), word, vector), '\n')
}

func appendCSVHeader(b []byte, _, dimensions int) []byte {
	b = append(b, "word"...)
	for i := range dimensions {
		b = fmt.Appendf(b, ",%s%d", text.CSVNumberPrefix, i+1)
	}
	return append(b, '\n')
}

func appendCSVRow(b []byte, word string, vector []float32) []byte {
	if text.IsFormula([]byte(word)) {
		word = "'" + word // A spreadsheet then shows a word such as "=1+1" rather than running it.
	}
	if strings.ContainsAny(word, "\",;| \t\r") {
		word = `"` + strings.ReplaceAll(word, `"`, `""`) + `"`
	}
	return append(appendNumbers(append(append(b, word...), ','), vector, ','), '\n')
}

func appendJSONRow(b []byte, word string, vector []float32) []byte {
	b = appendJSONString(append(b, `{"word":`...), word)
	return append(appendNumbers(append(b, `,"vector":[`...), vector, ','), "]}\n"...)
}

// appendJSONString keeps bytes that are not UTF-8, which encoding/json would replace.
func appendJSONString(b []byte, word string) []byte {
	b = append(b, '"')
	for len(word) > 0 {
		r, size := utf8.DecodeRuneInString(word)
		switch {
		case r == utf8.RuneError && size == 1:
			b = fmt.Appendf(b, `\u%04x`, text.EscapedByte+int(word[0]))
		case r < ' ', r == '\u0085', r == '\u2028', r == '\u2029': // Some programs end lines at the last three.
			b = fmt.Appendf(b, `\u%04x`, r)
		case r == '"', r == '\\':
			b = append(b, '\\', byte(r))
		default:
			b = append(b, word[:size]...)
		}
		word = word[size:]
	}
	return append(b, '"')
}

func appendNumbers(b []byte, vector []float32, separator byte) []byte {
	for i, value := range vector {
		if i > 0 {
			b = append(b, separator)
		}
		start := len(b)
		b = strconv.AppendFloat(b, float64(value), 'g', -1, 32)
		// Without a point, Python reads -0 as the integer 0.
		if !bytes.ContainsAny(b[start:], ".e") {
			b = append(b, ".0"...)
		}
	}
	return b
}

// appendFloats writes a row without its word.
func appendFloats(b []byte, _ string, vector []float32) []byte {
	b, _ = binary.Append(b, binary.LittleEndian, vector) // It cannot fail for floats.
	return b
}
