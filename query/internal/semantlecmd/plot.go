package semantlecmd

import (
	"cmp"
	"slices"

	"github.com/cluedb/cluedb/query/figure"
	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/solve/semantle"
)

// scoreChart draws each guess's score, and the best so far.
func scoreChart(guesses savedGuesses) figure.Chart {
	scores, best := figure.Series{Name: "score"}, figure.Series{Name: "best so far", Joined: true}
	for i, g := range guesses {
		turn, label := float64(i+1), ""
		if i == 0 || g.Score > best.Y[len(best.Y)-1] {
			if i > 0 {
				best.X, best.Y = append(best.X, turn), append(best.Y, best.Y[len(best.Y)-1])
			}
			best.X, best.Y, label = append(best.X, turn), append(best.Y, g.Score), g.Word
		}
		scores.X, scores.Y = append(scores.X, turn), append(scores.Y, g.Score)
		scores.Labels = append(scores.Labels, label)
	}
	best.X, best.Y = append(best.X, float64(len(guesses))), append(best.Y, best.Y[len(best.Y)-1])
	return figure.Chart{
		Frame:  figure.Frame{Title: "Score by guess", XLabel: "guess", YLabel: "score"},
		Series: []figure.Series{scores, best},
	}
}

// plot replays the game, to draw what the agent made of it after each guess.
func (a *adviser) plot(c *stmt.Call) ([]figure.Figure, error) {
	if len(a.Guesses) == 0 {
		return nil, errs.Invalid("there is nothing to draw before the first score")
	}
	const mostSteps = 150
	var (
		strategy  = cmp.Or(a.Strategy, bayesAgent)
		agent     = newAgent(strategy, a.view.Space, a.opts)
		reference = figure.Series{Name: "reference word"}
		left      = figure.Series{Joined: true}
		stride    = (len(a.Guesses) + mostSteps - 1) / mostSteps
		last      string
	)
	for n := 0; n <= len(a.Guesses); n++ {
		if _, err := a.Guesses[max(0, n-1):n].teach(agent); err != nil {
			return nil, err
		}
		if n%stride != 0 && n < len(a.Guesses) {
			continue
		}
		advice, err := semantle.Advice{Plausible: 1}, error(nil)
		if a.Guesses[:n].winner() < 0 {
			advice, err = agent.Suggest(c.Ctx, 1)
		}
		if err != nil {
			return nil, err
		}
		left.X, left.Y = append(left.X, float64(n)), append(left.Y, float64(max(1, advice.Plausible)))
		if i := a.Guesses.index(advice.Towards); i >= 0 && advice.Towards != last {
			last = advice.Towards
			reference.X, reference.Y = append(reference.X, float64(n)), append(reference.Y, a.Guesses[i].Score)
			reference.Labels = append(reference.Labels, last)
		}
	}
	scores := scoreChart(a.Guesses)
	if strategy == gradientAgent {
		for i, label := range scores.Series[0].Labels {
			if slices.Contains(reference.Labels, label) {
				scores.Series[0].Labels[i] = ""
			}
		}
		scores.Series = append(scores.Series, reference)
		return []figure.Figure{scores}, nil
	}
	frame := figure.Frame{Title: "Words in the running", XLabel: "guesses", YLabel: "words"}
	if strategy == cohortAgent {
		frame.Title = "Size of the cohort"
	}
	return []figure.Figure{scores, figure.Chart{Frame: frame, Series: []figure.Series{left}, LogY: true}}, nil
}
