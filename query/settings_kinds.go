package query

import (
	"fmt"
	"strings"

	"github.com/cluedb/cluedb/query/internal/syntax"
)

type definition struct {
	name, about, values string
	initial             any
	parse               func(*syntax.Parser) any
}

// A setting is a definition whose values have the type T.
type setting[T any] struct{ definition }

func (s setting[T]) in(session *Session) T { return session.value(s.definition).(T) }

func (s *Session) value(d definition) any {
	if value, ok := s.settings[d.name]; ok {
		return value
	}
	return d.initial
}

// bounds are the values that a numeric setting can take.
type bounds[T int | float64] struct{ least, most T }

func (b bounds[T]) String() string { return fmt.Sprint(b.least, " to ", b.most) }

// defineChoice defines a setting that starts as the first of its values.
func defineChoice(name, about string, values ...string) setting[string] {
	parse := func(p *syntax.Parser) any { return parseChoice(p, name, values) }
	return setting[string]{definition{name, about, syntax.Either(values), values[0], parse}}
}

func defineCount(name, about string, initial int, within bounds[int]) setting[int] {
	parse := func(p *syntax.Parser) any { return p.Int(name, within.least, within.most) }
	return setting[int]{definition{name, about, within.String(), initial, parse}}
}

func defineNumber(name, about string, initial float64, within bounds[float64]) setting[float64] {
	parse := func(p *syntax.Parser) any { return p.Float(name, within.least, within.most) }
	return setting[float64]{definition{name, about, within.String(), initial, parse}}
}

// defineNamedNumber defines a setting that is a float64 or one of some names. It starts as the first.
func defineNamedNumber(name, about string, within bounds[float64], names ...string) setting[any] {
	parse := func(p *syntax.Parser) any {
		if next := p.Peek(); next.IsNumber() || next.Kind == syntax.Symbol && !next.Is(";") {
			return p.Float(name, within.least, within.most)
		}
		p.Expect("a number")
		return parseChoice(p, name, names, "a number from "+within.String())
	}
	return setting[any]{definition{name, about, strings.Join(names, ", ") + ", or " + within.String(), names[0], parse}}
}

// defineText defines a setting that starts empty.
func defineText(name, about, values string) setting[string] {
	parse := func(p *syntax.Parser) any { return p.Word(syntax.Slot(values)).Text }
	return setting[string]{definition{name, about, values, "", parse}}
}
