package vecfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cluedb/cluedb/store/vecfile/internal/text"
)

// An encoder spells the rows of one format.
type encoder struct {
	appendHeader func(b []byte, rows, dimensions int) []byte // may be nil
	appendRow    func(b []byte, word string, vector []float32) []byte
	holds        func(word string) bool // nil if it holds any word
}

var encoders = map[Format]encoder{
	Word2Vec:       {appendCountHeader, appendTextRow, holdsInText},
	GloVe:          {nil, appendTextRow, holdsInText},
	Word2VecBinary: {appendCountHeader, appendBinaryRow, func(word string) bool { return !strings.ContainsAny(word, " \n\x00") }},
	CSV:            {appendCSVHeader, appendCSVRow, func(word string) bool { return !strings.Contains(word, "\n") }},
	JSONLines:      {nil, appendJSONRow, nil},
	NumPy:          {appendNpyHeader, func(b []byte, _ string, vector []float32) []byte { return appendFloat32s(b, vector) }, nil},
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
	return append(appendFloat32s(append(append(b, word...), ' '), vector), '\n')
}

func appendCSVHeader(b []byte, _, dimensions int) []byte {
	b = append(b, "word"...)
	for i := range dimensions {
		b = fmt.Appendf(b, ",%s%d", text.CSVNumberPrefix, i+1)
	}
	return append(b, '\n')
}

func appendCSVRow(b []byte, word string, vector []float32) []byte {
	word = guardFormula(word)
	if strings.ContainsAny(word, "\",;| \t\r") {
		word = `"` + strings.ReplaceAll(word, `"`, `""`) + `"`
	}
	return append(appendNumbers(append(append(b, word...), ','), vector, ','), '\n')
}

// guardFormula makes a spreadsheet show a word such as "=1+1" rather than run it.
func guardFormula(word string) string {
	if text.IsFormula([]byte(word)) {
		return "'" + word
	}
	return word
}

func appendJSONRow(b []byte, word string, vector []float32) []byte {
	b = append(b, `{"word":"`...)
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
	return append(appendNumbers(append(b, `","vector":[`...), vector, ','), "]}\n"...)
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

func appendFloat32s(b []byte, vector []float32) []byte {
	for _, value := range vector {
		b = binary.LittleEndian.AppendUint32(b, math.Float32bits(value))
	}
	return b
}
