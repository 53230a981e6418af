package codenamescmd

import (
	"cmp"
	"fmt"

	"github.com/cluedb/cluedb/query/figure"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve/codenames"
)

const maxCodenamesGames = 1_000_000

var simulateCodenamesStatement = stmt.Statement{
	Verb: "SIMULATE CODENAMES", Parse: parseSimulateCodenames, Plots: true,
	Help: stmt.Help{
		Summary: "Measure a strategy over many games.",
		Syntax: "SIMULATE CODENAMES [GAMES 100] [USING strategy] [N 3 | N 2 TO 4] [GUESSER model] [GUESSER USING " +
			"strategy]\n" +
			"     [ANY CLUE] [AGAINST strategy] [WORDS 'file'] [CARDS 25|19] [SEED 1]",
		About: "The spymaster has the model in use. Its guesser has the same model and strategy, unless `GUESSER` " +
			"names others; only another model says much about people. Cards and clues are words that both models " +
			"know; `ANY CLUE` allows any clue, and one that the guesser lacks wastes the turn. The team plays alone " +
			"unless `AGAINST` gives the other side a strategy. " +
			fmt.Sprintf("A game's score is its turns, or %d if it is lost. ", codenames.LossScore) +
			"`PLOT` draws the turns, the cards of the first turn, and a map of the first game.",
		Examples: []string{
			"SIMULATE CODENAMES GAMES 5", "SIMULATE CODENAMES GAMES 3 USING cipher CARDS 19 AGAINST human SEED 7",
			"PLOT SIMULATE CODENAMES GAMES 3 TO 'games.svg'",
		},
		Fields: "Rows: `measure`, `value`, and its 95% confidence interval as `low` and `high`. The measures are " +
			"`score`, `turns`, `cards_per_clue` (the number said), `found_per_clue`; the shares of games `wins`, " +
			"`losses`, `assassin_losses`, `opponent_losses`, `out_of_turns`, `one_turn_wins`; and for each game " +
			"`first_turn_cards`, `wrong_guesses`, `wasted_turns`. `cipher` adds `one_turn_theory` (for random " +
			"vectors) and `one_turn_bound` (for any). Summary: each measure's value, `games`, `seed`, `cards`, " +
			"`words` (dealt from), `strategy`, `model`, `guesser_strategy`, `guesser_model`, `against`, " +
			"`llm_fallbacks` (the clues and guesses that `human` made for `llm`).",
	},
}

type codenamesTrial struct {
	dealer
	games, least, most                 int
	strategy, guesserStrategy, against string
	guesser                            syntax.Word
	anyClue                            bool
}

// simulate = { "GAMES" count | "USING" strategy | "N" range | "GUESSER" model | … | clause of deal }
func parseSimulateCodenames(p *syntax.Parser) stmt.Action {
	q := &codenamesTrial{games: 100, dealer: dealer{seed: new(1)}}
	p.Clauses(append([]syntax.Clause{
		{Keywords: "GAMES", Parse: func() { q.games = p.Int("GAMES", 1, maxCodenamesGames) }},
		strategyClause(p, "USING", &q.strategy),
		{Keywords: "N", Parse: func() { q.least, q.most, _ = parseRange(p) }},
		stmt.WordClause(p, "GUESSER", syntax.ModelSlot, &q.guesser),
		strategyClause(p, "GUESSER USING", &q.guesserStrategy),
		stmt.FlagClause("ANY CLUE", &q.anyClue), strategyClause(p, "AGAINST", &q.against),
	}, q.clauses(p)...)...)
	return q.run
}

