package render

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/cluedb/cluedb/query"
)

const (
	// chunkBytes is how much output is gathered before it is written. A shorter answer
	// is printed whole or not at all.
	chunkBytes = 64 << 10
	// maxTableBytes bounds the memory of a table, which needs all its rows to find its widths.
	maxTableBytes = 512 << 20
)

// An Answer prints the result of one statement. Give it the rows as they come, and then call
// End or Fail. In JSON, CSV and TSV it keeps no row.
type Answer struct {
	Printer
	rows    int
	pending []byte
	started bool  // some of the answer is written
	failure error // of Out

	// A table's rows are held. A terminal shows only the ends of a long one, so the middle is dropped.
	held      [][]any
	heldBytes int
}

// Row takes the next row. It fails if ctx has ended in the middle of a long answer.
func (a *Answer) Row(ctx context.Context, row query.Fields) (err error) {
	a.rows++
	switch a.Format {
	case "json":
		separator := ","
		if a.rows == 1 {
			separator = rowsStart
		}
		a.pending, err = appendJSON(append(a.pending, separator...), row)
	case "csv", "tsv":
		if a.rows == 1 {
			a.pending = appendHeader(a.pending, a.Format, len(row), func(i int) string { return row[i].Name })
		}
		a.pending, err = appendRecord(a.pending, a.Format, row)
	default:
		return a.hold(ctx, row)
	}
	if err != nil || len(a.pending) < chunkBytes {
		return err
	}
	return cmp.Or(a.flush(), ctx.Err())
}

func (a *Answer) hold(ctx context.Context, row query.Fields) error {
	values := make([]any, len(row))
	for i, field := range row {
		values[i] = field.Value
	}
	a.held, a.heldBytes = append(a.held, values), a.heldBytes+tableBytes(values)
	if a.Format != "markdown" && a.Out.terminal() && len(a.held) > maxRows+1 {
		a.heldBytes -= tableBytes(a.held[endRows])
		a.held = slices.Delete(a.held, endRows, endRows+1)
	}
	switch {
	case a.heldBytes > maxTableBytes:
		return &query.Error{Code: query.CodeLimit, Message: fmt.Sprintf("a table is built in memory, and this one "+
			"needs over %d MiB; add a LIMIT, or SET format csv, tsv or json, which have no such limit",
			maxTableBytes>>20)}
	case a.heldBytes > chunkBytes:
		return ctx.Err()
	}
	return nil
}

// tableBytes estimates the memory that a row takes, as values and as text together.
func tableBytes(row []any) (n int) {
	for _, value := range row {
		n += 48
		switch v := value.(type) {
		case string:
			n += len(v)
		case []float32:
			n += 16 * len(v)
		}
	}
	return n
}

func (a *Answer) flush() error {
	if a.failure == nil && len(a.pending) > 0 {
		_, a.failure = a.Out.Write(a.pending)
		a.pending, a.started = a.pending[:0], true
	}
	return a.failure
}

// End prints the rest of the result, with any rows that it holds, and then its warnings.
// After an error, call Fail.
func (a *Answer) End(ctx context.Context, result *query.Result) (err error) {
	for i := range result.Rows {
		if err := a.Row(ctx, result.Row(i)); err != nil {
			return err
		}
	}
	r := *result
	r.Rows = a.held
	var aside string // what a person should read, but would break the data
	switch a.Format {
	case "json":
		end, err := appendJSON(nil, r)
		if err != nil {
			return err
		}
		if a.rows > 0 {
			end = end[len(rowsStart):]
		}
		a.pending = append(append(a.pending, end...), '\n')
	case "csv", "tsv":
		if a.rows == 0 && len(r.Columns) > 0 {
			a.pending = appendHeader(nil, a.Format, len(r.Columns), func(i int) string { return r.Columns[i].Name })
		}
		aside = asideOf(&r)
	default:
		err = a.writeTable(ctx, &r)
	}
	if err := cmp.Or(a.flush(), err); err != nil {
		return err
	}
	writeText(a.Err, aside)
	if a.tellsPerson() {
		for _, warning := range r.Warnings {
			a.Warn(warning)
		}
	}
	return nil
}

func (a *Answer) writeTable(ctx context.Context, r *query.Result) error {
	if a.heldBytes <= chunkBytes {
		// The statement has succeeded, and may have changed something, so it is not reported as cancelled.
		ctx = context.WithoutCancel(ctx)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	w := bufio.NewWriter(stopOnError{a.Out, stop})
	if a.Format == "markdown" {
		writeMarkdown(ctx, w, briefly(r))
	} else {
		writeForPerson(ctx, w, r, a.rows, a.Out)
	}
	a.failure = w.Flush()
	return ctx.Err()
}

// stopOnError spares the rest of a table once its reader has left.
type stopOnError struct {
	io.Writer
	stop func()
}

func (s stopOnError) Write(p []byte) (int, error) {
	n, err := s.Writer.Write(p)
	if err != nil {
		s.stop()
	}
	return n, err
}

// Fail prints why the statement failed, as [Printer.Error] does, and returns any error of Out.
// If rows have been written, JSON stays one valid line: {"rows":[…],"error":{…}}.
func (a *Answer) Fail(e *query.Error, file string) error {
	if !a.started {
		a.pending = nil
	}
	if a.flush() != nil {
		return a.failure
	}
	return a.printError(e, file, a.started)
}
