package expr

import "math"

// A total sums up the defined values of an expression over a group's rows.
type total struct{ count, sum, least, most float64 }

var aggregates = map[string]func(total) float64{
	"count": func(t total) float64 { return t.count },
	"sum":   func(t total) float64 { return t.sum },
	"avg":   func(t total) float64 { return t.sum / t.count },
	"min":   func(t total) float64 { return t.least },
	"max":   func(t total) float64 { return t.most },
}

// Aggregates reports whether an output sums up rows, as count(*) does. Such an
// output is evaluated on a [Scope.Group].
func (s *Scope) Aggregates() bool { return len(s.totalled) > 0 }

// Group returns a row that stands for a group, of which first is one. The group
// is empty until [Scope.Accumulate] adds to it.
func (s *Scope) Group(first Row) Row {
	totals := make([]total, len(s.totalled))
	first.totals = &totals
	return first
}

// GroupBytes is about how much memory a group takes.
func (s *Scope) GroupBytes() int { return 64 + 32*len(s.totalled) }

// Accumulate adds a row to a group.
func (s *Scope) Accumulate(group, row Row) {
	for i, of := range s.totalled {
		switch t, x := &(*group.totals)[i], of.asNumber(row); {
		case math.IsNaN(x):
		case t.count == 0:
			*t = total{1, x, x, x}
		default:
			*t = total{t.count + 1, t.sum + x, min(t.least, x), max(t.most, x)}
		}
	}
}

func (s *Scope) aggregate(n *Node, name string) (e *Expr, err error) {
	if !s.mayAggregate {
		return nil, errorAt(n.Span, "%s sums up many rows, so it cannot be used here", name)
	}
	s.mayAggregate = false
	defer func() { s.mayAggregate = true }()
	of := constantText("")
	switch {
	case name != "count":
		of, err = s.expect(n.operands[0], float)
	case len(n.operands) == 1:
		of, err = s.compile(n.operands[0])
	}
	if err != nil {
		return nil, err
	}
	place, value := len(s.totalled), aggregates[name]
	s.totalled, s.sawTotal = append(s.totalled, of), true
	e = &Expr{kind: of.kind, number: func(r Row) float64 {
		if t := (*r.totals)[place]; t.count > 0 || name == "count" {
			return value(t)
		}
		return math.NaN()
	}}
	switch name {
	case "count":
		e.kind = integer
	case "avg":
		e.kind = float
	}
	return e, nil
}
