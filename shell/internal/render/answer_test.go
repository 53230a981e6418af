package render

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/query"
)

// feed gives an answer rows until it refuses one, or has had so many.
func feed(ctx context.Context, a *Answer, row query.Fields, most int) (rows int, err error) {
	for ; rows < most && err == nil; rows++ {
		err = a.Row(ctx, row)
	}
	return rows, err
}

var vectorRow = query.Fields{{Name: "word", Value: "cat"}, {Name: "vector", Value: make([]float32, 1000)}}

func TestRowsAreWrittenAsTheyCome(t *testing.T) {
	for _, format := range []string{"json", "csv", "tsv"} {
		var out strings.Builder
		a := &Answer{Printer: Printer{Out: Device{Writer: &out}, Format: format}}
		if _, err := feed(t.Context(), a, vectorRow, 500); err != nil {
			t.Fatal(err)
		}
		if written := strings.Count(out.String(), "cat"); written < 450 || len(a.held) > 0 {
			t.Errorf("%s: %d rows are written and %d held", format, written, len(a.held))
		}
	}
}

func TestACancelledAnswerStopsAndStaysWellFormed(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, format := range query.Formats() {
		var out strings.Builder
		a := &Answer{Printer: Printer{Out: Device{Writer: &out}, Err: Device{Writer: io.Discard}, Format: format}}
		rows, err := feed(cancelled, a, vectorRow, 500)
		if !errors.Is(err, context.Canceled) || rows > 50 || a.Fail(query.Classify(err), "") != nil {
			t.Errorf("%s: %v after %d rows", format, err, rows)
		}
		var answer struct {
			Rows  []struct{ Word string }
			Error struct{ Code string }
		}
		if format == "json" && (json.Unmarshal([]byte(out.String()), &answer) != nil || answer.Error.Code != "cancelled" || len(answer.Rows) != rows) {
			t.Errorf("after %d rows the JSON ends %q", rows, out.String()[out.Len()-200:])
		}
		// A short answer belongs to a statement that has succeeded, so it is printed.
		a = &Answer{Printer: a.Printer}
		if err := a.End(cancelled, result("word", []any{"dog"})); err != nil || !strings.Contains(out.String(), "dog") {
			t.Errorf("%s: a short answer gave %v", format, err)
		}
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestATableStopsWhileItIsWritten(t *testing.T) {
	for _, format := range []string{"table", "markdown"} {
		ctx, cancel := context.WithCancel(t.Context())
		written := 0
		out := writerFunc(func(p []byte) (int, error) {
			cancel()
			written += len(p)
			return len(p), nil
		})
		r := result("n")
		for i := range 100_000 {
			r.Rows = append(r.Rows, []any{i})
		}
		err := (&Answer{Printer: Printer{Out: Device{Writer: out}, Format: format}}).End(ctx, r)
		if cancel(); !errors.Is(err, context.Canceled) || written > chunkBytes {
			t.Errorf("%s: %v after %d bytes", format, err, written)
		}
	}
}

func TestOnlyATerminalTakesATableOfAnySize(t *testing.T) {
	const rows = 40_000
	for width, want := range map[int]string{0: query.CodeLimit, 80: ""} {
		got := ""
		if _, err := feed(t.Context(), &Answer{Printer: Printer{Out: Device{Width: width}}}, vectorRow, rows); err != nil {
			got = query.Classify(err).Code
		}
		if got != want {
			t.Errorf("width %d: the error is %q, want %q", width, got, want)
		}
	}
}
