package vecfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cluedb/cluedb/store/plaintext"
)

// wordListSuffix ends the name of the word list that WriteFile writes.
const wordListSuffix = ".words.txt"

// wordListNames returns where the words of the named array may be, likeliest first.
func wordListNames(array string) []string {
	var names []string
	switch array { // numpy.savez numbers the arrays that it is given without names.
	case "arr_0.npy":
		names = append(names, "arr_1.npy")
	case "arr_1.npy":
		names = append(names, "arr_0.npy")
	}
	if array != "" {
		stem := strings.TrimSuffix(array, path.Ext(array))
		for _, suffix := range []string{wordListSuffix, ".words", ".vocab", ".vocab.txt", "_words.txt", "_vocab.txt", ".txt"} {
			names = append(names, stem+suffix)
		}
	}
	for _, stem := range []string{"words", "vocab", "vocabulary", "tokens", "keys"} {
		names = append(names, stem+".txt", stem+".json", stem+".npy")
	}
	return names
}

func (j *job) findWordList(in *input, rows int64) ([]string, error) {
	names, chosen := wordListNames(in.name), j.takeMember()
	switch {
	case chosen != "":
		names = []string{chosen}
	case in.name == "":
		return nil, errorf(ErrMember, "a .npy array has no words; name its word list with MEMBER")
	}
	for _, name := range names {
		data, err := in.beside(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		words, err := parseWordList(data, rows)
		if err != nil {
			return nil, fmt.Errorf("word list %s: %w", excerpt(name), err)
		}
		return words, nil
	}
	return nil, errorf(ErrMember, "a .npy array has no words, and there is no word list %s beside it; "+
		"save one word to a line there, or name the list with MEMBER", excerpt(names[0]))
}

// parseWordList reads exactly rows words from lines, JSON or a NumPy array.
func parseWordList(data []byte, rows int64) (words []string, err error) {
	if !hasPrefix(data, npyMagic) {
		data, _ = io.ReadAll(plaintext.NewReader(bytes.NewReader(data))) // Reading from memory cannot fail.
	}
	switch {
	case hasPrefix(data, npyMagic):
		words, err = parseNpyWords(data)
	case isJSONStart(data) && json.Valid(data):
		words, err = parseJSONWords(data)
	default:
		words, err = parseWordLines(data, rows)
	}
	if err == nil && int64(len(words)) != rows {
		err = wordCountError(len(words), rows)
	}
	return words, err
}

func wordCountError(words int, rows int64) error {
	return malformed("it has %s, but the array has %s", plural(words, "word"), plural(rows, "row"))
}

func parseWordLines(data []byte, rows int64) ([]string, error) {
	var words []string
	count := 0
	for end := lineEnd(data); len(data) > 0; {
		var line []byte
		line, data = cutLine(data, end)
		if line = bytes.Trim(line, " "); len(line) == 0 {
			continue
		}
		if count++; int64(count-1) <= rows { // One more than rows may be a header.
			words = append(words, string(line))
		}
	}
	if int64(count-1) == rows && isWordListHeader(words[0]) {
		words, count = words[1:], count-1
	}
	if int64(count) != rows {
		return nil, wordCountError(count, rows)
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
		if len(words) < 2 || slices.ContainsFunc(words, func(word string) bool { return !decoration.MatchString(word) }) {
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
		return nil, malformed("expected an array of words, or an object from each word to its row")
	}
	words = make([]string, len(rows))
	for word, row := range rows {
		if row < 0 || row >= len(words) || words[row] != "" {
			return nil, malformed("the rows are not numbered 0 to %d: %s has %d", len(words)-1, excerpt(word), row)
		}
		words[row] = word
	}
	return words, nil
}

// parseNpyWords reads an array of fixed-width strings: bytes, or UTF-32.
func parseNpyWords(data []byte) ([]string, error) {
	header, err := parseNpyHeader(data)
	if err != nil {
		return nil, err
	}
	width, unicode := parseCount([]byte(header.kind[1:])), header.kind[0] == 'U'
	if !unicode && header.kind[0] != 'S' || header.bigEndian || len(header.shape) != 1 || width < 1 || width > maxLineBytes {
		return nil, malformed("expected one axis of strings, not type %s and shape %v", header.kind, header.shape)
	}
	if unicode {
		width *= 4
	}
	data = data[header.size:]
	if header.shape[0] > int64(len(data))/width {
		return nil, cutShort(io.EOF, "the array")
	}
	var words []string
	for item := range slices.Chunk(data[:header.shape[0]*width], int(width)) {
		text := item
		if unicode {
			text = nil
			for unit := range slices.Chunk(item, 4) {
				text = utf8.AppendRune(text, rune(le.Uint32(unit)))
			}
		}
		words = append(words, string(bytes.TrimRight(text, "\x00")))
	}
	return words, nil
}
