//go:build eval

package semantle

import (
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
)

// heldOut returns every other secret of the real game. The defaults were fitted on the rest.
func heldOut(t *testing.T) (secrets []string) {
	for i, word := range strings.Fields(string(must(os.ReadFile(solvetest.Data(t, "human/semantle-secrets.txt"))))) {
		if i%2 == 0 {
			secrets = append(secrets, word)
		}
	}
	return secrets
}

func simulation(t *testing.T, agent string, scorer *solve.Space) Simulation {
	return Simulation{
		Space: solvetest.Starter(t), Scorer: scorer, NewAgent: agents[agent],
		Secrets: heldOut(t), Games: 200, MaxGuesses: 500, Options: Options{Seed: 1},
	}
}

// share returns the share of games that were won in least to most guesses.
func share(games []Game, least, most int) float64 {
	within := slices.DeleteFunc(slices.Clone(games), func(g Game) bool {
		return !g.Won() || len(g.Results) < least || len(g.Results) > most
	})
	return float64(len(within)) / float64(len(games))
}

func TestEvalSameModel(t *testing.T) {
	for agent, mostMean := range map[string]float64{"bayes": 2.05, "cohort": 2.6, "gradient": 79} {
		got := Summarise(must(simulation(t, agent, solvetest.Starter(t)).Run(t.Context())))
		t.Logf("%s: %+v", agent, got)
		if got.Mean > mostMean || got.Failures > 0 {
			t.Errorf("%s: want a mean of at most %v, and no failures", agent, mostMean)
		}
	}
}

func TestEvalLikeAPerson(t *testing.T) {
	for agent, test := range map[string]struct {
		detuning   Detuning
		leastShare float64
	}{"cohort": {CohortLikeAPerson(), 0.8}, "gradient": {GradientLikeAPerson(), 0.67}} {
		s := simulation(t, agent, solvetest.Starter(t))
		s.Games, s.Options.Detuning = 40, test.detuning
		games := must(s.Run(t.Context()))
		t.Logf("%s: %+v, %.0f%% in 40 to 200", agent, Summarise(games), 100*share(games, 40, 200))
		if share(games, 40, 200) < test.leastShare {
			t.Errorf("%s: want at least %.0f%% in 40 to 200", agent, 100*test.leastShare)
		}
	}
}

func TestEvalOtherModels(t *testing.T) {
	for _, test := range []struct {
		name, scorer              string
		anyWord                   bool
		games                     int
		mostMedian, leastWithin30 float64
	}{
		{"googlenews", "googlenews", false, 200, 21, 0.75},
		{"numberbatch", "numberbatch", false, 200, 15, 0.95},
		{"any word", "googlenews", true, 20, 25, 0.65},
		{"glove", "glove", false, 8, 48, 0.25},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := simulation(t, "bayes", solvetest.Measured(t, test.scorer))
			s.AnyWord, s.Games = test.anyWord, test.games
			games, rejected := must(s.Run(t.Context())), 0
			for _, game := range games {
				rejected += game.Rejected
			}
			got, within30 := Summarise(games), share(games, 1, 30)
			t.Logf("%+v, %.1f%% within 30, %.1f rejected a game",
				got, 100*within30, float64(rejected)/float64(len(games)))
			if got.Median > test.mostMedian || within30 < test.leastWithin30 || got.Failures > 0 {
				t.Errorf("want a median of at most %v, %.0f%% within 30 and no failures",
					test.mostMedian, 100*test.leastWithin30)
			}
		})
	}
}

func realTable(t *testing.T) string {
	return string(must(os.ReadFile(solvetest.Data(t, "human/semantle-paste-2022-prevail.txt"))))
}

