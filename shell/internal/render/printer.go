// Package render writes results, warnings and errors in the shell's formats.
package render

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/cluedb/cluedb/query"
)

// A Printer writes errors and warnings, and through an [Answer], results.
type Printer struct {
	Out, Err Device
	// Format is one of [query.Formats]. Any other value means a table.
	Format string
}

// Warn prints a warning that belongs to no result.
func (p Printer) Warn(warning string) {
	fmt.Fprint(p.Err, p.Err.notice(yellow, "warning:", warning))
}

// tellsPerson reports whether errors and warnings go to Err. JSON holds them
// itself, so they are repeated only for someone who watches but cannot see it.
func (p Printer) tellsPerson() bool {
	return p.Format != "json" || p.Err.terminal() && !p.Out.terminal()
}

func asideOf(r *query.Result) string {
	if len(r.Columns) == 0 && r.Text != "" {
		return strings.TrimRight(r.Text, "\n") + "\n" + r.Message
	}
	return r.Message
}

// writeForPerson draws a result of so many rows in all, of which it may hold only the ends.
func writeForPerson(ctx context.Context, w io.Writer, r *query.Result, total int, d Device) {
	r = briefly(r)
	switch {
	case r.Text != "":
		writeText(w, d.fold(r.Text))
	case r.Board != nil && r.Brief == nil:
	case r.Brief != nil && len(r.Rows) > 0 && len(r.Rows) <= maxRows && d.terminal():
		writeBrief(ctx, w, r, d)
	case len(r.Columns) > 0 && len(r.Rows) > 0:
		writeTable(ctx, w, r, total, d)
	case len(r.Columns) > 0 && r.Message == "":
		writeText(w, "No rows.")
	}
	writeBoard(w, r.Board, d)
	writeText(w, d.foldProse(r.Message))
}
