package render

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query"
	"github.com/cluedb/cluedb/shell/internal/display"
)

// briefly returns r with the columns and rows that are meant for a person.
func briefly(r *query.Result) *query.Result {
	if r.Brief == nil {
		return r
	}
	brief := *r
	brief.Columns, brief.Rows = r.Brief.Columns, r.Brief.Rows
	return &brief
}

// noBreak holds the words of a list's item together, as in "drama 0.59".
const noBreak = "\u00a0"

// writeBrief is writeTable for a table that is read at a glance: if the terminal
// allows, it breaks neither a word nor an item of a list.
func writeBrief(ctx context.Context, w io.Writer, r *query.Result, d Device) {
	t := newTable(d)
	var drawn strings.Builder
	for _, block := range split(columnsOf(ctx, r.Columns, boundItems(r.Rows), vectorNumbers, display.Escape), d.Width) {
		t.columns = narrowAtSpaces(block, d.Width)
		if tableWidth(t.columns) > d.Width {
			for _, c := range block {
				for i, cell := range c.cells {
					c.cells[i] = strings.ReplaceAll(cell, noBreak, " ")
				}
			}
			t.columns = narrowAtSpaces(block, d.Width)
			if tableWidth(t.columns) > d.Width {
				t.columns = narrow(block, d.Width)
			}
		}
		t.write(ctx, &drawn)
	}
	fmt.Fprint(w, strings.ReplaceAll(drawn.String(), noBreak, " "))
}

func boundItems(rows [][]any) (bound [][]any) {
	for _, row := range rows {
		row = slices.Clone(row)
		for i, cell := range row {
			if list, ok := cell.([]string); ok {
				items := make([]string, len(list))
				for j, item := range list {
					items[j] = strings.ReplaceAll(item, " ", noBreak)
				}
				row[i] = items
			}
		}
		bound = append(bound, row)
	}
	return bound
}

// narrowAtSpaces narrows the columns from the left, each to no less than its longest word.
func narrowAtSpaces(columns []column, width int) []column {
	columns = slices.Clone(columns)
	for i, c := range columns {
		longest := 0
		for word := range strings.SplitSeq(strings.Join(c.cells, " "), " ") {
			longest = max(longest, display.Width(word))
		}
		columns[i].width = max(longest, c.width-max(0, tableWidth(columns)-width))
	}
	return columns
}
