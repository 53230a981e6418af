package store

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/cluedb/cluedb/store/internal/fault"
)

// A Record is a key with its vector and its fields, as it is written.
type Record struct {
	Key    string
	Vector []float32
	// Fields holds strings, bools and numbers of any Go type. A nil value is a missing field, which is NULL.
	Fields map[string]any
}

// Fields are the named values of a stored record: text, numbers and booleans. They never
// change, reading them allocates nothing, and == compares them. The zero value has none.
type Fields struct {
	// For each field in order of name: the name's length in a byte, the name, the kind in a
	// byte, the value's length as a uvarint, and the value.
	encoded string
}

// A Kind is the type of a field. In a model, all fields of one name have the same kind.
type Kind uint8

// The kinds. A Number is a finite float64.
const (
	Text Kind = iota + 1
	Number
	Bool
)

func (k Kind) String() string {
	if k < Text || k > Bool {
		return "unknown"
	}
	return [...]string{Text: "text", Number: "number", Bool: "boolean"}[k]
}

// A field is one entry of Fields, with its value still encoded.
type field struct {
	name  string
	kind  Kind
	value string
}

// cutField splits the first field off. ok is false at the end, or if the encoding is damaged.
func cutField(encoded string) (f field, rest string, ok bool) {
	if len(encoded) < 3 || len(encoded) < int(encoded[0])+3 {
		return f, encoded, false
	}
	end := 1 + int(encoded[0])
	f.name, f.kind, rest = encoded[1:end], Kind(encoded[end]), encoded[end+1:]
	size, n := binary.Uvarint([]byte(rest[:min(len(rest), binary.MaxVarintLen32)]))
	if n <= 0 || size > uint64(len(rest)-n) {
		return f, encoded, false
	}
	f.value = rest[n : n+int(size)]
	return f, rest[n+int(size):], true
}

func (f Fields) each(yield func(field) bool) {
	for next, rest, ok := cutField(f.encoded); ok && yield(next); {
		next, rest, ok = cutField(rest)
	}
}

func (f Fields) find(name string) field {
	for next := range f.each {
		if next.name == name {
			return next
		}
	}
	return field{}
}

func (f field) number() float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64([]byte(f.value)))
}

func (f field) decode() any {
	switch f.kind {
	case Text:
		return f.value
	case Number:
		return f.number()
	case Bool:
		return f.value != ""
	}
	return nil
}

// Get returns a field as a string, a float64 or a bool, or nil if it is missing.
func (f Fields) Get(name string) any { return f.find(name).decode() }

// Text returns a text field, or "" if there is none of that name.
func (f Fields) Text(name string) string {
	if found := f.find(name); found.kind == Text {
		return found.value
	}
	return ""
}

// Number returns a number field, or NaN if there is none of that name. Like NULL, NaN is
// neither below, equal to nor above any number.
func (f Fields) Number(name string) float64 {
	if found := f.find(name); found.kind == Number {
		return found.number()
	}
	return math.NaN()
}

// Bool returns a boolean field, or false if there is none of that name.
func (f Fields) Bool(name string) bool {
	found := f.find(name)
	return found.kind == Bool && found.value != ""
}

// Has reports whether there is a field of this name.
func (f Fields) Has(name string) bool { return f.find(name).kind != 0 }

// Equal is ==, for packages that compare values by such a method.
func (f Fields) Equal(other Fields) bool { return f == other }

// Map returns the fields in a new map, as a [Record] takes them.
func (f Fields) Map() map[string]any {
	values := map[string]any{}
	for next := range f.each {
		values[next.name] = next.decode()
	}
	return values
}

// MarshalJSON writes an object.
func (f Fields) MarshalJSON() ([]byte, error) { return json.Marshal(f.Map()) }

// UnmarshalJSON reads an object.
func (f *Fields) UnmarshalJSON(data []byte) (err error) {
	var values map[string]any
	if err := json.Unmarshal(data, &values); err != nil {
		return err
	}
	*f, err = encodeFields(values)
	return err
}

// String returns the fields as fmt prints a map, or nothing if there are none.
func (f Fields) String() string {
	if f.encoded == "" {
		return ""
	}
	return fmt.Sprint(f.Map())
}

func encodeFields(values map[string]any) (Fields, error) {
	if len(values) == 0 {
		return Fields{}, nil
	}
	var b []byte
	for _, name := range slices.Sorted(maps.Keys(values)) {
		kind, value, err := encodeValue(reflect.ValueOf(values[name]))
		if err != nil {
			return Fields{}, fmt.Errorf("field %.100q: %w", name, err)
		}
		if err := validateName("a field", name); err != nil {
			return Fields{}, err
		}
		if kind != 0 {
			b = append(append(append(b, byte(len(name))), name...), byte(kind))
			b = append(binary.AppendUvarint(b, uint64(len(value))), value...)
		}
		if len(b) > MaxFieldBytes {
			return Fields{}, invalid("a record's fields take at most %d KiB, and %q goes past that",
				MaxFieldBytes>>10, name)
		}
	}
	return Fields{string(b)}, nil
}

