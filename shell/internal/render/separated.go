package render

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/cluedb/cluedb/query"
	"github.com/cluedb/cluedb/shell/internal/display"
)

// appendRecord adds a line of CSV or TSV with every value of a row, unrounded.
func appendRecord(b []byte, format string, row query.Fields) ([]byte, error) {
	separator, encode := ",", csvField
	if format == "tsv" {
		separator, encode = "\t", tsvField
	}
	fields := make([]string, len(row))
	for i, field := range row {
		text, err := exactText(field.Value)
		if err != nil {
			return b, err
		}
		fields[i] = encode(text)
	}
	// Readers would skip a blank line.
	return fmt.Appendln(b, cmp.Or(strings.Join(fields, separator), `""`)), nil
}

func appendHeader(b []byte, format string, columns int, name func(int) string) []byte {
	header := make(query.Fields, columns)
	for i := range header {
		header[i].Value = name(i)
	}
	b, _ = appendRecord(b, format, header) // Text cannot fail.
	return b
}

func exactText(value any) (string, error) {
	switch v := value.(type) {
	case nil:
		return "", nil
	case string:
		// An apostrophe keeps a spreadsheet from running the word as a formula.
		if start := strings.TrimLeft(v, " \t\r\n"); start != "" && strings.IndexByte("=+-@", start[0]) >= 0 {
			return "'" + v, nil
		}
		return v, nil
	case int, float32, float64, bool:
		text, err := json.Marshal(v)
		return string(text), err
	}
	// A list or an object is cut out of a row's JSON, so that both formats write it alike.
	row, err := appendJSON(nil, query.Fields{{Value: value}})
	return strings.TrimSuffix(strings.TrimPrefix(string(row), `{"":`), "}"), err
}

func csvField(s string) string {
	s = display.EscapeExcept(s, "\n\t")
	// Some spreadsheets split at a semicolon or a tab as well.
	if strings.ContainsAny(s, ",;\t\n\"") || strings.TrimSpace(s) != s {
		return quoted(s)
	}
	return s
}

// tsvField keeps a row on one line, for cut and awk. Only a leading quote would
// mislead the readers that take TSV for CSV.
func tsvField(s string) string {
	s = display.Escape(strings.ReplaceAll(s, `\`, `\\`))
	if strings.HasPrefix(s, `"`) {
		return quoted(s)
	}
	return s
}

func quoted(s string) string { return `"` + strings.ReplaceAll(s, `"`, `""`) + `"` }
