package text

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

var (
	jsonStart   = regexp.MustCompile(`^\s*(\{\s*("|$)|\[\s*(["{\[]|$))`)
	vectorNames = []string{"vector", "embedding", "embeddings", "vec", "values"}

	errJSONDocument = base.Refusal("one JSON document, not JSON Lines",
		`write one {"word": "cat", "vector": [0.1, 0.2]} to a line (from an array of those: jq -c '.[]')`)
)

// jsonParser reads one JSON value to a line: an object with a word and a vector,
// {"cat": [0.1]} or ["cat", [0.1]]. encoding/json checks the syntax, but would
// replace invalid bytes in words and turn null into 0, so values are read here.
type jsonParser struct {
	wordField, vectorField string // both "" unless the fields have names
}

// IsJSONStart reports whether line starts like a JSON object or array.
func IsJSONStart(line []byte) bool { return jsonStart.Match(line) }

func isJSONRow(line []byte) bool { return IsJSONStart(line) && json.Valid(line) }

// explainJSON says why text that starts like JSON is not JSON Lines.
func explainJSON(sample []sampleLine) error {
	first := bytes.TrimSpace(sample[0].text)
	if len(first) > 1 && (bytes.HasSuffix(first, []byte("}")) || len(sample) > 1 && json.Valid(sample[1].text)) {
		return fmt.Errorf("line %d: %w", sample[0].number, jsonSyntaxError(first))
	}
	return errJSONDocument
}

func jsonSyntaxError(line []byte) error {
	if bytes.Contains(line, []byte("NaN")) || bytes.Contains(line, []byte("Infinity")) {
		return base.Malformed("invalid JSON: NaN and Infinity are not finite numbers")
	}
	return base.Malformed("invalid JSON: %v", json.Unmarshal(line, new(json.RawMessage)))
}

func inferJSONLines(before preamble, first sampleLine) (textLayout, error) {
	var scalars, lists []string
	for name, value := range jsonMembers(first.text) {
		switch {
		case value[0] == '{' && name == nil:
			return textLayout{}, errJSONDocument
		case value[0] == '[' && slices.ContainsFunc(listItems(value), isNumber):
			lists = append(lists, string(name))
		case value[0] == '"', isNumber(value):
			scalars = append(scalars, string(name))
		}
	}
	parser := &jsonParser{}
	switch {
	case len(scalars) == 0 && len(lists) > 1:
		return textLayout{}, errJSONDocument
	case len(scalars) > 0 || len(lists) == 0:
		var hasWord, hasVector bool
		parser.wordField, hasWord = chooseField(scalars, wordNames)
		parser.vectorField, hasVector = chooseField(lists, vectorNames)
		if !hasWord || !hasVector {
			return textLayout{}, base.Errorf(base.ErrFormat,
				`line %d: expected a "word" and a "vector" that is an array of numbers, in %s`,
				first.number, base.Excerpt(first.text))
		}
	}
	_, list := parser.fields(first.text)
	layout := before.layout(first)
	layout.format, layout.parser, layout.dimensions = base.JSONLines, parser, len(listItems(list))
	return layout, base.CheckDimensions(int64(layout.dimensions))
}

// chooseField returns the only field, or the one with the likeliest name.
func chooseField(fields, likely []string) (string, bool) {
	if len(fields) == 1 {
		return fields[0], true
	}
	for _, name := range likely {
		if i := slices.IndexFunc(fields, func(field string) bool { return strings.EqualFold(field, name) }); i >= 0 {
			return fields[i], true
		}
	}
	return "", false
}

func (p *jsonParser) parse(line []byte, vector []float32, out *parsed) error {
	if !json.Valid(line) {
		return jsonSyntaxError(line)
	}
	word, list := p.fields(line)
	switch {
	case len(list) == 0 || list[0] != '[':
		return base.Malformed("expected one array of numbers, as on the first line, in %s", base.Excerpt(line))
	case len(word) > 0 && word[0] == '"':
		out.words = appendJSONText(out.words, word[1:len(word)-1])
	case isNumber(word):
		out.words = append(out.words, word...)
	default:
		return base.Malformed("expected one word, as on the first line, in %s", base.Excerpt(line))
	}
	return parseList(list, vector)
}

// fields returns the JSON of line's word and vector. Both are nil if either comes twice.
func (p *jsonParser) fields(line []byte) (word, list []byte) {
	named := p.wordField != p.vectorField
	for name, value := range jsonMembers(line) {
		isList := named && string(name) == p.vectorField || !named && value[0] == '['
		isWord := named && string(name) == p.wordField || !named && !isList
		switch {
		case isList && list != nil, isWord && word != nil:
			return nil, nil
		case isWord:
			word = value
		case isList:
			list = value
		}
	}
	if start := bytes.IndexByte(line, '"'); !named && word == nil && start >= 0 &&
		base.HasPrefix(trimJSONSpace(line), "{") {
		word = line[start : start+jsonLength(line[start:])]
	}
	return word, list
}

// jsonMembers yields the unquoted names and the values of a valid JSON object, or nil and each element of an array.
func jsonMembers(text []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) {
		text = trimJSONSpace(text)
		isObject := text[0] == '{'
		if !isObject && text[0] != '[' {
			return
		}
		for rest := trimJSONSpace(text[1:]); rest[0] != '}' && rest[0] != ']'; {
			var name []byte
			if isObject {
				n := jsonLength(rest)
				name, rest = rest[1:n-1], trimJSONSpace(rest[n:])
			}
			n := jsonLength(rest)
			if !yield(name, rest[:n]) {
				return
			}
			rest = trimJSONSpace(rest[n:])
		}
	}
}

// trimJSONSpace skips what comes between values.
func trimJSONSpace(text []byte) []byte { return bytes.TrimLeft(text, " \t\r\n,:") }

// jsonLength returns the length of the valid JSON value that starts text.
func jsonLength(text []byte) int {
	if c := text[0]; c != '"' && c != '[' && c != '{' {
		return bytes.IndexAny(text, " \t\r\n,]}")
	}
	for i, depth := 0, 0; ; i++ {
		switch text[i] {
		case '"':
			for i++; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
}

// EscapedByte plus the value of a byte that is not UTF-8 is the lone surrogate that stands for it, as in Python's
// "surrogateescape".
const EscapedByte = 0xdc00

// appendJSONText appends the text of a valid JSON string, given without its quotes.
func appendJSONText(dst, text []byte) []byte {
	hex := func(digits []byte) rune {
		r, _ := strconv.ParseUint(string(digits[:4]), 16, 16)
		return rune(r)
	}
	for {
		plain, escape, found := bytes.Cut(text, []byte(`\`))
		dst = append(dst, plain...)
		if !found {
			return dst
		}
		if escape[0] != 'u' {
			dst, text = append(dst, "\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, escape[0])]), escape[1:]
			continue
		}
		r := hex(escape[1:])
		text = escape[5:]
		if base.HasPrefix(text, `\u`) {
			if pair := utf16.DecodeRune(r, hex(text[2:])); pair != utf8.RuneError {
				r, text = pair, text[6:]
			}
		}
		if r >= EscapedByte+0x80 && r <= EscapedByte+0xff {
			dst = append(dst, byte(r))
		} else {
			dst = utf8.AppendRune(dst, r)
		}
	}
}
