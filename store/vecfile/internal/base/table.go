package base

import (
	"regexp"
	"slices"
	"strings"
)

// Columns are the options of package vecfile that say what a table's columns are for.
type Columns struct {
	Key, Text              string
	Vector, Fields, AsText []string
}

// Names lists the columns that are asked for by name.
func (c Columns) Names() []string {
	names := slices.Concat([]string{c.Key, c.Text}, c.Vector, c.Fields)
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// AsksForField reports whether the column is to be a field, even if it is also the key or part of the vector.
func (c Columns) AsksForField(name string) bool {
	return name != "" && (strings.EqualFold(c.Text, name) || IndexName(c.Fields, name) >= 0)
}

// IndexName returns the index of name, or else of its first match in another case, or -1.
func IndexName(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// CheckNames returns an error for the first wanted name that is not among a file's columns.
func CheckNames(wanted, columns []string) error {
	for _, name := range wanted {
		if name == "" || IndexName(columns, name) < 0 {
			return Errorf(ErrFormat, "there is no column %s; the file has %s", Excerpt(name), ListColumns(columns))
		}
	}
	return nil
}

// ListColumns is like [ListNames], but keeps the last names too, since a long vector may come before them.
func ListColumns(names []string) string {
	const ends = 10
	var quoted []string
	for i, name := range names {
		if i < ends || i >= len(names)-ends {
			quoted = append(quoted, Excerpt(name))
		} else if i == ends {
			quoted = append(quoted, "...")
		}
	}
	return strings.Join(quoted, ", ")
}

// A TableDecoder is a Decoder whose rows may have more than a key and a vector.
type TableDecoder interface {
	Decoder
	Header() Header
	// Cells returns the rest of the latest row. The slice is valid until the next.
	Cells() []Cell
}

// A Header is what the start of a file says of its columns. It is empty if they have no names.
type Header struct {
	Names []string
	Key   string // the name of the key's column
}

// A Cell is a named value as the file spells it, without quotes or escapes.
type Cell struct {
	Name, Text string
	Kind       CellKind
}

// A CellKind is what a cell looks like alone. The kind of a field depends on its whole column.
type CellKind uint8

// The kinds of cell.
const (
	MissingCell CellKind = iota
	BlankCell            // such as "" or NULL: text among text, and missing among numbers or booleans
	TextCell
	NumberCell // with either decimal mark
	BoolCell
)

var plainName = regexp.MustCompile(`^[\pL_][\pL\d_]*$`)

// ClauseName spells a column's name as it would be typed in a statement.
func ClauseName(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return Excerpt(name)
}
