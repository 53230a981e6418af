package text

import (
	"bytes"
	"encoding/json"
	"io"
	"regexp"
	"slices"

	"github.com/cluedb/cluedb/store/plaintext"
	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

// ParseWords reads the word list of an array with this many rows, from JSON or from lines.
func ParseWords(data []byte, rows int64) ([]string, error) {
	data, _ = io.ReadAll(plaintext.NewReader(bytes.NewReader(data))) // Reading from memory cannot fail.
	if IsJSONStart(data) && json.Valid(data) {
		return parseJSONWords(data)
	}
	var words []string
	count := 0
	for end := lineEnd(data); len(data) > 0; {
		var line []byte
		line, data = cutLine(data, end)
		line = bytes.Trim(line, " ")
		if len(line) == 0 {
			continue
		}
		if int64(count) <= rows { // One more than rows may be a header.
			words = append(words, string(line))
		}
		count++
	}
	if int64(count-1) == rows && isWordListHeader(words[0]) {
		words, count = words[1:], count-1
	}
	if int64(count) != rows {
		return nil, base.WordCountError(count, rows)
	}
	return stripDecoration(words), nil
}

func isWordListHeader(line string) bool {
	fields := bytes.FieldsFunc([]byte(line), isAnySeparator)
	return slices.ContainsFunc(fields, isWordName) || len(fields) == 1 && string(fields[0]) == "0"
}

// wordDecorations match what tools put around every word of a list.
var wordDecorations = []*regexp.Regexp{
	regexp.MustCompile(`(?s)^\d+[\t,;](.+)$`),    // a row number
	regexp.MustCompile(`(?s)^(.+)[ \t,;]\d+$`),   // a count or a row number
	regexp.MustCompile(`(?s)^(.+?)[\t,;]+$`),     // empty cells
	regexp.MustCompile(`(?s)^"((?:[^"]|"")+)"$`), // quotes
}

func stripDecoration(words []string) []string {
	for _, decoration := range wordDecorations {
		differs := func(word string) bool { return !decoration.MatchString(word) }
		if len(words) < 2 || slices.ContainsFunc(words, differs) {
			continue
		}
		for i, word := range words {
			words[i] = decoration.FindStringSubmatch(word)[1]
		}
	}
	return words
}

// parseJSONWords reads an array of words, or an object from word to row.
func parseJSONWords(data []byte) ([]string, error) {
	var words []string
	if json.Unmarshal(data, &words) == nil {
		return words, nil
	}
	var rows map[string]int
	if json.Unmarshal(data, &rows) != nil {
		return nil, base.Malformed("expected an array of words, or an object from each word to its row")
	}
	words = make([]string, len(rows))
	for word, row := range rows {
		if row < 0 || row >= len(words) || words[row] != "" {
			return nil, base.Malformed("the rows are not numbered 0 to %d: %s has %d",
				len(words)-1, base.Excerpt(word), row)
		}
		words[row] = word
	}
	return words, nil
}