func TestEvalRealTable(t *testing.T) {
	text := realTable(t)
	_, rows, _ := strings.Cut(text, "\n")
	first80 := regexp.MustCompile(`(?m)^\d+\t.*$`).ReplaceAllStringFunc(text, func(row string) string {
		if turn, _, _ := strings.Cut(row, "\t"); must(strconv.Atoi(turn)) > 80 {
			return ""
		}
		return row
	})
	for name, text := range map[string]string{
		"as copied": text, "guesses 1 to 80": first80, "no heading": rows,
		"CRLF":   strings.ReplaceAll(text, "\n", "\r\n"),
		"spaces": strings.ReplaceAll(text, "\t", " "), "decimal commas": strings.ReplaceAll(text, ".", ","),
	} {
		advice := adviceOn(t, NewBayes(solvetest.Starter(t), Options{}), must(ParseTable(text)).Results)
		t.Logf("%s: %.2v, suspects %v", name, advice.Suggestions[0].Probability, advice.Suspects)
		least := 0.92
		if text == first80 {
			least = 0.75
		}
		if best := advice.Suggestions[0]; best.Word != "prevail" || best.Probability < least {
			t.Errorf("%s: %+v", name, advice.Suggestions)
		}
	}
}

// stuckGames calls visit with games of 60 random guesses.
func stuckGames(t *testing.T, model string, games int, visit func(*Bayes, *Scorer, []Result)) {
	starter, scorerModel := solvetest.Starter(t), solvetest.Measured(t, model)
	secrets := slices.DeleteFunc(heldOut(t), func(word string) bool {
		return !knows(starter, word) || !knows(scorerModel, word)
	})
	random := rand.New(rand.NewPCG(1, 0))
	for _, secret := range secrets[:games] {
		scorer := must(NewScorer(t.Context(), scorerModel, secret))
		var results []Result
		for _, i := range random.Perm(len(secrets) - games)[:60] {
			results = append(results, must(scorer.Score(secrets[games+i])))
		}
		visit(taught(t, NewBayes(starter, Options{}), results), scorer, results)
	}
}

func TestEvalMistypes(t *testing.T) {
	const games = 100
	var accused, caught int
	stuckGames(t, "googlenews", games, func(agent *Bayes, _ *Scorer, results []Result) {
		accused += min(1, len(adviceOn(t, agent, nil).Suspects))
		wrong := results[0]
		wrong.Score += 40
		if slices.ContainsFunc(adviceOn(t, agent, []Result{wrong}).Suspects,
			func(s Suspect) bool { return s.Result == wrong }) {
			caught++
		}
	})
	t.Logf("of %d games, a right score is doubted in %d, and one that is 40 too high is caught in %d",
		games, accused, caught)
	if accused > 1 || caught < 97 {
		t.Error("want at most 1 doubted, and at least 97 caught")
	}
}

// A person skips a hint that the page rejects, and asks again after one that is no warmer.
func TestEvalHints(t *testing.T) {
	const games, mostHints, mostRejected = 100, 3, 10
	for model, least := range map[string]struct{ first, anyOfThree int }{
		"googlenews": {39, 56}, "numberbatch": {82, 94},
	} {
		var (
			given, warmer [mostHints]int
			spoiled       int
		)
		stuckGames(t, model, games, func(agent *Bayes, scorer *Scorer, results []Result) {
			for hints, rejected := 0, 0; hints < mostHints && rejected < mostRejected; {
				word := must(agent.Hint(t.Context())).Word
				scored, err := scorer.Score(word)
				if err == nil {
					given[hints]++
				}
				switch {
				case word == "":
					return
				case err != nil:
					agent.Skip(word)
					rejected++
				case scored.Won():
					spoiled++
					return
				case !slices.ContainsFunc(results, func(r Result) bool { return r.Score >= scored.Score }):
					warmer[hints]++
					return
				default:
					taught(t, agent, []Result{scored})
					hints++
				}
			}
		})
		t.Logf("%s, %d games: of %v first, second and third hints, %v are warmer, and %d the secret",
			model, games, given, warmer, spoiled)
		if warmer[0] < least.first || warmer[0]+warmer[1]+warmer[2] < least.anyOfThree || spoiled > 1 {
			t.Errorf("%s: want at least %+v warmer, and at most 1 the secret", model, least)
		}
	}
}
