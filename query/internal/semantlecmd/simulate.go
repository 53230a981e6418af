package semantlecmd

import (
	"cmp"
	"fmt"

	"github.com/cluedb/cluedb/query/figure"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/semantle"
)

var simulateSemantleStatement = stmt.Statement{
	Verb: "SIMULATE SEMANTLE", Parse: parseSimulateSemantle, Plots: true,
	Help: stmt.Help{
		Summary: "Measure a Semantle strategy over many games.",
		Syntax: "SIMULATE SEMANTLE [GAMES 100] [USING bayes|cohort|gradient] [SCORER model] [ANY WORD]\n" +
			"     [WORDS 'file'] [GUESSES 500] [SEED 1]",
		About: "The agent has the model in use, and so has the game unless `SCORER` names another. The agent guesses " +
			"words that the scorer knows; with `ANY WORD` it is not told which, and skips those that are rejected. " +
			"Secrets are everyday words, or those of `WORDS`. The winning guess counts. A game fails after " +
			"`GUESSES`, and counts as that many. `PLOT` draws the distribution, and the first game.",
		Examples: []string{
			"SIMULATE SEMANTLE GAMES 3", "SET semantle_preset person; SIMULATE SEMANTLE GAMES 2 USING gradient SEED 7",
			"PLOT SIMULATE SEMANTLE GAMES 3 USING cohort TO 'games.svg'",
		},
		Fields: "A row: `games`, and of their guesses the `mean`, `median`, `p90` (90th percentile) and `most`; " +
			"`failures`; `rejected` (words skipped in all). Summary: the same, with `strategy`, `model`, `scorer`, " +
			"`seed`, and for each game its word in `secrets` and its count in `guesses`.",
	},
}

type semantleTrial struct {
	semantleSetup
	games, guesses int
	strategy       string
	anyWord        bool
}

// simulate = { "GAMES" count | "USING" agent | "ANY WORD" | "GUESSES" count | setup }
func parseSimulateSemantle(p *syntax.Parser) stmt.Action {
	const mostGames = 100_000
	q := &semantleTrial{semantleSetup: semantleSetup{seed: new(1)}, games: 100, guesses: 500}
	p.Clauses(append([]syntax.Clause{
		{Keywords: "GAMES", Parse: func() { q.games = p.Int("GAMES", 1, mostGames) }},
		agentClause(p, &q.strategy), stmt.FlagClause("ANY WORD", &q.anyWord),
		{Keywords: "GUESSES", Parse: func() { q.guesses = p.Int("GUESSES", 1, semantle.MaxResults) }},
	}, q.clauses(p)...)...)
	return q.run
}

func (q *semantleTrial) run(c *stmt.Call) (*stmt.Result, error) {
	v, err := c.Current()
	if err != nil {
		return nil, err
	}
	scorer, err := c.ViewOf(q.scorer)
	if err != nil {
		return nil, err
	}
	strategy := cmp.Or(q.strategy, bayesAgent)
	simulation := semantle.Simulation{
		Space: v.Space, Scorer: scorer.Space, Options: agentOptions(c, strategy),
		NewAgent: func(space *solve.Space, opts semantle.Options) semantle.Agent {
			return newAgent(strategy, space, opts)
		},
		Games: q.games, MaxGuesses: q.guesses, AnyWord: q.anyWord, Progress: c.Counter("playing"),
	}
	simulation.Options.Seed = uint64(*q.seed)
	if strategy == bayesAgent && simulation.Options.Detuning != (semantle.Detuning{}) {
		c.Warn("the semantle_ settings do not detune bayes; add USING cohort or USING gradient")
	}
	if simulation.Secrets, err = q.secrets(c, v, scorer); err != nil {
		return nil, err
	}
	games, err := simulation.Run(c.Ctx)
	if err != nil {
		return nil, semantleError(err)
	}

	var (
		summary  = semantle.Summarise(games)
		rejected int
		secrets  []string
		counts   []float32
	)
	for _, game := range games {
		rejected += game.Rejected
		secrets, counts = append(secrets, game.Secret), append(counts, float32(len(game.Results)))
	}
	result := stmt.NewResult("games", "mean", "median", "p90", "most", "failures", "rejected")
	result.Add(len(games), summary.Mean, summary.Median, summary.Percentile90, summary.Most, summary.Failures, rejected)
	result.Brief = &stmt.Result{Columns: result.Columns}
	result.Brief.Add(len(games), fmt.Sprintf("%.2f", summary.Mean), fmt.Sprint(summary.Median),
		fmt.Sprint(summary.Percentile90), summary.Most, summary.Failures, rejected)
	result.Summary = stmt.NameRow(result.Columns, result.Rows[0])
	result.Note("strategy", strategy, "model", c.Model(), "scorer", c.NameOr(q.scorer),
		"seed", *q.seed, "secrets", secrets, "guesses", counts)
	result.Message = fmt.Sprintf("Guesses by %s on %s, scored by %s.", strategy, c.Model(), c.NameOr(q.scorer))
	result.Figures = func() ([]figure.Figure, error) {
		first := &adviser{&pageGame{Strategy: strategy}, v, games[0].Options}
		return plotSemantleGames(c, games, summary, first)
	}
	return result, nil
}

func plotSemantleGames(
	c *stmt.Call, games []semantle.Game, summary semantle.Summary, first *adviser,
) ([]figure.Figure, error) {
	title := fmt.Sprintf("%s of %s: median %v, 90%% within %v",
		prose.Count(len(games), "game"), first.Strategy, summary.Median, summary.Percentile90)
	all := figure.Histogram{Frame: figure.Frame{Title: title, XLabel: "guesses", YLabel: "games"}}
	for _, game := range games {
		all.Values = append(all.Values, len(game.Results))
	}
	for _, result := range games[0].Results {
		first.Guesses = append(first.Guesses, savedGuessOf(result))
	}
	figures, err := first.plot(c)
	for i, f := range figures {
		chart := f.(figure.Chart)
		chart.Title += ", first game"
		figures[i] = chart
	}
	return append([]figure.Figure{all}, figures...), err
}
