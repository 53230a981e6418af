package render

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/cluedb/cluedb/query"
	"github.com/cluedb/cluedb/shell/internal/display"
)

// A column is one column of a result, spelled for a person.
type column struct {
	cells   []string // the header, then one for each row
	numeric bool
	width   int
}

// A speller rounds and joins values.
type speller struct {
	decimals    int
	vectorLimit int // how many of a vector's numbers to show; zero for all
}

// columnsOf spells the rows, without the columns that are only for programs. It returns
// none once ctx has ended.
func columnsOf(
	ctx context.Context, all []query.Column, rows [][]any, vectorLimit int, escape func(string) string,
) (columns []column) {
	for i, source := range all {
		if source.Detail {
			continue
		}
		s := speller{decimals: 4, vectorLimit: vectorLimit}
		if source.Name == "similarity" {
			s.decimals = 5
		}
		c := column{cells: []string{escape(source.Name)}, numeric: len(rows) > 0}
		c.width = display.Width(c.cells[0])
		for _, row := range rows {
			if ctx.Err() != nil {
				return nil
			}
			cell := escape(s.spell(row[i]))
			c.cells, c.width = append(c.cells, cell), max(c.width, display.Width(cell))
			c.numeric = c.numeric && alignsRight(row[i])
		}
		columns = append(columns, c)
	}
	return columns
}

func alignsRight(value any) bool {
	switch value.(type) {
	case nil, int, float32, float64:
		return true
	}
	return false
}

// pad fills text to the column's width.
func (c column) pad(text string) string {
	space := strings.Repeat(" ", max(0, c.width-display.Width(text)))
	if c.numeric {
		return space + text
	}
	return text + space
}

func (s speller) spell(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case float32:
		return s.number(float64(v))
	case float64:
		return s.number(v)
	case []string:
		return strings.Join(v, ", ")
	case []float32:
		return s.vector(v)
	case query.Fields:
		pairs := make([]string, len(v))
		for i, field := range v {
			pairs[i] = field.Name + " " + s.spell(field.Value)
		}
		return strings.Join(pairs, ", ")
	}
	return fmt.Sprint(value)
}

func (s speller) number(f float64) string {
	if math.Abs(f) >= 1e15 {
		return strconv.FormatFloat(f, 'e', s.decimals, 64)
	}
	text := strconv.FormatFloat(f, 'f', s.decimals, 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

func (s speller) vector(v []float32) string {
	var parts []string
	for i, f := range v {
		if s.vectorLimit > 0 && len(v) > 2*s.vectorLimit && i == s.vectorLimit {
			parts = append(parts, fmt.Sprintf("… %d more", len(v)-i))
			break
		}
		parts = append(parts, s.number(float64(f)))
	}
	return "[" + strings.Join(parts, ", ") + "]"
}
