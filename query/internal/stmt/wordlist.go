package stmt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/query/internal/textfile"
)

var listTitle = regexp.MustCompile(`(?i)^(words?|cards|secrets|word ?list)$|:$`)

// ReadWordList reads words from a list, a grid, or a table's column of words.
func (c *Call) ReadWordList(v *View, file syntax.Word) (words []string, err error) {
	text, err := c.ReadText(Input{Word: file})
	if err != nil {
		return nil, err
	}
	known := func(word string) bool {
		_, _, ok := v.Key(word)
		return ok
	}
	lines, leftOut := textfile.OnlyWords(splitGrid(textfile.Lines(text), known))
	if len(leftOut) > 0 {
		c.Warn("%s: skipped %s, as no part of the list", file.Text, strings.Join(prose.Quoted(leftOut), " and "))
	}
	if len(lines) > 1 {
		if title := strings.Join(lines[0].Cells, ""); listTitle.MatchString(title) {
			lines = lines[1:]
			if known(title) {
				c.Warn("%s: the first line, %q, is taken for a title", file.Text, title)
			}
		}
	}
	if mayBeATable(lines) {
		c.Warn("%s: every column is read as words; if only one holds them, give it the heading \"word\"", file.Text)
	}
	for _, line := range lines {
		words = append(words, line.Filled()...)
	}
	if len(words) == 0 {
		return nil, errs.InFile(file, fmt.Errorf("%s holds no words", file.Text))
	}
	return words, nil
}

// mayBeATable reports whether lines have several columns, yet too few for a grid of cards.
func mayBeATable(lines []textfile.Line) bool {
	const gridSide = 5
	return len(lines) >= gridSide && textfile.Mostly(lines, func(line textfile.Line) bool {
		return 1 < len(line.Filled()) && len(line.Filled()) < gridSide
	})
}

// splitGrid splits lines at spaces if they have no other separator, and most of them are
// neither a word nor a phrase that the model knows.
func splitGrid(lines []textfile.Line, known func(string) bool) []textfile.Line {
	const longestPhrase = 3
	var spaced []*textfile.Line
	for i, line := range lines {
		for j, cell := range line.Cells {
			line.Cells[j] = textfile.TrimMarker(cell)
		}
		first := line.Cells[0]
		if len(line.Cells) == 1 && len(strings.Fields(first)) > 1 && !known(first) && !strings.HasSuffix(first, ":") {
			spaced = append(spaced, &lines[i])
		}
	}
	long := slices.ContainsFunc(spaced, func(line *textfile.Line) bool {
		return len(strings.Fields(line.Cells[0])) > longestPhrase
	})
	if 2*len(spaced) > len(lines) || long && 2*len(spaced) == len(lines) {
		for _, line := range spaced {
			line.Cells = strings.Fields(line.Cells[0])
			// As in "ice cream 12".
			last := len(line.Cells) - 1
			if textfile.IsNumber(line.Cells[last]) && known(strings.Join(line.Cells[:last], " ")) {
				line.Cells = []string{strings.Join(line.Cells[:last], " "), line.Cells[last]}
			}
		}
	}
	return lines
}
