package render

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/cluedb/cluedb/query"
	"github.com/cluedb/cluedb/shell/internal/display"
)

// writeMarkdown ends each block with a blank line, or the next would join it.
func writeMarkdown(ctx context.Context, w io.Writer, r *query.Result) {
	if r.Text != "" {
		fence := "```"
		for strings.Contains(r.Text, fence) {
			fence += "`"
		}
		fmt.Fprintln(w, fence)
		writeText(w, r.Text)
		fmt.Fprint(w, fence, "\n\n")
	} else if columns := columnsOf(ctx, r.Columns, r.Rows, 0, markdownText); len(columns) > 0 {
		writeMarkdownTable(ctx, w, columns)
	}
	if r.Message != "" {
		for line := range strings.SplitSeq(strings.TrimRight(r.Message, "\n"), "\n") {
			fmt.Fprintln(w, markdownLine(line))
		}
		fmt.Fprintln(w)
	}
}

func writeMarkdownTable(ctx context.Context, w io.Writer, columns []column) {
	for i := range columns[0].cells {
		if ctx.Err() != nil {
			return
		}
		for _, c := range columns {
			fmt.Fprint(w, "| ", c.pad(c.cells[i]), " ")
		}
		fmt.Fprintln(w, "|")
		if i > 0 {
			continue
		}
		for _, c := range columns {
			end := "-"
			if c.numeric {
				end = ":"
			}
			fmt.Fprint(w, "|", strings.Repeat("-", c.width+1), end)
		}
		fmt.Fprintln(w, "|")
	}
	fmt.Fprintln(w)
}

// markup disarms what Markdown would read as such within a line. Brackets alone,
// as around a vector, make no link.
var markup = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "<", `\<`, ">", `\>`, "|", `\|`,
	"&", `\&`, "~", `\~`, "$", `\$`, "](", `]\(`, "][", `]\[`,
)

func markdownText(s string) string { return markup.Replace(display.Escape(s)) }

// markdownLine also disarms what would start a heading, a list or a link's definition.
func markdownLine(s string) string {
	s = markdownText(strings.TrimSpace(s))
	if s != "" && strings.IndexByte("#+-=[", s[0]) >= 0 {
		return `\` + s
	}
	return s
}
