package query

import (
	"cmp"

	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve/codenames"
)

var strategyNames = []string{"human", "naive", "centroid", "cluster", "cipher", "llm"}

var strategiesTopic = help{
	summary: "The ways to give and guess clues in Codenames.",
	about: bullets(
		"`human`, the default, models a person's guesses, and tells each clue's chance. `SET risk` makes it careful or bold.",
		"`naive` takes a word near the mean of up to four cards, within fixed thresholds.",
		"`centroid` takes a word that lies towards many cards and away from others. Few people would get it.",
		"`cluster` takes the common word nearest to a natural group, whatever the other cards are.",
		"`cipher` takes any word that orders the cards well, for a partner who runs the same model.",
		"`llm` asks a language model at the endpoint that `SET llm_url` names, with any key from `"+llmKeyVariable+"`.",
	) + "\n\n`USING` picks one for a statement, and `SET strategy` for the session. `HELP SETTINGS` lists what tunes each.",
	examples: []string{"CLUE FOR (shoe, leather) USING cluster"},
}

var risks = map[string]float64{"careful": -1, "normal": 0, "bold": 1}

var (
	strategySetting = defineChoice("strategy", "the Codenames strategy, unless USING names one", strategyNames...)
	riskSetting     = defineNamedNumber("risk", "how much human dares, from careful (-1) to bold (1)", bounds[float64]{-1, 1}, "normal", "careful", "bold")

	naiveFrequencySetting  = defineNamedNumber("naive_frequency", "naive's least 1 - rank/size of a clue", bounds[float64]{0, 1}, "auto")
	naiveTargetSetting     = defineNamedNumber("naive_target", "naive's most distance to a target", bounds[float64]{0, 1}, "auto")
	naiveAssassinSetting   = defineNamedNumber("naive_assassin", "naive's least distance to the assassin", bounds[float64]{0, 1}, "auto")
	naiveOpponentSetting   = defineNamedNumber("naive_opponent", "naive's least distance to an opponent's card", bounds[float64]{0, 1}, "auto")
	naiveNeutralSetting    = defineNamedNumber("naive_neutral", "naive's least distance to a neutral card", bounds[float64]{0, 1}, "auto")
	naiveNeighboursSetting = defineCount("naive_neighbours", "how many words naive tries for each group of cards", 10, bounds[int]{1, 1000})

	centroidNeighboursSetting = defineCount("centroid_neighbours", "how many words centroid tries for each group of cards", 20, bounds[int]{1, 1000})
	centroidSeedSetting       = defineCount("centroid_seed", "decides which cards to avoid centroid draws", 0, bounds[int]{0, maxSeed})
	centroidCluesSetting      = defineChoice("centroid_clues", "whether centroid keeps to words that are fit to say", "sayable", "any")
	clusterWordsSetting       = defineCount("cluster_words", "the last rank that cluster takes clues from; 0 is automatic", 0, bounds[int]{0, mostRank})
	cipherWordsSetting        = defineCount("cipher_words", "the last rank that cipher takes clues from; 0 is all", 0, bounds[int]{0, mostRank})

	llmURLSetting = setting[string]{definition{
		"llm_url", "the OpenAI-compatible endpoint that llm sends the cards to; a key is read from " + llmKeyVariable,
		"an http or https address", "", parseEndpoint,
	}}
	llmModelSetting    = defineText("llm_model", "the endpoint's name for its model", "a name")
	llmTimeoutSetting  = defineNumber("llm_timeout", "the seconds that one request to the endpoint may take", 60, bounds[float64]{0.001, 3600})
	llmAttemptsSetting = defineCount("llm_attempts", "how often llm asks while the endpoint is busy or its answer of no use", 3, bounds[int]{1, 20})
)

const mostRank = 1_000_000_000

func strategyClause(p *syntax.Parser, keywords string, name *string) syntax.Clause {
	return syntax.Clause{Keywords: keywords, Parse: func() { *name = parseChoice(p, "a strategy", strategyNames) }}
}

// strategyOr returns the name of a strategy or, for none, of the session's.
func (c *call) strategyOr(name string) string { return cmp.Or(name, strategySetting.in(c.Session)) }

// strategy returns the strategy that [call.strategyOr] names, as the settings tune it.
func (c *call) strategy(name string) (codenames.Strategy, error) {
	s := c.Session
	threshold := func(of setting[any]) *float64 {
		if value, ok := of.in(s).(float64); ok {
			return &value
		}
		return nil
	}
	switch c.strategyOr(name) {
	case "human":
		return c.human(), nil
	case "naive":
		return codenames.Naive{
			Frequency: threshold(naiveFrequencySetting), Target: threshold(naiveTargetSetting),
			Assassin: threshold(naiveAssassinSetting), Opponent: threshold(naiveOpponentSetting), Neutral: threshold(naiveNeutralSetting),
			Neighbours: naiveNeighboursSetting.in(s),
		}, nil
	case "centroid":
		return codenames.Centroid{
			Neighbours: centroidNeighboursSetting.in(s), Seed: uint64(centroidSeedSetting.in(s)), AnyWord: centroidCluesSetting.in(s) == "any",
		}, nil
	case "cluster":
		return codenames.Cluster{Words: clusterWordsSetting.in(s)}, nil
	case "cipher":
		return codenames.Cipher{Words: cipherWordsSetting.in(s)}, nil
	case "llm":
		return c.languageModel()
	}
	return nil, invalid("there is no strategy %.60q", name)
}

func (c *call) human() codenames.Human {
	risk, ok := riskSetting.in(c.Session).(float64)
	if !ok {
		risk = risks[riskSetting.in(c.Session).(string)]
	}
	return codenames.Human{Risk: risk}
}
