package text

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

// A jsonMember is a property of a row, or of its metadata.
type jsonMember struct {
	name, value []byte
	nested      bool
	used        bool // as the key or in the vector
}

// MetadataName is the property whose own properties are fields, as in the exports of Chroma and Pinecone.
const MetadataName = "metadata"

// appendMembers appends the properties of a valid JSON object, with those of its metadata in place of that.
func appendMembers(members []jsonMember, object []byte) []jsonMember {
	for name, value := range jsonMembers(object) {
		if value[0] != '{' || !bytes.EqualFold(name, []byte(MetadataName)) {
			members = append(members, jsonMember{name: jsonName(name), value: value})
			continue
		}
		for name, value := range jsonMembers(value) {
			members = append(members, jsonMember{name: jsonName(name), value: value, nested: true})
		}
	}
	return members
}

func jsonName(name []byte) []byte {
	if bytes.IndexByte(name, '\\') < 0 {
		return name
	}
	return appendJSONText(nil, name)
}

// take returns the value of a name and marks it as used. It prefers the row's own property to the metadata's,
// and then the same case. It returns nil if there is none, or two that are equally good.
func take(members []jsonMember, name string) []byte {
	best, bestScore, tied := -1, 0, false
	for i, member := range members {
		if !strings.EqualFold(string(member.name), name) {
			continue
		}
		score := 1
		if string(member.name) == name {
			score++
		}
		if !member.nested {
			score += 2
		}
		if score >= bestScore {
			best, bestScore, tied = i, score, score == bestScore
		}
	}
	if best < 0 || tied {
		return nil
	}
	members[best].used = true
	return members[best].value
}

// appendCells passes on the members that may be fields.
func (p *jsonParser) appendCells(out *parsed) {
	hasSpare := func(name []byte, nested bool) bool {
		return slices.ContainsFunc(out.members, func(other jsonMember) bool {
			return !other.used && other.nested == nested && bytes.EqualFold(other.name, name)
		})
	}
	for _, member := range out.members {
		if member.used && (len(p.asked.Fields) == 0 && p.asked.Text == "" || hasSpare(member.name, true)) {
			continue
		}
		name := string(member.name)
		replaced := p.asked.Text != "" && member.value[0] == '[' && base.IndexName(vectorNames, name) >= 0
		if (member.used || replaced) && !p.asked.AsksForField(name) {
			continue
		}
		if member.nested && hasSpare(member.name, false) {
			name = MetadataName + "." + name
		}
		out.cells = append(out.cells, jsonCell(name, member.value))
	}
}

func jsonCell(name string, value []byte) base.Cell {
	c := base.Cell{Name: name, Kind: base.TextCell}
	switch value[0] {
	case 'n':
		c.Kind = base.MissingCell
	case '"':
		c.Text = string(appendJSONText(nil, value[1:len(value)-1]))
		c.Kind = quotedKind(c.Text)
	case '[', '{':
		var compact bytes.Buffer
		_ = json.Compact(&compact, value) // The line is valid.
		c.Text = compact.String()
	default:
		c.Text = string(value)
		c.Kind = cellKind(c.Text, '.')
	}
	return c
}
