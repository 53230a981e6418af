package semantlecmd

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cluedb/cluedb/query/figure"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/solve/semantle"
)

var showGuessesStatement = stmt.Statement{
	Verb: "SHOW GUESSES", Parse: stmt.Fixed(showGuesses), Plots: true,
	Help: stmt.Help{
		Summary: "List the guesses of the running Semantle, warmest first.",
		Syntax:  "SHOW GUESSES",
		About: "The running game is the page's or the played one, whichever changed last. `PLOT` draws the score " +
			"by guess.",
		Examples: []string{"SEMANTLE FROM 'semantle.txt'", "SHOW GUESSES", "PLOT SHOW GUESSES TO 'guesses.svg'"},
		Fields:   "Rows: as for `TRY`. Summary: `guesses`, `solved`.",
	},
}

func showGuesses(c *stmt.Call) (*stmt.Result, error) {
	saved, err := loadGames(c)
	var guesses savedGuesses
	switch {
	case err != nil:
		return nil, err
	case saved.Playing:
		guesses = saved.Played.Guesses
	case saved.Page != nil:
		guesses = saved.Page.Guesses
	default:
		return nil, errNoSemantle()
	}
	result := guesses.table(guesses.warmestFirst()...)
	result.Note("guesses", len(guesses), "solved", guesses.winner() >= 0)
	result.Figures = func() ([]figure.Figure, error) { return []figure.Figure{scoreChart(guesses)}, nil }
	return result, nil
}

func (gs savedGuesses) warmestFirst() []int {
	indexes := make([]int, len(gs))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortStableFunc(indexes, func(a, b int) int { return cmp.Compare(gs[b].Score, gs[a].Score) })
	return indexes
}

// table lists the guesses at some indexes, as the page does.
func (gs savedGuesses) table(indexes ...int) *stmt.Result {
	result := stmt.NewResult("guess", "word", "score", "closeness", "by").WithDetails("rank")
	result.Brief = stmt.NewResult("guess", "word", "score", "closeness", "by")
	for _, i := range indexes {
		var rank, closeness any
		switch g := gs[i]; {
		case g.result().Won():
			rank, closeness = semantle.TopRank, "found"
		case g.Rank > 0:
			rank, closeness = g.Rank, fmt.Sprintf("%d/%d", g.Rank, semantle.TopRank)
		case g.Cold:
			closeness = "cold"
		}
		result.Add(i+1, gs[i].Word, gs[i].Score, closeness, cmp.Or(gs[i].By, "you"), rank)
		result.Brief.Add(i+1, gs[i].Word, fmt.Sprintf("%6.2f", gs[i].Score), closeness, cmp.Or(gs[i].By, "you"))
	}
	return result
}
