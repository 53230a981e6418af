package semantlecmd

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve/semantle"
)

var tryStatement = stmt.Statement{
	Verb: "TRY", Parse: parseTry,
	Help: stmt.Help{
		Summary: "Guess a word in the game that PLAY SEMANTLE began.",
		Syntax:  "TRY word",
		About: "The thousand words nearest to the secret have a rank, and 999 is the nearest. A repeated or " +
			"unknown word costs no guess.",
		Examples: []string{"PLAY SEMANTLE SEED 7", "TRY house", "TRY ice cream"},
		Fields: "Rows, this guess and then the warmest others: `guess` (its number), `word`, `score`, `closeness` " +
			"(such as `972/1000`, `cold` or `found`), `by` (`you`, `hint` or `agent`), `rank` (or null). Summary: " +
			"`scorer`, `guesses`, `over`, `solved`, `secret` (null until the game is over).",
	},
}

var agentStatement = stmt.Statement{
	Verb: "AGENT", Parse: parseAgent,
	Help: stmt.Help{
		Summary: "Let the computer take a turn in the game that PLAY SEMANTLE began.",
		Syntax:  "AGENT [USING bayes|cohort|gradient]",
		About: "It sees what you see, and has the model in use. Without `USING` it plays about as well as a person. " +
			"With the scorer's own model, `bayes` and `cohort` win as soon as there are two scores.",
		Examples: []string{"PLAY SEMANTLE SEED 7", "AGENT", "AGENT USING gradient"},
		Fields:   "As for `TRY`.",
	},
}

var resignStatement = stmt.Statement{
	Verb: "RESIGN", Parse: stmt.Fixed(resignSemantle),
	Help: stmt.Help{
		Summary:  "Give up the game that PLAY SEMANTLE began, and see its secret.",
		Syntax:   "RESIGN",
		Examples: []string{"PLAY SEMANTLE SEED 7", "RESIGN"},
		Fields:   "As for `TRY`.",
	},
}

func (g *playedGame) over() bool { return g.Resigned || g.Guesses.winner() >= 0 }

// scorer returns the game's scorer. No error of its names the secret.
func (g *playedGame) scorer(c *stmt.Call) (*semantle.Scorer, error) {
	v, err := c.View(g.Scorer)
	if err != nil {
		return nil, err
	}
	scorer, err := semantle.NewScorer(c.Ctx, v.Space, string(g.Secret))
	if errors.Is(err, semantle.ErrUnknownWord) {
		return nil, errs.Invalid(
			"model %s no longer has the secret; RESIGN shows it, and PLAY SEMANTLE NEW picks another", g.Scorer)
	}
	return scorer, err
}

func unfinishedSemantle(c *stmt.Call) (*playedGame, error) {
	saved, err := loadGames(c)
	switch {
	case err != nil:
		return nil, err
	case saved.Played == nil:
		return nil, errs.Invalid("no game is being played; PLAY SEMANTLE starts one")
	case saved.Played.over():
		return nil, errs.Invalid("this game is over; PLAY SEMANTLE starts another")
	}
	return saved.Played, nil
}

// takeSemantleTurn makes the guess that choose returns, unless that is nothing.
func takeSemantleTurn(
	c *stmt.Call, by string, choose func(*playedGame, *semantle.Scorer) (string, error),
) (*stmt.Result, error) {
	g, err := unfinishedSemantle(c)
	if err != nil {
		return nil, err
	}
	scorer, err := g.scorer(c)
	if err != nil {
		return nil, err
	}
	word, err := choose(g, scorer)
	if err != nil || word == "" {
		return g.standing(), err
	}
	scored, err := scorer.Score(word)
	if err != nil {
		// No spelling is suggested, as the secret could be among them.
		e := semantleError(err)
		e.Message = fmt.Sprintf("model %s does not know %.60q; that costs no guess", g.Scorer, word)
		return nil, e
	}
	if i := g.Guesses.index(scored.Word); i >= 0 {
		c.Warn("%.60q was guess %d", scored.Word, i+1)
		return g.standing(i), nil
	}
	if len(g.Guesses) == semantle.MaxResults {
		return nil, semantle.ErrTooLong
	}
	guess := savedGuessOf(scored)
	guess.By = by
	g.Guesses = append(g.Guesses, guess)
	return g.standing(len(g.Guesses) - 1), g.save(c, "the guess "+syntax.QuoteIfNeeded(scored.Word))
}

