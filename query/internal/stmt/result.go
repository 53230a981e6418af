package stmt

import (
	"math"
	"time"

	"github.com/cluedb/cluedb/query/figure"
)

// A Result is what an action returns. The session publishes it as a query.Result, which
// describes the fields that they share.
type Result struct {
	Columns       []Column
	Rows          [][]any
	Summary       Fields
	Message, Text string
	Brief         *Result
	Board         []BoardCard
	Plot          *Plot
	Quit, Silent  bool

	// Stream, unless nil, stands in for Rows: it computes them one at a time, and stops at
	// the first error, which may be emit's.
	Stream func(emit func(row []any) error) error
	// Figures, unless nil, draws the result for PLOT.
	Figures func() ([]figure.Figure, error)
}

// EachRow calls emit on every row, whether held or streamed.
func (r *Result) EachRow(emit func(row []any) error) error {
	if r.Stream != nil {
		return r.Stream(emit)
	}
	for _, row := range r.Rows {
		if err := emit(row); err != nil {
			return err
		}
	}
	return nil
}

// A Column names the values at one place of each row.
type Column struct {
	Name string
	// Detail marks a column that is for programs, and would crowd a person's table.
	Detail bool
}

// A BoardCard is a card of [Result.Board].
type BoardCard struct {
	Word string
	// Side is "team", "opponent", "neutral" or "assassin", or empty if it is hidden.
	Side string
	// Colour is "red" or "blue" for a team's card, if the teams are named so.
	Colour   string
	Revealed bool
}

// A Plot is a picture to draw.
type Plot struct {
	// File ends in .svg or .png, in any case. It is empty if the statement named none.
	File string
	// Name is a short word for what is shown, fit to start a file's name.
	Name    string
	Figures []figure.Figure // one or more panels
}

// NewResult returns a result with the given columns and no rows.
func NewResult(columns ...string) *Result {
	r := &Result{}
	for _, name := range columns {
		r.Columns = append(r.Columns, Column{Name: name})
	}
	return r
}

// WithDetails adds columns that only programs see.
func (r *Result) WithDetails(columns ...string) *Result {
	for _, name := range columns {
		r.Columns = append(r.Columns, Column{Name: name, Detail: true})
	}
	return r
}

// Add adds a row.
func (r *Result) Add(values ...any) { r.Rows = append(r.Rows, values) }

// Note adds names and values to the summary, which alternate as for [Named].
func (r *Result) Note(pairs ...any) { r.Summary = With(r.Summary, pairs...) }

// AddFields adds a row by its columns' names. The first row makes the columns.
func (r *Result) AddFields(fields Fields) {
	if r.Columns == nil {
		for _, field := range fields {
			r.Columns = append(r.Columns, Column{Name: field.Name})
		}
	}
	row := make([]any, len(r.Columns))
	for i, column := range r.Columns {
		row[i] = fields.Get(column.Name)
	}
	r.Add(row...)
}

// Defined returns x, or nil where a result has no number.
func Defined(x float64) any {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return x
}

// UnlessEmpty returns text, or nil where a result has none.
func UnlessEmpty(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// Milliseconds returns a duration as results give it.
func Milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// Pick returns the items at some indexes.
func Pick[T any](items []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = items[index]
	}
	return picked
}
