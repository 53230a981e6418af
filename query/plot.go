package query

import (
	"path/filepath"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
)

func (l *language) plotStatement() *stmt.Statement {
	return &stmt.Statement{
		Verb: "PLOT", Parse: l.parsePlot,
		Help: stmt.Help{
			Summary: "Run a statement and draw its result.",
			Syntax:  "PLOT statement [TO 'file.svg|png']",
			About: "`NEAR` and `CLUE` give a map, on the two directions in which the words differ most (PCA), so its " +
				"distances are only a sketch of the true ones. `SIMILARITY` gives a heat map and `CLUSTER` a " +
				"dendrogram. `SIMULATE` gives histograms and its first game, and `EVALUATE GUESSES` a chart of " +
				"calibration. `SEMANTLE`, `SCORE`, `SUGGEST` and `SHOW GUESSES` give charts by guess. With no file " +
				"named, it picks a new one in the current folder.",
			Examples: []string{
				"PLOT NEAR ocean LIMIT 20 TO 'ocean.svg'", "PLOT CLUSTER (cat, dog, oak, pine, red, blue)",
			},
			Fields: "The statement's own. The command adds `file` to the summary.",
		},
	}
}

// plot = statement [ "TO" file ]
func (l *language) parsePlot(p *syntax.Parser) stmt.Action {
	var (
		inner *stmt.Statement
		run   stmt.Action
		file  syntax.Word
	)
	p.Wrap(func() { inner, run = l.parseInner(p, func(s *stmt.Statement) bool { return s.Plots }) },
		stmt.WordClause(p, "TO", syntax.FileSlot, &file))
	return func(c *stmt.Call) (*stmt.Result, error) {
		path, err := c.Host.Path(file)
		if err != nil {
			return nil, err
		}
		if extension := strings.ToLower(filepath.Ext(path)); path != "" && extension != ".svg" && extension != ".png" {
			return nil, errs.InvalidAt(file.Span, "a plot's file must end in .svg or .png")
		}
		result, err := run(c)
		if err != nil {
			return nil, err
		}
		if len(result.Rows) == 0 || result.Figures == nil {
			c.Warn("there is nothing to draw")
			return result, nil
		}
		name := strings.ToLower(strings.ReplaceAll(inner.Verb, " ", "-"))
		result.Plot = &Plot{File: path, Name: name}
		result.Plot.Figures, err = result.Figures()
		return result, err
	}
}
