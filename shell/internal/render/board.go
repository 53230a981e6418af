package render

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query"
	"github.com/cluedb/cluedb/shell/internal/display"
)

// A card is at least as wide as the longest side's name with a mark at each end,
// so that the grid keeps its shape as cards are covered.
const minCardWidth = len("#opponent#")

// inks are by colour, or else by side. As in the plots, the team is blue unless it is known to be red.
var inks = map[string]struct{ open, covered style }{
	"team": {"1;94", "97;44"}, "blue": {"1;94", "97;44"},
	"opponent": {"1;91", "97;41"}, "red": {"1;91", "97;41"},
	"neutral":  {"33", "30;43"},
	"assassin": {"1;7", "97;100"},
}

// A grid draws each card as its word above its side. Colour only repeats what the
// text says.
type grid struct {
	table
	rows [][]query.BoardCard
}

func writeBoard(w io.Writer, cards []query.BoardCard, d Device) {
	if len(cards) == 0 {
		return
	}
	g := grid{table: newTable(d)}
	g.layOut(cards)
	g.writeRule(w, g.frame.top)
	for i, row := range g.rows {
		if i > 0 {
			g.writeRule(w, g.frame.middle)
		}
		g.writeCards(w, row)
	}
	g.writeRule(w, g.frame.bottom)
}

// layOut makes the grid square, as on a table. To fit a terminal it first wraps
// long words, and only then puts fewer cards in a row.
func (g *grid) layOut(cards []query.BoardCard) {
	across := int(math.Ceil(math.Sqrt(float64(len(cards)))))
	if g.device.terminal() {
		across = max(1, min(across, (g.device.Width-len("|"))/(minCardWidth+len("  |"))))
	}
	g.rows, g.columns = slices.Collect(slices.Chunk(cards, across)), make([]column, across)
	for i, card := range cards {
		c := &g.columns[i%across]
		c.width = max(c.width, minCardWidth, display.Width(display.Escape(card.Word)))
	}
	if g.device.terminal() {
		g.columns = narrow(g.columns, g.device.Width)
	}
}

func (g *grid) writeCards(w io.Writer, row []query.BoardCard) {
	row = append(slices.Clone(row), make([]query.BoardCard, len(g.columns)-len(row))...)
	words, height := make([][]string, len(row)), 0
	for i, card := range row {
		words[i] = display.Wrap(display.Escape(card.Word), g.columns[i].width)
		height = max(height, len(words[i]))
	}
	bar := g.device.paint(faint, g.frame.vertical)
	for line := range height + 1 {
		for i, card := range row {
			text, filler := "", " "
			if line < len(words[i]) {
				text = words[i][line]
			} else if line == height {
				text = sideLabel(card, g.columns[i].width)
				if card.Revealed {
					filler = g.frame.shade
				}
			}
			fmt.Fprint(w, bar, g.paintCard(card, g.centre(text, filler, g.columns[i].width+2)))
		}
		fmt.Fprintln(w, bar)
	}
}

func sideLabel(card query.BoardCard, width int) string {
	label, _ := display.Cut(display.Escape(card.Side), width)
	if card.Side == "assassin" {
		return strings.ToUpper(label)
	}
	return label
}

func (g *grid) centre(text, filler string, width int) string {
	spare := max(0, width-display.Width(text))
	return strings.Repeat(filler, spare/2) + g.device.isolate(text) + strings.Repeat(filler, spare-spare/2)
}

func (g *grid) paintCard(card query.BoardCard, text string) string {
	ink, ok := inks[card.Colour]
	if !ok {
		ink, ok = inks[card.Side]
	}
	switch {
	case !ok:
		return text
	case card.Revealed:
		return g.device.paint(ink.covered, text)
	}
	return g.device.paint(ink.open, text)
}
