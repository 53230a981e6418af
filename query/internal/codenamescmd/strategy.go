package codenamescmd

import (
	"cmp"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/host"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve/codenames"
)

var strategyNames = []string{"human", "naive", "centroid", "cluster", "cipher", "llm"}

var strategiesTopic = stmt.Help{
	Summary: "The ways to give and guess clues in Codenames.",
	About: prose.Bullets(
		"`human`, the default, models a person's guesses, and tells each clue's chance. `SET risk` makes it careful "+
			"or bold.",
		"`naive` takes a word near the mean of up to four cards, within fixed thresholds.",
		"`centroid` takes a word that lies towards many cards and away from others. Few people would get it.",
		"`cluster` takes the common word nearest to a natural group, whatever the other cards are.",
		"`cipher` takes any word that orders the cards well, for a partner who runs the same model.",
		"`llm` asks a language model at the endpoint that `SET llm_url` names, with any key "+
			"from `"+host.LLMKeyVariable+"`.",
	) + "\n\n`USING` picks one for a statement, and `SET strategy` for the session. `HELP SETTINGS` lists what tunes " +
		"each.",
	Examples: []string{"CLUE FOR (shoe, leather) USING cluster"},
}

var risks = map[string]float64{"careful": -1, "normal": 0, "bold": 1}

var (
	strategySetting = stmt.Choice("strategy", "the Codenames strategy, unless USING names one", strategyNames...)
	riskSetting     = stmt.NamedNumber("risk", "how much human dares, from careful (-1) to bold (1)",
		-1, 1, "normal", "careful", "bold")

	naiveFrequencySetting  = naiveThreshold("naive_frequency", "naive's least 1 - rank/size of a clue")
	naiveTargetSetting     = naiveThreshold("naive_target", "naive's most distance to a target")
	naiveAssassinSetting   = naiveThreshold("naive_assassin", "naive's least distance to the assassin")
	naiveOpponentSetting   = naiveThreshold("naive_opponent", "naive's least distance to an opponent's card")
	naiveNeutralSetting    = naiveThreshold("naive_neutral", "naive's least distance to a neutral card")
	naiveNeighboursSetting = stmt.Count("naive_neighbours",
		"how many words naive tries for each group of cards", 10, 1, 1000)

	centroidNeighboursSetting = stmt.Count("centroid_neighbours",
		"how many words centroid tries for each group of cards", 20, 1, 1000)
	centroidSeedSetting = stmt.Count("centroid_seed",
		"decides which cards to avoid centroid draws", 0, 0, stmt.MaxSeed)
	centroidCluesSetting = stmt.Choice("centroid_clues",
		"whether centroid keeps to words that are fit to say", "sayable", "any")
	clusterWordsSetting = stmt.Count("cluster_words",
		"the last rank that cluster takes clues from; 0 is automatic", 0, 0, mostRank)
	cipherWordsSetting = stmt.Count("cipher_words",
		"the last rank that cipher takes clues from; 0 is all", 0, 0, mostRank)

	llmURLSetting = stmt.Setting[string]{Definition: stmt.Definition{
		Name: "llm_url", Values: "an http or https address", Initial: "", Parse: parseEndpoint, Network: true,
		About: "the OpenAI-compatible endpoint that llm sends the cards to; a key is read from " + host.LLMKeyVariable,
	}}
	llmModelSetting   = stmt.Text("llm_model", "the endpoint's name for its model", "a name")
	llmTimeoutSetting = stmt.Number("llm_timeout",
		"the seconds that one request to the endpoint may take", 60, 0.001, 3600)
	llmAttemptsSetting = stmt.Count("llm_attempts",
		"how often llm asks while the endpoint is busy or its answer of no use", 3, 1, 20)
)

const mostRank = 1_000_000_000

func naiveThreshold(name, about string) stmt.Setting[any] {
	return stmt.NamedNumber(name, about, 0, 1, "auto")
}

func strategyClause(p *syntax.Parser, keywords string, name *string) syntax.Clause {
	return syntax.Clause{Keywords: keywords, Parse: func() { *name = stmt.ParseChoice(p, "a strategy", strategyNames) }}
}

// strategyOr returns the name of a strategy or, for none, of the session's.
func strategyOr(c *stmt.Call, name string) string { return cmp.Or(name, strategySetting.In(c)) }

// newStrategy returns the strategy that [strategyOr] names, as the settings tune it.
func newStrategy(c *stmt.Call, name string) (codenames.Strategy, error) {
	threshold := func(of stmt.Setting[any]) *float64 {
		if value, ok := of.In(c).(float64); ok {
			return &value
		}
		return nil
	}
	switch strategyOr(c, name) {
	case "human":
		return newHuman(c), nil
	case "naive":
		return codenames.Naive{
			Frequency: threshold(naiveFrequencySetting), Target: threshold(naiveTargetSetting),
			Assassin: threshold(naiveAssassinSetting),
			Opponent: threshold(naiveOpponentSetting), Neutral: threshold(naiveNeutralSetting),
			Neighbours: naiveNeighboursSetting.In(c),
		}, nil
	case "centroid":
		return codenames.Centroid{
			Neighbours: centroidNeighboursSetting.In(c),
			Seed:       uint64(centroidSeedSetting.In(c)), AnyWord: centroidCluesSetting.In(c) == "any",
		}, nil
	case "cluster":
		return codenames.Cluster{Words: clusterWordsSetting.In(c)}, nil
	case "cipher":
		return codenames.Cipher{Words: cipherWordsSetting.In(c)}, nil
	case "llm":
		return languageModel(c)
	}
	return nil, errs.Invalid("there is no strategy %.60q", name)
}

func newHuman(c *stmt.Call) codenames.Human {
	risk, ok := riskSetting.In(c).(float64)
	if !ok {
		risk = risks[riskSetting.In(c).(string)]
	}
	return codenames.Human{Risk: risk}
}
