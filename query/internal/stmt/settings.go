package stmt

import (
	"fmt"
	"strings"

	"github.com/cluedb/cluedb/query/internal/syntax"
)

// Settings holds the values that SET has changed, by name.
type Settings map[string]any

// Value returns a setting's present value.
func (s Settings) Value(d Definition) any {
	if value, ok := s[d.Name]; ok {
		return value
	}
	return d.Initial
}

// A Definition describes a setting.
type Definition struct {
	// Values says in words what Parse accepts.
	Name, About, Values string
	Initial             any
	Parse               func(*syntax.Parser) any
	// Network marks an address, which a session without the network may not set.
	Network bool
}

// A Setting is a definition whose values have the type T.
type Setting[T any] struct{ Definition }

// In returns the setting's value for a statement.
func (s Setting[T]) In(c *Call) T { return c.Settings.Value(s.Definition).(T) }

func define[T any](name, about, values string, initial T, parse func(*syntax.Parser) any) Setting[T] {
	return Setting[T]{Definition{Name: name, About: about, Values: values, Initial: initial, Parse: parse}}
}

// Choice defines a setting that starts as the first of its values.
func Choice(name, about string, values ...string) Setting[string] {
	parse := func(p *syntax.Parser) any { return ParseChoice(p, name, values) }
	return define(name, about, syntax.Either(values), values[0], parse)
}

// Count defines a setting that is a whole number.
func Count(name, about string, initial, least, most int) Setting[int] {
	parse := func(p *syntax.Parser) any { return p.Int(name, least, most) }
	return define(name, about, fmt.Sprint(least, " to ", most), initial, parse)
}

// Number defines a setting that is a real number.
func Number(name, about string, initial, least, most float64) Setting[float64] {
	parse := func(p *syntax.Parser) any { return p.Float(name, least, most) }
	return define(name, about, fmt.Sprint(least, " to ", most), initial, parse)
}

// NamedNumber defines a setting that is a float64 or one of some names. It starts as the first name.
func NamedNumber(name, about string, least, most float64, names ...string) Setting[any] {
	numbers := fmt.Sprint(least, " to ", most)
	parse := func(p *syntax.Parser) any {
		if next := p.Peek(); next.IsNumber() || next.Kind == syntax.Symbol && !next.Is(";") {
			return p.Float(name, least, most)
		}
		p.Expect("a number")
		return ParseChoice(p, name, names, "a number from "+numbers)
	}
	return define[any](name, about, strings.Join(names, ", ")+", or "+numbers, names[0], parse)
}

// Text defines a setting that starts empty.
func Text(name, about, values string) Setting[string] {
	return define(name, about, values, "", func(p *syntax.Parser) any { return p.Word(syntax.Slot(values)).Text })
}
