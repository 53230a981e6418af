package stmt

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
)

// Fields are named values in a fixed order.
type Fields []Field

// A Field is a named value.
type Field struct {
	Name  string
	Value any
}

// Get returns the value of the given name, or nil.
func (f Fields) Get(name string) any {
	if i := slices.IndexFunc(f, func(field Field) bool { return field.Name == name }); i >= 0 {
		return f[i].Value
	}
	return nil
}

// Named makes fields of names and values that alternate, as in Named("model", name, "words", n).
func Named(pairs ...any) Fields { return With(Fields{}, pairs...) }

// With appends names and values that alternate.
func With(fields Fields, pairs ...any) Fields {
	for pair := range slices.Chunk(pairs, 2) {
		fields = append(fields, Field{pair[0].(string), pair[1]})
	}
	return fields
}

// NameRow returns a row with each value under its column's name.
func NameRow(columns []Column, row []any) Fields {
	fields := make(Fields, len(columns))
	for i, column := range columns {
		fields[i] = Field{column.Name, row[i]}
	}
	return fields
}

// Scan copies the fields into the struct or map that dest points to, as encoding/json would
// from their JSON. So a null leaves its destination alone, and a value that does not fit is an error.
func (f Fields) Scan(dest any) error { return Scan(f, dest) }

// Scan copies a value of a result into dest, by way of JSON.
func Scan(value, dest any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, dest)
}

// MarshalJSON writes an object with the fields in their order. A nil list is [], not null.
func (f Fields) MarshalJSON() ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	write := func(value any, then byte) error {
		if err := encoder.Encode(value); err != nil {
			return err
		}
		b.Bytes()[b.Len()-1] = then // in place of the encoder's newline
		return nil
	}
	b.WriteByte('{')
	for _, field := range f {
		if list, ok := field.Value.([]string); ok && list == nil {
			field.Value = []string{}
		}
		if err := errors.Join(write(field.Name, ':'), write(field.Value, ',')); err != nil {
			return nil, err
		}
	}
	return append(bytes.TrimSuffix(b.Bytes(), []byte(",")), '}'), nil
}
