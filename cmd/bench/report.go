package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
)

// A report is one contest's Markdown.
type report struct {
	name, docs string
	strings.Builder
}

func (r *report) addText(format string, args ...any) { fmt.Fprintf(r, format+"\n\n", args...) }

func (r *report) row(cells ...string) { r.WriteString("| " + strings.Join(cells, " | ") + " |\n") }

func (r *report) head(cells ...string) {
	r.row(cells...)
	r.WriteString("|---" + strings.Repeat("|--:", len(cells)-1) + "|\n")
}

// A group is some of a table's peers, by their rows.
type group struct {
	name string
	has  func(row int) bool
}

// table has a row for each name, of which the first is ours, and a column for each
// heading. It ends with our ratio to each group, and to all the peers.
func (r *report) table(names, headings []string, columns [][]sample, groups ...group) {
	r.rows(names, headings, columns)
	r.ratios(columns, append(groups, group{"fastest peer", func(int) bool { return true }})...)
	r.WriteString("\n")
}

func (r *report) rows(names, headings []string, columns [][]sample) {
	r.head(append([]string{""}, headings...)...)
	for i, name := range names {
		cells := []string{name}
		for _, column := range columns {
			cells = append(cells, column[i].String())
		}
		r.row(cells...)
	}
}

func (r *report) ratios(columns [][]sample, groups ...group) {
	for _, g := range groups {
		cells := []string{"**" + g.name + " ÷ cluedb**"}
		for _, column := range columns {
			cells = append(cells, g.ratio(column))
		}
		r.row(cells...)
	}
}

func (g group) ratio(column []sample) string {
	fastest := math.Inf(1)
	for row := 1; row < len(column); row++ {
		if g.has(row) {
			fastest = min(fastest, column[row].median())
		}
	}
	if math.IsInf(fastest, 0) || len(column[0]) == 0 {
		return "–"
	}
	return fmt.Sprintf("**%.1f×**", fastest/column[0].median())
}

func (all contenders) names() (names []string) {
	for _, c := range all {
		names = append(names, c.name)
	}
	return names
}

// publish prints the report, and puts it between its markers in performance.md or,
// if it has none there, at the end.
func (r *report) publish() error {
	fmt.Print(r.String())
	if r.docs == "" {
		return nil
	}
	path := filepath.Join(r.docs, "performance.md")
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	opening, closing := "<!-- "+r.name+" -->\n", "<!-- end -->\n"
	before, rest, found := strings.Cut(string(page), opening)
	_, after, _ := strings.Cut(rest, closing)
	if !found {
		before += "\n### " + r.name + "\n\n"
	}
	return os.WriteFile(path, []byte(before+opening+r.String()+closing+after), 0o666)
}
