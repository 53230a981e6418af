package query

import (
	"slices"

	"github.com/cluedb/cluedb/query/internal/stmt"
)

// A Result is what a statement answers. It marshals to the JSON that the command prints.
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
	// Silent is set by a statement that has written to [Options.Stdout], and asks the caller to add nothing there.
	Silent bool
}

// Fields are named values in a fixed order: a row, or a summary. They marshal to a JSON object.
//
// Get(name) returns a value, or nil. Scan(&v) copies them into a struct or a map with the
// types that you declare, matching names as encoding/json does:
//
//	var hit struct {
//		Word       string
//		Similarity float64
//	}
//	err := result.Row(0).Scan(&hit)
type Fields = stmt.Fields

// A Field is a Name and its Value.
type Field = stmt.Field

// A Column has the Name of the values at one place of each row. Detail marks a column that
// is for programs, and would crowd a person's table.
type Column = stmt.Column

// A BoardCard is a card of [Result.Board]: its Word, whether it is Revealed, and its Side, which is
// "team", "opponent", "neutral", "assassin" or, if hidden, empty. Colour is "red" or "blue"
// for a team's card, if the teams are named so.
type BoardCard = stmt.BoardCard

// A Plot is a picture to draw, with one or more Figures as its panels. File ends in .svg or
// .png, or is empty if the statement named none. Name is a word that can start a file's name.
type Plot = stmt.Plot

func publish(r *stmt.Result) *Result {
	if r == nil {
		return nil
	}
	return &Result{
		Columns: r.Columns, Rows: r.Rows, Summary: r.Summary, Message: r.Message, Text: r.Text,
		Brief: publish(r.Brief), Board: r.Board, Plot: r.Plot, Quit: r.Quit, Silent: r.Silent,
	}
}

// Row returns a row with each value under its column's name.
func (r *Result) Row(i int) Fields { return stmt.NameRow(r.Columns, r.Rows[i]) }

// Scan copies all the rows into the slice that dest points to, each as the Scan of [Fields] does.
func (r *Result) Scan(dest any) error { return stmt.Scan(r.namedRows(), dest) }

func (r *Result) namedRows() []Fields {
	rows := make([]Fields, len(r.Rows))
	for i := range rows {
		rows[i] = r.Row(i)
	}
	return rows
}

// MarshalJSON writes {"rows":[…],"summary":{…}}. The summary ends with the message, if
// there is one, and the warnings.
func (r Result) MarshalJSON() ([]byte, error) {
	summary := slices.Clone(r.Summary)
	if len(r.Columns) == 0 && r.Text != "" {
		summary = stmt.With(summary, "text", r.Text)
	}
	if r.Message != "" {
		summary = stmt.With(summary, "message", r.Message)
	}
	return stmt.Named("rows", r.namedRows(), "summary", stmt.With(summary, "warnings", r.Warnings)).MarshalJSON()
}
