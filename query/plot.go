package query

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/syntax"
)

var plotStatement = statement{
	verb: "PLOT", parse: parsePlot,
	help: help{
		summary: "Run a statement and draw its result.",
		syntax:  "PLOT statement [TO 'file.svg|png']",
		about: "`NEAR` and `CLUE` give a map, on the two directions in which the words differ most (PCA), so its distances " +
			"are only a sketch of the true ones. `SIMILARITY` gives a heat map and `CLUSTER` a dendrogram. `SIMULATE` gives " +
			"histograms and its first game, and `EVALUATE GUESSES` a chart of calibration. `SEMANTLE`, `SCORE`, `SUGGEST` and " +
			"`SHOW GUESSES` give charts by guess. " +
			"With no file named, it picks a new one in the current folder.",
		examples: []string{"PLOT NEAR ocean LIMIT 20 TO 'ocean.svg'", "PLOT CLUSTER (cat, dog, oak, pine, red, blue)"},
		fields:   "The statement's own. The command adds `file` to the summary.",
	},
}

// plot = statement [ "TO" file ]
func parsePlot(p *syntax.Parser) action {
	var (
		inner *statement
		run   action
		file  syntax.Word
	)
	p.Wrap(func() { inner, run = parseInner(p, func(s *statement) bool { return s.plots }) },
		wordClause(p, "TO", syntax.FileSlot, &file))
	return func(c *call) (*Result, error) {
		if extension := strings.ToLower(filepath.Ext(file.Text)); file.Text != "" && !slices.Contains([]string{".svg", ".png"}, extension) {
			return nil, invalidAt(file.Span, "a plot's file must end in .svg or .png")
		}
		result, err := run(c)
		if err != nil {
			return nil, err
		}
		if len(result.Rows) == 0 || result.figures == nil {
			c.warn("there is nothing to draw")
			return result, nil
		}
		name := strings.ToLower(strings.ReplaceAll(inner.verb, " ", "-"))
		result.Plot = &Plot{File: expandHome(file.Text), Name: name}
		result.Plot.Figures, err = result.figures()
		return result, err
	}
}

// maxPlotWords is the most words that one picture labels.
const maxPlotWords = 200

func checkPlotSize(words int) error {
	if words <= maxPlotWords {
		return nil
	}
	return pastLimit("a picture can label at most %d words, not %d", maxPlotWords, words)
}
