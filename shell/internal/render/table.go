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

// Limits on what a terminal shows. A file or a pipe gets everything.
const (
	maxRows       = 200 // a longer result shows only its ends
	endRows       = 20
	vectorNumbers = 4
	minTextWidth  = 12 // text is wrapped no narrower, if the terminal allows
)

// A frame holds the characters of a table's lines. A rule is its left end, its
// junction and its right end.
type frame struct {
	horizontal, vertical, gap, shade string
	top, middle, bottom              [3]string
}

var (
	boxFrame   = frame{"─", "│", "⋮", "░", [3]string{"┌", "┬", "┐"}, [3]string{"├", "┼", "┤"}, [3]string{"└", "┴", "┘"}}
	asciiFrame = frame{"-", "|", ":", "#", [3]string{"+", "+", "+"}, [3]string{"+", "+", "+"}, [3]string{"+", "+", "+"}}
)

type table struct {
	device  Device
	frame   frame
	columns []column
	elided  bool // rows are left out after the first endRows
}

func newTable(d Device) table {
	if d.Dumb {
		return table{device: d, frame: asciiFrame}
	}
	return table{device: d, frame: boxFrame}
}

func writeTable(ctx context.Context, w io.Writer, r *query.Result, total int, d Device) {
	t := newTable(d)
	if !d.terminal() {
		t.columns = columnsOf(ctx, r.Columns, r.Rows, 0, display.Escape)
		t.write(ctx, w)
		return
	}
	rows := r.Rows
	t.elided = len(rows) > maxRows
	if t.elided {
		rows = slices.Concat(rows[:endRows], rows[len(rows)-endRows:])
	}
	for _, block := range split(columnsOf(ctx, r.Columns, rows, vectorNumbers, display.Escape), d.Width) {
		t.columns = narrow(block, d.Width)
		t.write(ctx, w)
	}
	if t.elided {
		fmt.Fprintln(w, d.paint(faint, fmt.Sprintf("%d rows, %d shown. SET format csv shows all.", total, len(rows))))
	}
}

// split deals columns that cannot fit the width into several tables. Each
// repeats the first column, which names the row.
func split(columns []column, width int) [][]column {
	var blocks [][]column
	var block []column
	for _, c := range columns {
		if len(block) > 1 && tableWidth(wrapped(append(block, c), minTextWidth)) > width {
			blocks = append(blocks, block)
			block = []column{columns[0]}
		}
		block = append(block, c)
	}
	return append(blocks, block)
}

// narrow wraps the widest text columns just enough to fit the width.
func narrow(columns []column, width int) []column {
	const widestCharacter = 2
	limit := width
	for limit > widestCharacter && tableWidth(wrapped(columns, limit)) > width {
		limit--
	}
	return wrapped(columns, limit)
}

func wrapped(columns []column, limit int) []column {
	columns = slices.Clone(columns)
	for i, c := range columns {
		columns[i].width = min(c.width, limit)
		if c.numeric { // only its header may wrap
			for _, number := range c.cells[1:] {
				columns[i].width = max(columns[i].width, len(number))
			}
		}
	}
	return columns
}

func tableWidth(columns []column) int {
	width := len("|")
	for _, c := range columns {
		width += c.width + len("  |")
	}
	return width
}

func (t table) write(ctx context.Context, w io.Writer) {
	if len(t.columns) == 0 || ctx.Err() != nil {
		return
	}
	t.writeRule(w, t.frame.top)
	for i := range t.columns[0].cells {
		if ctx.Err() != nil {
			return
		}
		t.writeRow(w, i == 0, func(c column) string { return c.cells[i] })
		if i == 0 {
			t.writeRule(w, t.frame.middle)
		}
		if i == endRows && t.elided {
			t.writeRow(w, false, func(column) string { return t.frame.gap })
		}
	}
	t.writeRule(w, t.frame.bottom)
}

func (t table) writeRule(w io.Writer, rule [3]string) {
	lines := make([]string, len(t.columns))
	for i, c := range t.columns {
		lines[i] = strings.Repeat(t.frame.horizontal, c.width+2)
	}
	fmt.Fprintln(w, t.device.paint(faint, rule[0]+strings.Join(lines, rule[1])+rule[2]))
}

func (t table) writeRow(w io.Writer, header bool, cellOf func(column) string) {
	cells := make([][]string, len(t.columns))
	height := 0
	for i, c := range t.columns {
		cells[i] = display.Wrap(cellOf(c), c.width)
		height = max(height, len(cells[i]))
	}
	bar := t.device.paint(faint, t.frame.vertical)
	for line := range height {
		for i, c := range t.columns {
			text := ""
			if line < len(cells[i]) {
				text = t.device.isolate(cells[i][line])
			}
			text = c.pad(text)
			if header {
				text = t.device.paint(bold, text)
			}
			fmt.Fprint(w, bar, " ", text, " ")
		}
		fmt.Fprintln(w, bar)
	}
}
