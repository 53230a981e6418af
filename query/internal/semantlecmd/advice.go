package semantlecmd

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/figure"
	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/expr"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve/semantle"
)

// An adviser replays a page's game to an agent, to get its advice.
type adviser struct {
	*pageGame
	view *stmt.View
	opts semantle.Options
}

// newAdviser prepares for a game. where is the game's condition if this statement gave it,
// so that an error can point at it.
func newAdviser(c *stmt.Call, g *pageGame, where *expr.Node) (*adviser, error) {
	v, err := c.Current()
	if err != nil {
		return nil, err
	}
	a := &adviser{g, v, agentOptions(c, g.Strategy)}
	a.opts.Nearest = semantle.Nearest{First: g.Nearest[0], Tenth: g.Nearest[1], Thousandth: g.Nearest[2]}
	if where != nil {
		a.opts.Candidates, err = c.WordsWhere(v, where)
	} else if g.Where != "" {
		p := syntax.NewParser(g.Where)
		where = expr.Parse(p)
		if p.Err() != nil {
			return nil, c.Games.Damaged(errors.New(p.Err().Message))
		}
		if a.opts.Candidates, err = c.WordsWhere(v, where); err != nil {
			// The error points into an earlier statement, so its position is dropped.
			cause := errs.Classify(err)
			return nil, &errs.Error{
				Code: cause.Code, Err: cause.Err,
				Message: "the game's WHERE fails: " + cause.Message + "; SUGGEST WHERE … replaces it",
			}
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
func (a *adviser) advise(c *stmt.Call, limit int) (*stmt.Result, error) {
	strategy := cmp.Or(a.Strategy, bayesAgent)
	agent := newAgent(strategy, a.view.Space, a.opts)
	unknown, err := a.replay(agent)
	if err != nil {
		return nil, err
	}
	warnOfUnknownGuesses(c, unknown)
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

	result := stmt.NewResult("word", "probability")
	for _, s := range advice.Suggestions[:min(limit, len(advice.Suggestions))] {
		result.Add(s.Word, s.Probability)
	}
	var sameModel, widened, spoke any
	if winner < 0 {
		sameModel = advice.SameModel
	}
	if advice.Widened > 0 {
		widened = advice.Widened
		c.Warn("no word fits these scores, so the tolerance is widened to %.4g points; USING bayes suits a game that "+
			"scores with another model", widened)
	}
	if advice.Towards != "" {
		spoke = []string{advice.From, advice.Towards}
	}
	result.Note(
		"model", c.Model(), "strategy", strategy, "guesses", len(a.Guesses),
		"solved", winner >= 0, "confidence", confidence,
		"plausible", advice.Plausible, "same_model", sameModel, "unknown", append([]string{}, unknown...),
		"suspects", warnOfSuspects(c, advice.Suspects), "widened", widened, "spoke", spoke,
	)
	switch {
	case winner >= 0:
		result.Message = fmt.Sprintf("Solved in %s. NEW SEMANTLE starts another game.", prose.Count(winner+1, "guess"))
	case len(advice.Suggestions) > 0:
		result.Message = a.describe(advice, confidence, len(a.Guesses)-len(unknown))
	case a.Where != "":
		c.Warn("no word is left that passes WHERE; relax it")
	default:
		c.Warn("model %s has no word left to guess", c.Model())
	}
	result.Figures = func() ([]figure.Figure, error) { return a.plot(c) }
	return result, nil
}

// consult asks an agent, and also returns the probability of the likeliest word. gradient and
// a widened cohort have no usable probabilities, so bayes supplies theirs.
func (a *adviser) consult(
	c *stmt.Call, agent semantle.Agent, strategy string, limit int,
) (advice semantle.Advice, confidence float64, err error) {
	// The likeliest word is always among the first two, and the message needs it even under LIMIT 0.
	if advice, err = agent.Suggest(c.Ctx, max(limit, 2)); err != nil {
		return advice, 0, err
	}
	odds := advice
	if strategy == gradientAgent || advice.Widened > 0 {
		const worthCounting = 1000
		bayes := semantle.NewBayes(a.view.Space, a.opts)
		_, err = a.replay(bayes)
		if err == nil {
			odds, err = bayes.Suggest(c.Ctx, worthCounting)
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
		mood, prose.Count(len(a.Guesses), "guess"),
		prose.PercentInWords(confidence), prose.Count(advice.Plausible, "word"))
	isLikeliest := func(s semantle.Suggestion) bool { return s.Probability == confidence }
	if confidence >= fair && !slices.ContainsFunc(advice.Suggestions, isLikeliest) {
		text += "\nThat word is not among these; SUGGEST USING bayes shows it."
	}
	if advice.Towards != "" {
		text += fmt.Sprintf("\nThe score rises fastest from %.60q to %.60q, so these words lie beyond it.",
			advice.From, advice.Towards)
	}
	switch name := a.view.Info().Name; {
	case advice.SameModel > likely:
		text += fmt.Sprintf("\nThe game seems to score with our very model, %s.", name)
	case advice.SameModel < unlikely && scores > 1 && a.Strategy != cohortAgent:
		text += fmt.Sprintf(
			"\nNo word of %s fits the scores exactly, so the search is widened to allow for another model.", name)
	}
	return text
}

func warnOfUnknownGuesses(c *stmt.Call, words []string) {
	const mostToList = 10
	if len(words) == 0 {
		return
	}
	list := strings.Join(prose.Quoted(words[:min(len(words), mostToList)]), ", ")
	if len(words) > mostToList {
		list += ", …"
	}
	c.Warn("skipped %s that model %s lacks: %s", prose.Count(len(words), "guess"), c.Model(), list)
}

func warnOfSuspects(c *stmt.Call, suspects []semantle.Suspect) []string {
	words := []string{}
	for _, s := range suspects {
		words = append(words, s.Result.Word)
		c.Warn("the score %v of %.60q does not fit the others, which point to about %.0f, and is left out; if it is "+
			"mistyped, SCORE corrects it",
			s.Result.Score, s.Result.Word, s.Expected)
	}
	return words
}