// standing shows the guess at an index, if one is given, and the warmest others.
func (g *playedGame) standing(latest ...int) *stmt.Result {
	const shown = 6
	others := slices.DeleteFunc(g.Guesses.warmestFirst(), func(i int) bool { return slices.Contains(latest, i) })
	result := g.Guesses.table(append(latest, others[:min(len(others), shown-len(latest))]...)...)
	var secret any
	if g.over() {
		secret = string(g.Secret)
	}
	result.Note("scorer", g.Scorer, "guesses", len(g.Guesses),
		"over", g.over(), "solved", g.Guesses.winner() >= 0, "secret", secret)
	if g.Resigned {
		result.Message = fmt.Sprintf("The secret was %q.", secret)
	} else if g.over() {
		result.Message = fmt.Sprintf("Found in %s: the secret is %q.", prose.Count(len(g.Guesses), "guess"), secret)
	}
	return result
}

// try = phrase
func parseTry(p *syntax.Parser) stmt.Action {
	word := p.Phrase(syntax.WordSlot)
	if word.Text == "" {
		p.FailAt(word.Span, "expected a word, found empty quotes")
	}
	return func(c *stmt.Call) (*stmt.Result, error) {
		return takeSemantleTurn(c, "", func(*playedGame, *semantle.Scorer) (string, error) { return word.Text, nil })
	}
}

func hintInPlay(c *stmt.Call) (*stmt.Result, error) {
	return takeSemantleTurn(c, "hint", func(g *playedGame, scorer *semantle.Scorer) (string, error) {
		results := make([]semantle.Result, len(g.Guesses))
		for i, guess := range g.Guesses {
			results[i] = guess.result()
		}
		word, ok := scorer.Hint(results)
		if !ok {
			c.Warn("you are so close that any warmer word would give it away")
		}
		return word, nil
	})
}

// agent = [ "USING" agent ]
func parseAgent(p *syntax.Parser) stmt.Action {
	var strategy string
	p.Clauses(agentClause(p, &strategy))
	return func(c *stmt.Call) (*stmt.Result, error) {
		return takeSemantleTurn(c, "agent", func(g *playedGame, scorer *semantle.Scorer) (string, error) {
			return agentsGuess(c, strategy, g, scorer)
		})
	}
}

func agentsGuess(c *stmt.Call, strategy string, g *playedGame, scorer *semantle.Scorer) (string, error) {
	v, err := c.Current()
	if err != nil {
		return "", err
	}
	opts := agentOptions(c, strategy)
	opts.Nearest = scorer.Nearest()
	if strategy == "" {
		strategy, opts.Detuning = gradientAgent, semantle.GradientLikeAPerson()
	}
	if g.Scorer != c.Model() {
		opts.Candidates = v.Filter(func(word string, _ int) bool { return scorer.Knows(word) })
	}
	agent := newAgent(strategy, v.Space, opts)
	if _, err := g.Guesses.teach(agent); err != nil {
		return "", err
	}
	for {
		advice, err := agent.Suggest(c.Ctx, 1)
		if err != nil {
			return "", err
		}
		if len(advice.Suggestions) == 0 {
			c.Warn("model %s has no word left to guess", c.Model())
			return "", nil
		}
		// Two of our words can be one to the scorer.
		word := advice.Suggestions[0].Word
		if scored, _ := scorer.Score(word); g.Guesses.index(scored.Word) < 0 {
			return word, nil
		}
		agent.Skip(word)
	}
}

func resignSemantle(c *stmt.Call) (*stmt.Result, error) {
	g, err := unfinishedSemantle(c)
	if err != nil {
		return nil, err
	}
	g.Resigned = true
	return g.standing(), g.save(c, "RESIGN")
}