// encodeValue returns no kind for nil.
func encodeValue(v reflect.Value) (Kind, string, error) {
	const maxExact = 1 << 53
	var number float64
	switch {
	case !v.IsValid():
		return 0, "", nil
	case v.Type() == reflect.TypeFor[json.Number]():
		return encodeJSONNumber(json.Number(v.String()))
	case v.Kind() == reflect.String:
		return Text, v.String(), nil
	case v.Kind() == reflect.Bool && v.Bool():
		return Bool, "\x01", nil
	case v.Kind() == reflect.Bool:
		return Bool, "", nil
	case v.CanInt() && -maxExact <= v.Int() && v.Int() <= maxExact:
		number = float64(v.Int())
	case v.CanUint() && v.Uint() <= maxExact:
		number = float64(v.Uint())
	case v.CanInt(), v.CanUint():
		return 0, "", invalid("%v is past 2^53, so a number would round it; store it as text", v)
	case !v.CanFloat():
		return 0, "", invalid("a value is a string, a number or a bool, not %s", v.Type())
	case math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0):
		return 0, "", invalid("a number must be finite; nil stands for a missing one")
	case v.Float() != 0 && v.Kind() == reflect.Float32:
		// float32(19.99) means 19.99, not 19.989999771118164.
		number, _ = strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', -1, 32), 64)
	case v.Float() != 0: // -0 becomes 0, so that equal fields have equal bytes.
		number = v.Float()
	}
	return Number, string(binary.LittleEndian.AppendUint64(nil, math.Float64bits(number))), nil
}

// encodeJSONNumber keeps a json.Number, which is a string to Go, from becoming text.
func encodeJSONNumber(n json.Number) (Kind, string, error) {
	if whole, err := n.Int64(); err == nil {
		return encodeValue(reflect.ValueOf(whole))
	}
	number, err := n.Float64()
	if err != nil {
		return 0, "", invalid("%.40q is not a finite number", n)
	}
	return encodeValue(reflect.ValueOf(number))
}

// decodeFields checks the encoding of fields from disk, so that reading them cannot fail.
func decodeFields(encoded string) (Fields, error) {
	for rest, previous := encoded, ""; rest != ""; {
		f, after, ok := cutField(rest)
		if !ok || f.name <= previous || !f.valid() || len(encoded) > MaxFieldBytes {
			return Fields{}, fault.Corrupt("a record's fields are unreadable")
		}
		rest, previous = after, f.name
	}
	return Fields{encoded}, nil
}

func (f field) valid() bool {
	switch f.kind {
	case Number:
		return len(f.value) == 8 && !math.IsNaN(f.number()) && !math.IsInf(f.number(), 0)
	case Bool:
		return f.value == "" || f.value == "\x01"
	}
	return f.kind == Text
}

// A Column is a field that some record of a model has, or once had.
type Column struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
}

// A schema lists a model's columns in the order that they first came. It only grows, so a
// statement that names a field stays valid after the last record with it is deleted.
type schema []Column

// with returns the schema with any new columns of f. It never changes s.
func (s schema) with(f Fields) (_ schema, err error) {
	for next := range f.each {
		i := slices.IndexFunc(s, func(c Column) bool { return c.Name == next.name })
		if i < 0 {
			s, err = s.withColumn(Column{strings.Clone(next.name), next.kind})
		} else if s[i].Kind != next.kind {
			err = invalid("field %q has the type %v in this model, so it cannot take the %v %.40q",
				next.name, s[i].Kind, next.kind, fmt.Sprint(next.decode()))
		}
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s schema) withColumn(c Column) (schema, error) {
	// Statements ignore the case of a name.
	twin := slices.IndexFunc(s, func(other Column) bool { return strings.EqualFold(other.Name, c.Name) })
	switch {
	case twin >= 0:
		return nil, invalid("the fields %q and %q differ only in case", s[twin].Name, c.Name)
	case len(s) == MaxFields:
		return nil, invalid("a model has at most %d fields, and %q would be one more", MaxFields, c.Name)
	case c.Kind < Text || c.Kind > Bool:
		return nil, invalid("field %q has no known type", c.Name)
	}
	return append(slices.Clip(s), c), validateName("a field", c.Name)
}
