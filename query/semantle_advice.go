package query

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/figure"
	"github.com/cluedb/cluedb/query/internal/expr"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve/semantle"
)

// An adviser has what it takes to replay a page's game for an agent.
type adviser struct {
	*pageGame
	view *view
	opts semantle.Options
}

// adviser prepares for a game. where is its condition if this statement gave it, so
// that an error can point at it.
func (c *call) adviser(g *pageGame, where *expr.Node) (*adviser, error) {
	v, err := c.current()
	if err != nil {
		return nil, err
	}
	a := &adviser{g, v, c.agentOptions(g.Strategy)}
	a.opts.Nearest = semantle.Nearest{First: g.Nearest[0], Tenth: g.Nearest[1], Thousandth: g.Nearest[2]}
	if where != nil {
		a.opts.Candidates, err = c.wordsWhere(v, where)
	} else if g.Where != "" {
		p := syntax.NewParser(g.Where)
		if where = expr.Parse(p); p.Err() != nil {
			return nil, c.damagedGames(errors.New(p.Err().Message))
		}
		if a.opts.Candidates, err = c.wordsWhere(v, where); err != nil {
			// Its place is in an earlier statement.
			cause := Classify(err)
			return nil, &Error{Code: cause.Code, Err: cause.Err, Message: "the game's WHERE fails: " + cause.Message + "; SUGGEST WHERE … replaces it"}
		}
	}
	return a, err
}

// replay tells an agent the whole game.
func (a *adviser) replay(agent semantle.Agent) (unknown []string, err error) {
	for _, word := range a.Skipped {
		agent.Skip(word)
	}
	return a.Guesses.teach(agent)
}

// advise returns the agent's suggestions, and says how sure it is.
func (a *adviser) advise(c *call, limit int) (*Result, error) {
	strategy := cmp.Or(a.Strategy, bayesAgent)
	agent := newAgent(strategy, a.view.Space, a.opts)
	unknown, err := a.replay(agent)
	if err != nil {
		return nil, err
	}
	c.warnOfUnknownGuesses(unknown)
	var (
		advice     semantle.Advice
		confidence float64
	)
	winner := a.Guesses.winner()
	if winner >= 0 {
		advice.Suggestions = []semantle.Suggestion{{Word: a.Guesses[winner].Word, Probability: 1}}
		advice.Plausible, confidence = 1, 1
	} else if advice, confidence, err = a.consult(c, agent, strategy, limit); err != nil {
		return nil, err
	}

	result := newResult("word", "probability")
	for _, s := range advice.Suggestions[:min(limit, len(advice.Suggestions))] {
		result.add(s.Word, s.Probability)
	}
	var sameModel, widened, spoke any
	if winner < 0 {
		sameModel = advice.SameModel
	}
	if advice.Widened > 0 {
		widened = advice.Widened
		c.warn("no word fits these scores, so the tolerance is widened to %.4g points; USING bayes suits a game that scores with another model", widened)
	}
	if advice.Towards != "" {
		spoke = []string{advice.From, advice.Towards}
	}
	result.Summary = Fields{
		{"model", c.model}, {"strategy", strategy}, {"guesses", len(a.Guesses)}, {"solved", winner >= 0}, {"confidence", confidence},
		{"plausible", advice.Plausible}, {"same_model", sameModel}, {"unknown", append([]string{}, unknown...)},
		{"suspects", c.warnOfSuspects(advice.Suspects)}, {"widened", widened}, {"spoke", spoke},
	}
	switch {
	case winner >= 0:
		result.Message = fmt.Sprintf("Solved in %s. NEW SEMANTLE starts another game.", counted(winner+1, "guess"))
	case len(advice.Suggestions) > 0:
		result.Message = a.describe(advice, confidence, len(a.Guesses)-len(unknown))
	case a.Where != "":
		c.warn("no word is left that passes WHERE; relax it")
	default:
		c.warn("model %s has no word left to guess", c.model)
	}
	result.figures = func() ([]figure.Figure, error) { return a.plot(c) }
	return result, nil
}

// consult asks an agent, and returns the probability of the likeliest word too. Where the
// agent has no sound view of the odds, as gradient and a widened cohort, bayes supplies them.
func (a *adviser) consult(c *call, agent semantle.Agent, strategy string, limit int) (advice semantle.Advice, confidence float64, err error) {
	// Two words include the likeliest, which the message needs even under LIMIT 0.
	if advice, err = agent.Suggest(c.ctx, max(limit, 2)); err != nil {
		return advice, 0, err
	}
	odds := advice
	if strategy == gradientAgent || advice.Widened > 0 {
		const worthCounting = 1000
		bayes := semantle.NewBayes(a.view.Space, a.opts)
		if _, err = a.replay(bayes); err == nil {
			odds, err = bayes.Suggest(c.ctx, worthCounting)
		}
	}
	probabilities := map[string]float64{}
	for _, s := range odds.Suggestions {
		probabilities[s.Word], confidence = s.Probability, max(confidence, s.Probability)
	}
	for i, s := range advice.Suggestions {
		advice.Suggestions[i].Probability = probabilities[s.Word]
	}
	advice.Plausible, advice.SameModel, advice.Suspects = odds.Plausible, odds.SameModel, odds.Suspects
	return advice, confidence, err
}

func (a *adviser) describe(advice semantle.Advice, confidence float64, scores int) string {
	if scores == 0 {
		return "Guess any word on the page, and tell its score: SCORE word 12.34"
	}
	const sure, fair, likely, unlikely = 0.9, 0.3, 0.9, 0.01
	mood := "Still searching"
	if confidence >= sure {
		mood = "Sure"
	} else if confidence >= fair {
		mood = "Fairly sure"
	}
	text := fmt.Sprintf("%s after %s: the likeliest word has %s, with about %s in the running.",
		mood, counted(len(a.Guesses), "guess"), percentInProse(confidence), counted(advice.Plausible, "word"))
	if confidence >= fair && !slices.ContainsFunc(advice.Suggestions, func(s semantle.Suggestion) bool { return s.Probability == confidence }) {
		text += "\nThat word is not among these; SUGGEST USING bayes shows it."
	}
	if advice.Towards != "" {
		text += fmt.Sprintf("\nThe score rises fastest from %.60q to %.60q, so these words lie beyond it.", advice.From, advice.Towards)
	}
	switch name := a.view.Info().Name; {
	case advice.SameModel > likely:
		text += fmt.Sprintf("\nThe game seems to score with our very model, %s.", name)
	case advice.SameModel < unlikely && scores > 1 && a.Strategy != cohortAgent:
		text += fmt.Sprintf("\nNo word of %s fits the scores exactly, so the search is widened to allow for another model.", name)
	}
	return text
}

func (c *call) warnOfUnknownGuesses(words []string) {
	const mostToList = 10
	if len(words) == 0 {
		return
	}
	list := strings.Join(quoted(words[:min(len(words), mostToList)]), ", ")
	if len(words) > mostToList {
		list += ", …"
	}
	c.warn("skipped %s that model %s lacks: %s", counted(len(words), "guess"), c.model, list)
}

func (c *call) warnOfSuspects(suspects []semantle.Suspect) []string {
	words := []string{}
	for _, s := range suspects {
		words = append(words, s.Result.Word)
		c.warn("the score %v of %.60q does not fit the others, which point to about %.0f, and is left out; if it is mistyped, SCORE corrects it",
			s.Result.Score, s.Result.Word, s.Expected)
	}
	return words
}
