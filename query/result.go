package query

import (
	"math"
	"slices"
	"time"

	"github.com/cluedb/cluedb/query/figure"
)

// A Result is what a statement answers.
//
// Each value in it is nil, a string, bool, int, float32, float64, []string,
// []float32 or [Fields]. Numbers are finite. A string may hold any bytes.
type Result struct {
	Columns []Column
	Rows    [][]any
	// Summary holds facts about the whole result, for programs.
	Summary Fields
	// Message says in a sentence what a person should know beyond the rows.
	Message string
	// Text, unless empty, is what to show a person in place of the rows.
	Text string
	// Brief, unless nil, holds the columns and rows to show a person in place of
	// these. It may have none.
	Brief *Result
	// Board, unless nil, is a grid of cards to show a person: below Brief, or else
	// in place of the rows.
	Board    []BoardCard
	Warnings []string
	// Plot is set by PLOT, and asks the caller to draw.
	Plot *Plot
	// Quit is set by EXIT, and asks the caller to run nothing more.
	Quit bool

	figures func() ([]figure.Figure, error)
}

// A Column names the values at one place of each row.
type Column struct {
	Name string
	// Detail marks a column that is for programs, and would crowd a person's table.
	Detail bool
}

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

// Row returns a row with each value under its column's name.
func (r *Result) Row(i int) Fields {
	fields := make(Fields, len(r.Columns))
	for j, column := range r.Columns {
		fields[j] = Field{column.Name, r.Rows[i][j]}
	}
	return fields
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

func newResult(columns ...string) *Result {
	r := &Result{}
	for _, name := range columns {
		r.Columns = append(r.Columns, Column{Name: name})
	}
	return r
}

func (r *Result) withDetails(columns ...string) *Result {
	for _, name := range columns {
		r.Columns = append(r.Columns, Column{Name: name, Detail: true})
	}
	return r
}

func (r *Result) add(values ...any) { r.Rows = append(r.Rows, values) }

func (r *Result) note(name string, value any) { r.Summary = append(r.Summary, Field{name, value}) }

// addFields adds a row by its columns' names. The first row makes the columns.
func (r *Result) addFields(fields Fields) {
	if r.Columns == nil {
		for _, field := range fields {
			r.Columns = append(r.Columns, Column{Name: field.Name})
		}
	}
	row := make([]any, len(r.Columns))
	for i, column := range r.Columns {
		row[i] = fields.Get(column.Name)
	}
	r.add(row...)
}

// defined returns x, or nil where a result has no number.
func defined(x float64) any {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return x
}

// unlessEmpty returns text, or nil where a result has none.
func unlessEmpty(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
