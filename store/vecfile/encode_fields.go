package vecfile

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cluedb/cluedb/store"
	"github.com/cluedb/cluedb/store/vecfile/internal/text"
)

// fieldModel is a Model whose rows may have fields, such as a [store.Snapshot].
type fieldModel interface {
	Columns() []store.Column
	Entries() iter.Seq[store.Entry]
}

// A source is the part of a Model that one format writes.
type source struct {
	rows, dimensions int
	names            []string // of the fields
	entries          iter.Seq[store.Entry]
}

func newSource(format Format, m Model) source {
	s := source{rows: m.Len(), dimensions: m.Dimensions()}
	s.entries = func(yield func(store.Entry) bool) {
		for word, vector := range m.All() {
			if !yield(store.Entry{Word: word, Vector: vector}) {
				return
			}
		}
	}
	if withFields, ok := m.(fieldModel); ok && format.HoldsFields() {
		for _, column := range withFields.Columns() {
			s.names = append(s.names, column.Name)
		}
		if len(s.names) > 0 {
			s.entries = withFields.Entries()
		}
	}
	return s
}

// first returns s cut short.
func (s source) first(rows int) source {
	all := s.entries
	s.rows = min(s.rows, rows)
	s.entries = func(yield func(store.Entry) bool) {
		left := s.rows
		for entry := range all {
			left--
			if left < 0 || !yield(entry) {
				return
			}
		}
	}
	return s
}

// A fieldEncoder adds fields to the line at the end of b, which is complete without them.
type fieldEncoder func(b []byte, fields store.Fields) []byte

// appendCSVNames adds the fields to the header. Their quotes tell them from the key and the dimensions.
func appendCSVNames(b []byte, names []string) []byte {
	b = b[:len(b)-len("\n")]
	for _, name := range names {
		b = appendCSVText(append(b, ','), name)
	}
	return append(b, '\n')
}

// csvFields quotes all text and nothing else, which keeps "12" from 12, and empty text from a missing value.
func csvFields(names []string) fieldEncoder {
	return func(b []byte, fields store.Fields) []byte {
		b = b[:len(b)-len("\n")]
		for _, name := range names {
			b = appendValue(append(b, ','), fields.Get(name), appendCSVText)
		}
		return append(b, '\n')
	}
}

func appendCSVText(b []byte, value string) []byte {
	b = append(b, '"')
	if text.IsFormula([]byte(value)) {
		b = append(b, '\'')
	}
	return append(append(b, strings.ReplaceAll(value, `"`, `""`)...), '"')
}

// jsonFields writes the fields beside "word" and "vector", or inside "metadata" if one has either of those names.
// The first row has null for those that it lacks, so that a reader meets them all in order.
func jsonFields(names []string) fieldEncoder {
	nested := slices.ContainsFunc(names, func(name string) bool {
		return strings.EqualFold(name, "word") || strings.EqualFold(name, "vector")
	})
	first := true
	return func(b []byte, fields store.Fields) []byte {
		b = b[:len(b)-len("}\n")]
		separator, end := ",", "}\n"
		if nested {
			b, separator, end = append(b, `,"`+text.MetadataName+`":{`...), "", "}}\n"
		}
		for _, name := range names {
			value := fields.Get(name)
			if value == nil && !first {
				continue
			}
			b, separator = append(appendJSONString(append(b, separator...), name), ':'), ","
			if value == nil {
				b = append(b, "null"...)
			}
			b = appendValue(b, value, appendJSONString)
		}
		first = false
		return append(b, end...)
	}
}

// appendValue appends nothing for a missing value.
func appendValue(b []byte, value any, appendText func([]byte, string) []byte) []byte {
	switch value := value.(type) {
	case string:
		return appendText(b, value)
	case bool:
		return strconv.AppendBool(b, value)
	case float64:
		// Past 2^53, plain digits would be read as an identifier that must not be rounded.
		if size := math.Abs(value); size > 1<<53 || size != 0 && size < 1e-6 {
			return strconv.AppendFloat(b, value, 'e', -1, 64)
		}
		return strconv.AppendFloat(b, value, 'f', -1, 64)
	}
	return b
}
