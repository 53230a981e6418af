package codenamescmd

import (
	"fmt"
	"slices"

	"github.com/cluedb/cluedb/query/figure"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/wordmap"
	"github.com/cluedb/cluedb/solve/codenames"
)

func plotCodenamesReport(report codenames.Report) ([]figure.Figure, error) {
	turns := figure.Histogram{Frame: figure.Frame{XLabel: "turns", YLabel: "games", Title: fmt.Sprintf(
		"Turns: %.2f on average, %.0f%% of games won", report.Turns.Value, 100*report.Wins.Value)}}
	first := figure.Histogram{Frame: figure.Frame{XLabel: "cards found", YLabel: "games", Title: fmt.Sprintf(
		"First turn: %.2f cards on average", report.FirstTurnCards.Value)}}
	for _, game := range report.Games {
		turns.Values, first.Values = append(turns.Values, game.Turns), append(first.Values, game.FirstTurnCards)
	}
	var m wordmap.Map
	for _, card := range report.First.Cards {
		m.Add(card.Typed, figure.Group(card.Side.String()), card.Vector)
	}
	ours := slices.DeleteFunc(slices.Clone(report.First.Given), func(g codenames.Given) bool {
		return g.By != codenames.Team
	})
	for i, given := range ours {
		if given.Clue.Vector == nil {
			continue
		}
		clue := m.Add(fmt.Sprintf("%d. %s", i+1, saidAs(given.Clue.Typed, given.N)), figure.Clue, given.Clue.Vector)
		for _, card := range given.Touched {
			m.Links = append(m.Links, figure.Link{From: clue, To: card})
		}
	}
	game, err := m.Project("The first game's clues, and the cards touched for each")
	return append([]figure.Figure{turns, first}, game...), err
}

func plotCalibration(report codenames.GuessReport) []figure.Figure {
	series := func(name string, calibration codenames.Calibration) figure.Series {
		s := figure.Series{Name: name, Joined: true}
		for _, bin := range calibration.Bins {
			const tooFewToTrust = 10
			label := ""
			if bin.Turns < tooFewToTrust {
				label = "only " + prose.Count(bin.Turns, "turn")
			}
			s.X, s.Y, s.Labels = append(s.X, bin.Predicted), append(s.Y, bin.Observed), append(s.Labels, label)
		}
		return s
	}
	return []figure.Figure{figure.Chart{
		Frame: figure.Frame{
			Title: "Calibration on " + prose.Count(report.Turns, "turn"), XLabel: "predicted", YLabel: "observed",
		},
		Series: []figure.Series{
			series("the top card is picked first", report.TopPick), series("all targets are found", report.Chance),
			{Name: "perfect", X: []float64{0, 1}, Y: []float64{0, 1}, Joined: true},
		},
	}}
}

func plotClues(v *stmt.View, cards []codenames.Card, clues []codenames.Clue) ([]figure.Figure, error) {
	var m wordmap.Map
	for _, card := range cards {
		m.Add(card.Typed, figure.Group(card.Side.String()), card.Vector)
	}
	for _, clue := range slices.Backward(clues) {
		term, _ := v.Recognize(clue.Word)
		m.Add(clue.Word, figure.Clue, term.Vector)
	}
	best := clues[0]
	for _, target := range best.Targets {
		m.Links = append(m.Links, figure.Link{From: len(m.Points) - 1, To: target})
	}
	return m.Project(fmt.Sprintf("Best clue: %s %d", best.Word, len(best.Targets)))
}
