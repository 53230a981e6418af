// Package render writes results, warnings and errors in the shell's formats.
package render

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/cluedb/cluedb/query"
)

// A Printer writes what statements answer. Its methods leave nothing buffered,
// and fail only if Out does.
type Printer struct {
	Out, Err Device
	// Format is one of [query.Formats]. Any other value means a table.
	Format string
}

// Result prints r, and then its warnings.
func (p Printer) Result(r *query.Result) error {
	w := bufio.NewWriter(p.Out)
	var aside string // what a person should read, but would break the data
	switch p.Format {
	case "json":
		_, _ = w.Write(appendResult(w.AvailableBuffer(), r)) // Flush returns the error
	case "csv":
		writeSeparated(w, r, ",", csvField)
		aside = asideOf(r)
	case "tsv":
		writeSeparated(w, r, "\t", tsvField)
		aside = asideOf(r)
	case "markdown":
		writeMarkdown(w, briefly(r))
	default:
		writeForPerson(w, r, p.Out)
	}
	if err := w.Flush(); err != nil {
		return err
	}
	writeText(p.Err, aside)
	if p.tellsPerson() {
		for _, warning := range r.Warnings {
			p.Warn(warning)
		}
	}
	return nil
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

func writeForPerson(w io.Writer, r *query.Result, d Device) {
	switch r = briefly(r); {
	case r.Text != "":
		writeText(w, d.fold(r.Text))
	case r.Board != nil && r.Brief == nil:
	case r.Brief != nil && len(r.Rows) > 0 && len(r.Rows) <= maxRows && d.terminal():
		writeBrief(w, r, d)
	case len(r.Columns) > 0 && len(r.Rows) > 0:
		writeTable(w, r, d)
	case len(r.Columns) > 0 && r.Message == "":
		writeText(w, "No rows.")
	}
	writeBoard(w, r.Board, d)
	writeText(w, d.foldProse(r.Message))
}
