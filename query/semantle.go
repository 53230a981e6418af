package query

import (
	"errors"

	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/semantle"
	"github.com/cluedb/cluedb/store"
)

var semantleStatements = []*statement{
	&semantleStatement, &newSemantleStatement, &scoreStatement, &skipStatement, &suggestStatement, &hintStatement,
	&showGuessesStatement, &playSemantleStatement, &tryStatement, &agentStatement, &resignStatement, &simulateSemantleStatement,
}

const (
	bayesAgent    = "bayes"
	cohortAgent   = "cohort"
	gradientAgent = "gradient"
	personPreset  = "person"
)

var (
	agentNames = []string{bayesAgent, cohortAgent, gradientAgent}

	semantlePresetSetting = defineChoice("semantle_preset",
		"how well cohort and gradient play: a person needs 40 to 200 guesses", "best", personPreset)
	semantleToleranceSetting = defineNamedNumber("semantle_tolerance",
		"by how many points a word of the cohort may miss a score", bounds[float64]{0, 200}, "preset")
	semantleNoiseSetting = defineNamedNumber("semantle_noise",
		"by how many points cohort and gradient misjudge a score (its standard deviation)", bounds[float64]{0, 100}, "preset")
	semantleRecallSetting = defineNamedNumber("semantle_recall",
		"the share of words that come to the mind of cohort and gradient on a turn", bounds[float64]{0.001, 1}, "preset")

	semantleSettings = []definition{
		semantlePresetSetting.definition, semantleToleranceSetting.definition,
		semantleNoiseSetting.definition, semantleRecallSetting.definition,
	}
)

func agentClause(p *syntax.Parser, name *string) syntax.Clause {
	return syntax.Clause{Keywords: "USING", Parse: func() { *name = parseChoice(p, "a Semantle strategy", agentNames) }}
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
func (c *call) agentOptions(strategy string) semantle.Options {
	search := c.searchOptions(false)
	opts := semantle.Options{Engine: search.Engine, Effort: search.Effort}
	if semantlePresetSetting.in(c.Session) == personPreset {
		if opts.Detuning = semantle.CohortLikeAPerson(); strategy == gradientAgent {
			opts.Detuning = semantle.GradientLikeAPerson()
		}
	}
	if tolerance, ok := semantleToleranceSetting.in(c.Session).(float64); ok {
		opts.Detuning.Tolerance = tolerance
	}
	if noise, ok := semantleNoiseSetting.in(c.Session).(float64); ok {
		opts.Detuning.Noise = noise
	}
	if recall, ok := semantleRecallSetting.in(c.Session).(float64); ok {
		opts.Detuning.Forgetting = 1 - recall
	}
	return opts
}

// semantleError is [Classify] for the solver, whose unknown word is a key that the store lacks.
func semantleError(err error) *Error {
	if errors.Is(err, semantle.ErrUnknownWord) {
		return &Error{Code: CodeUnknownWord, Message: err.Error(), Err: errors.Join(err, store.ErrNotFound)}
	}
	return Classify(err)
}
