package text

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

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
	named  bool // the rows are objects with the same names
	key    string
	vector []string
	asked  base.Columns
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

func inferJSONLines(before preamble, sample []sampleLine, asked base.Columns) (textLayout, error) {
	first := sample[0]
	var scalars, lists []string
	for name, value := range jsonMembers(first.text) {
		switch {
		case value[0] == '{' && name == nil:
			return textLayout{}, errJSONDocument
		case value[0] == '[' && slices.ContainsFunc(listItems(value), isNumber):
			lists = append(lists, string(jsonName(name)))
		case value[0] == '"', isNumber(value):
			scalars = append(scalars, string(jsonName(name)))
		}
	}
	layout := before.layout(first)
	parser := &jsonParser{asked: asked}
	layout.format, layout.parser = base.JSONLines, parser
	isObject, named := base.HasPrefix(trimJSONSpace(first.text), "{"), len(asked.Names()) > 0
	switch {
	case len(scalars) == 0 && len(lists) > 1 && !named:
		return layout, errJSONDocument
	case isObject && (len(scalars) > 0 || len(lists) == 0 || named):
		layout.header.Names = jsonNames(sample)
		if err := parser.chooseProperties(scalars, lists, layout.header.Names); err != nil {
			return layout, atLine(first, err)
		}
		layout.header.Key = parser.key
	case len(lists) == 0:
		return layout, base.Errorf(base.ErrFormat,
			`line %d: expected a "word" and a "vector" that is an array of numbers, in %s`,
			first.number, base.Excerpt(first.text))
	}
	if asked.Text != "" {
		return layout, nil
	}
	layout.dimensions = parser.dimensions(first.text)
	return layout, base.CheckDimensions(int64(layout.dimensions))
}

// jsonNames lists the properties of the first rows.
func jsonNames(sample []sampleLine) (names []string) {
	seen := map[string]bool{}
	for _, line := range sample {
		if !isJSONRow(line.text) {
			continue
		}
		for _, member := range appendMembers(nil, line.text) {
			if name := string(member.name); !seen[name] {
				names, seen[name] = append(names, name), true
			}
		}
	}
	return names
}

// chooseProperties finds the key and the vector among the first row's scalars and lists, unless they are given.
func (p *jsonParser) chooseProperties(scalars, lists, names []string) error {
	p.named, p.key, p.vector = true, p.asked.Key, p.asked.Vector
	required := base.Columns{Key: p.key, Vector: p.vector, Text: p.asked.Text}.Names()
	if err := base.CheckNames(required, names); err != nil || p.asked.Text != "" {
		return err
	}
	if len(p.vector) == 0 {
		name, ok := chooseField(lists, vectorNames)
		if !ok {
			return base.Errorf(base.ErrFormat, `expected a "word" and a "vector" that is an array of numbers, `+
				"among %s; name the vector with VECTOR (a), or a text to embed with TEXT", base.ListColumns(names))
		}
		p.vector = []string{name}
	}
	if p.key == "" {
		inVector := func(name string) bool { return base.IndexName(p.asked.Vector, name) >= 0 }
		name, ok := chooseField(slices.DeleteFunc(scalars, inVector), wordNames)
		if !ok {
			return base.Errorf(base.ErrFormat, `expected a "word" among %s; name the key with KEY`,
				base.ListColumns(names))
		}
		p.key = name
	}
	return nil
}

func (p *jsonParser) dimensions(line []byte) int {
	if !p.named {
		_, list := unnamedParts(line)
		return len(listItems(list))
	}
	if len(p.vector) > 1 {
		return len(p.vector)
	}
	if list := take(appendMembers(nil, line), p.vector[0]); base.HasPrefix(list, "[") {
		return len(listItems(list))
	}
	return 1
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
	if !p.named {
		word, list := unnamedParts(line)
		if err := parseJSONList(list, line, vector); err != nil {
			return err
		}
		return appendJSONKey(out, word, line)
	}
	if !base.HasPrefix(trimJSONSpace(line), "{") {
		return base.Malformed("expected an object, as on the first line, in %s", base.Excerpt(line))
	}
	out.members = appendMembers(out.members[:0], line)
	if err := p.parseVector(out.members, line, vector); err != nil {
		return err
	}
	if p.asked.Text == "" || p.key != "" {
		if err := appendJSONKey(out, take(out.members, p.key), line); err != nil {
			return fmt.Errorf("%w; the key is %s", err, base.Excerpt(p.key))
		}
	}
	p.appendCells(out)
	return nil
}

func (p *jsonParser) parseVector(members []jsonMember, line []byte, vector []float32) (err error) {
	for i, name := range p.vector {
		value := take(members, name)
		if len(p.vector) == 1 && (len(vector) > 1 || len(p.asked.Vector) == 0 || base.HasPrefix(value, "[")) {
			return parseJSONList(value, line, vector)
		}
		vector[i], err = parseNumber(bytes.Trim(value, `"`), '.')
		if err != nil {
			return base.Malformed("expected one number in %s, in %s", base.Excerpt(name), base.Excerpt(line))
		}
	}
	return nil
}

func parseJSONList(list, line []byte, vector []float32) error {
	if !base.HasPrefix(list, "[") {
		return base.Malformed("expected one array of numbers, as on the first line, in %s", base.Excerpt(line))
	}
	return parseList(list, vector)
}

func appendJSONKey(out *parsed, word, line []byte) error {
	switch {
	case base.HasPrefix(word, `"`):
		out.words = appendJSONText(out.words, word[1:len(word)-1])
	case isNumber(word):
		out.words = append(out.words, word...)
	default:
		return base.Malformed("expected one word, as on the first line, in %s", base.Excerpt(line))
	}
	return nil
}

// unnamedParts returns the JSON of the word and vector in {"cat": [0.1]} or ["cat", [0.1]].
// Both are nil if either comes twice.
func unnamedParts(line []byte) (word, list []byte) {
	for _, value := range jsonMembers(line) {
		switch isList := value[0] == '['; {
		case isList && list != nil, !isList && word != nil:
			return nil, nil
		case isList:
			list = value
		default:
			word = value
		}
	}
	if start := bytes.IndexByte(line, '"'); word == nil && start >= 0 && base.HasPrefix(trimJSONSpace(line), "{") {
		word = line[start : start+jsonLength(line[start:])]
	}
	return word, list
}