func (q *codenamesTrial) run(c *stmt.Call) (*stmt.Result, error) {
	q.strategy = strategyOr(c, q.strategy)
	q.guesserStrategy = cmp.Or(q.guesserStrategy, q.strategy)
	fallbacks := new(fallbacks)
	simulation, err := q.simulation(c, fallbacks)
	if err != nil {
		return nil, err
	}
	report, err := simulation.Run(c.Ctx)
	if err != nil {
		return nil, err
	}
	result := measureTable()
	addMeans(result,
		namedMean{"score", report.Score}, namedMean{"turns", report.Turns},
		namedMean{"cards_per_clue", report.CardsPerClue}, namedMean{"found_per_clue", report.FoundPerClue},
		namedMean{"first_turn_cards", report.FirstTurnCards}, namedMean{"wrong_guesses", report.WrongGuesses},
		namedMean{"wasted_turns", report.WastedTurns},
		namedMean{"wins", report.Wins}, namedMean{"losses", report.Losses},
		namedMean{"assassin_losses", report.AssassinLosses}, namedMean{"opponent_losses", report.OpponentLosses},
		namedMean{"out_of_turns", report.OutOfTurns}, namedMean{"one_turn_wins", report.OneTurnWins})
	if q.strategy == "cipher" {
		words := simulation.Spymaster.Space.Info().Words
		rate, bound := codenames.CipherOdds(min(words, cmp.Or(cipherWordsSetting.In(c), words)), q.size(),
			countSide(report.First.Cards, codenames.Team))
		addMeasure(result, "one_turn_theory", rate)
		addMeasure(result, "one_turn_bound", bound)
	}
	guesser := c.NameOr(q.guesser)
	result.Note(
		"games", q.games, "seed", *q.seed, "cards", q.size(), "words", report.Words, "strategy", q.strategy,
		"model", c.Model(),
		"guesser_strategy", q.guesserStrategy, "guesser_model", guesser, "against", stmt.UnlessEmpty(q.against),
	)
	fallbacks.report(c, result)
	result.Message = fmt.Sprintf("%s of %s on %s, guessed by %s on %s",
		prose.Count(q.games, "game"), q.strategy, c.Model(), q.guesserStrategy, guesser)
	if q.against != "" {
		result.Message += ", against " + q.against
	}
	result.Message += ". Low and high bound the 95% confidence interval."
	result.Figures = func() ([]figure.Figure, error) { return plotCodenamesReport(report) }
	return result, nil
}

func (q *codenamesTrial) simulation(c *stmt.Call, fallbacks *fallbacks) (s codenames.Simulation, err error) {
	s = codenames.Simulation{
		Games: q.games, Cards: q.size(), Seed: uint64(*q.seed), MinTargets: q.least, MaxTargets: q.most,
		AnyClue: q.anyClue, Progress: c.Counter("playing"),
	}
	spymaster, err := c.Current()
	if err != nil {
		return s, err
	}
	guesser, err := c.ViewOf(q.guesser)
	if err != nil {
		return s, err
	}
	deck, err := q.deck(c, spymaster, guesser)
	if err != nil {
		return s, err
	}
	for _, term := range deck {
		s.Words = append(s.Words, term.Typed)
	}
	s.Spymaster.Space, s.Guesser.Space = spymaster.Space, guesser.Space
	if s.Spymaster.Strategy, err = fallbacks.strategy(c, q.strategy); err != nil {
		return s, err
	}
	s.Guesser.Strategy, err = fallbacks.strategy(c, q.guesserStrategy)
	if err == nil && q.against != "" {
		s.Against, err = fallbacks.strategy(c, q.against)
	}
	return s, err
}

type namedMean struct {
	name string
	codenames.Mean
}

// measureTable returns a result whose rows are measures, which its summary repeats by name.
func measureTable() *stmt.Result { return stmt.NewResult("measure", "value", "low", "high") }

func addMeans(r *stmt.Result, means ...namedMean) {
	for _, m := range means {
		r.Add(m.name, stmt.Defined(m.Value), stmt.Defined(m.Low), stmt.Defined(m.High))
		r.Note(m.name, stmt.Defined(m.Value))
	}
}

func addMeasure(r *stmt.Result, name string, value float64) {
	r.Add(name, stmt.Defined(value), nil, nil)
	r.Note(name, stmt.Defined(value))
}
