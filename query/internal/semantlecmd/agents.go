package semantlecmd

import (
	"errors"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/semantle"
	"github.com/cluedb/cluedb/store"
)

const (
	bayesAgent    = "bayes"
	cohortAgent   = "cohort"
	gradientAgent = "gradient"
	personPreset  = "person"
)

var (
	agentNames = []string{bayesAgent, cohortAgent, gradientAgent}

	presetSetting = stmt.Choice("semantle_preset",
		"how well cohort and gradient play: a person needs 40 to 200 guesses", "best", personPreset)
	toleranceSetting = stmt.NamedNumber("semantle_tolerance",
		"by how many points a word of the cohort may miss a score", 0, 200, "preset")
	noiseSetting = stmt.NamedNumber("semantle_noise",
		"by how many points cohort and gradient misjudge a score (its standard deviation)", 0, 100, "preset")
	recallSetting = stmt.NamedNumber("semantle_recall",
		"the share of words that come to the mind of cohort and gradient on a turn", 0.001, 1, "preset")
)

func agentClause(p *syntax.Parser, name *string) syntax.Clause {
	return syntax.Clause{
		Keywords: "USING", Parse: func() { *name = stmt.ParseChoice(p, "a Semantle strategy", agentNames) },
	}
}

// newAgent returns the named agent, or bayes for no name.
func newAgent(name string, space *solve.Space, opts semantle.Options) semantle.Agent {
	switch name {
	case cohortAgent:
		return semantle.NewCohort(space, opts)
	case gradientAgent:
		return semantle.NewGradient(space, opts)
	}
	return semantle.NewBayes(space, opts)
}

// agentOptions returns the options that the settings ask for.
func agentOptions(c *stmt.Call, strategy string) semantle.Options {
	search := c.SearchOptions(false)
	opts := semantle.Options{Engine: search.Engine, Effort: search.Effort}
	if presetSetting.In(c) == personPreset {
		opts.Detuning = semantle.CohortLikeAPerson()
		if strategy == gradientAgent {
			opts.Detuning = semantle.GradientLikeAPerson()
		}
	}
	if tolerance, ok := toleranceSetting.In(c).(float64); ok {
		opts.Detuning.Tolerance = tolerance
	}
	if noise, ok := noiseSetting.In(c).(float64); ok {
		opts.Detuning.Noise = noise
	}
	if recall, ok := recallSetting.In(c).(float64); ok {
		opts.Detuning.Forgetting = 1 - recall
	}
	return opts
}

// semantleError is [Classify] for the solver, whose unknown word is a key that the store lacks.
func semantleError(err error) *errs.Error {
	if errors.Is(err, semantle.ErrUnknownWord) {
		return &errs.Error{Code: errs.CodeUnknownWord, Message: err.Error(), Err: errors.Join(err, store.ErrNotFound)}
	}
	return errs.Classify(err)
}
