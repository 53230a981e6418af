package codenamescmd

import (
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/solve/codenames"
)

type namedMean struct {
	name string
	codenames.Mean
}

// measureTable returns a result whose rows are measures, which its summary repeats by name.
func measureTable() *stmt.Result { return stmt.NewResult("measure", "value", "low", "high") }

func addMeans(r *stmt.Result, means ...namedMean) {
	for _, m := range means {
		r.Add(m.name, stmt.Defined(m.Value), stmt.Defined(m.Low), stmt.Defined(m.High))
		r.Note(m.name, stmt.Defined(m.Value))
	}
}

func addMeasure(r *stmt.Result, name string, value float64) {
	r.Add(name, stmt.Defined(value), nil, nil)
	r.Note(name, stmt.Defined(value))
}
