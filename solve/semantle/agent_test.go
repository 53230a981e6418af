package semantle

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
	"github.com/cluedb/cluedb/solve/lexicon"
	"github.com/cluedb/cluedb/store"
)

func newBayes(space *solve.Space, opts Options) Agent { return NewBayes(space, opts) }

var agents = map[string]func(*solve.Space, Options) Agent{
	"bayes": newBayes, "cohort": NewCohort, "gradient": NewGradient,
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// otherModel stands in for a game's own model: some everyday words of starter, with
// their dimensions reweighted and noise added.
func otherModel(t testing.TB, size int) *solve.Space {
	starter, random := solvetest.Starter(t), rand.New(rand.NewPCG(1, 2))
	words := Secrets(starter)[100 : size+100]
	if !slices.Contains(words, "river") {
		words = append(words, "river")
	}
	weights := make([]float32, starter.Info().Dimensions)
	for i := range weights {
		weights[i] = 0.3 + random.Float32()
	}
	var vectors [][]float32
	for _, word := range words {
		vector := make([]float32, len(weights))
		solve.AddUnit(vector, must(lookUp(starter, word)).Vector, 1)
		for i := range vector {
			vector[i] = vector[i]*weights[i] + 0.015 + 0.03*float32(random.NormFloat64())
		}
		vectors = append(vectors, vector)
	}
	return solvetest.Space(t, words, vectors)
}

// resultsFor scores n of a model's words, and a few warm ones.
func resultsFor(t testing.TB, space *solve.Space, secret string, n int) (results []Result) {
	scorer := must(NewScorer(t.Context(), space, secret))
	warm := []string{scorer.neighbours[8].Word, scorer.neighbours[20].Word, scorer.neighbours[50].Word}
	for word := range space.Words() {
		if len(results) < n-len(warm) && word != secret && !slices.Contains(warm, word) {
			results = append(results, must(scorer.Score(word)))
		}
	}
	for _, word := range warm {
		results = append(results, must(scorer.Score(word)))
	}
	return results
}

func taught[A Agent](t testing.TB, agent A, results []Result) A {
	t.Helper()
	for _, result := range results {
		if err := agent.Observe(result); err != nil && !errors.Is(err, ErrUnknownWord) {
			t.Fatal(err)
		}
	}
	return agent
}

func adviceOn(t testing.TB, agent Agent, results []Result) Advice {
	t.Helper()
	return must(taught(t, agent, results).Suggest(t.Context(), 5))
}

func TestSameModelIsNoticedDespiteAMistypedScore(t *testing.T) {
	solvetest.SkipIfShort(t)
	starter := solvetest.Starter(t)
	results := resultsFor(t, starter, "river", 6)
	right := results[1].Score
	results[1].Score += 0.5
	for _, name := range []string{"bayes", "cohort"} {
		advice := adviceOn(t, agents[name](starter, Options{}), results)
		best := advice.Suggestions[0]
		if best.Word != "river" || best.Probability < 0.99 || advice.SameModel < 0.99 || advice.Plausible != 1 ||
			!reflect.DeepEqual(advice.Suspects, []Suspect{{results[1], right}}) {
			t.Errorf("%s: %+v", name, advice)
		}
	}
}

func TestAnotherModel(t *testing.T) {
	solvetest.SkipIfShort(t)
	starter, results := solvetest.Starter(t), resultsFor(t, otherModel(t, 1500), "river", 80)
	advice := adviceOn(t, NewBayes(starter, Options{}), results)
	if advice.Suggestions[0].Word != "river" || advice.SameModel > 0.01 || advice.Suspects != nil {
		t.Errorf("bayes: %+v", advice)
	}
	advice = adviceOn(t, NewCohort(starter, Options{}), results)
	if advice.Widened < 1 || len(advice.Suggestions) == 0 {
		t.Errorf("cohort: %+v", advice)
	}

	t.Run("mistyped", func(t *testing.T) {
		wrong := slices.Clone(results)
		wrong[5], wrong[9] = Result{Word: wrong[5].Word, Score: 82.3}, Result{Word: wrong[9].Word, Score: -45}
		agent := NewBayes(starter, Options{})
		advice := adviceOn(t, agent, wrong)
		if advice.Suggestions[0].Word != "river" || len(advice.Suspects) != 2 {
			t.Fatalf("%+v", advice)
		}
		for _, s := range advice.Suspects {
			if i := slices.Index(wrong, s.Result); i != 5 && i != 9 || math.Abs(s.Expected-results[i].Score) > 12 {
				t.Errorf("suspects %+v, which scored %v", s, results[i].Score)
			}
		}
		if advice := adviceOn(t, agent, results); advice.Suspects != nil {
			t.Errorf("after the corrections: %+v", advice.Suspects)
		}
	})

	t.Run("hint", func(t *testing.T) {
		hint := must(taught(t, NewBayes(starter, Options{}), results[:60]).Hint(t.Context()))
		scorer := must(NewScorer(t.Context(), starter, "river"))
		if hint.Word == "" || lexicon.Related(hint.Word, "river") || must(scorer.Score(hint.Word)).Cold {
			t.Errorf("%+v", hint)
		}
	})
}

func TestAHintIsNoPossibleSecret(t *testing.T) {
	solvetest.SkipIfShort(t)
	starter, other := solvetest.Starter(t), otherModel(t, 1500)
	for _, secret := range Secrets(other)[500:515] {
		agent := taught(t, NewBayes(starter, Options{}), resultsFor(t, other, secret, 15)[:12])
		hint := must(agent.Hint(t.Context()))
		for _, s := range must(agent.Suggest(t.Context(), 500)).Suggestions {
			if s.Word == hint.Word && s.Probability >= 0.003 ||
				s.Probability >= 0.01 && lexicon.Related(hint.Word, s.Word) {
				t.Errorf("%s: the hint %q gives away %+v", secret, hint.Word, s)
			}
		}
	}
}

func TestEarlyAdviceIsOrdinaryWords(t *testing.T) {
	agent := NewBayes(solvetest.Starter(t), Options{})
	if opening := adviceOn(t, agent, nil).Suggestions[0].Word; agent.english.kindPrior(opening) != 1 {
		t.Errorf("the opening is %q", opening)
	}
	hint := must(taught(t, agent, []Result{{Word: "dog", Score: 12.31}}).Hint(t.Context()))
	if !lexicon.Sayable(hint.Word) {
		t.Errorf("the hint is %q", hint.Word)
	}
}

func TestACohortIsTheSameHoweverItLearned(t *testing.T) {
	solvetest.SkipIfShort(t)
	starter, results := solvetest.Starter(t), resultsFor(t, otherModel(t, 1500), "river", 48)
	stepwise, atOnce := NewCohort(starter, Options{}), NewCohort(starter, Options{})
	for i, some := range slices.Collect(slices.Chunk(results, 12)) {
		if want := adviceOn(t, stepwise, some); i >= 2 {
			if got := adviceOn(t, atOnce, results[:12*(i+1)]); !reflect.DeepEqual(got, want) || got.Widened == 0 {
				t.Errorf("got %+v, want %+v", got, want)
			}
		}
	}
}

func TestRanksShowWhichScoreIsWrong(t *testing.T) {
	guesses := []guess{
		{Result: Result{Score: 4.1, Rank: 980}}, {Result: Result{Score: 36, Rank: 900}},
		{Result: Result{Score: 20, Cold: true}}, {Result: Result{Score: 29, Cold: true}},
	}
	got, want := mistypePriors(guesses, Nearest{60, 48, 27}), []float64{0.99, mistypeRate / 10, mistypeRate, 0.5}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNearestTellsApartWordsThatFitOneScore(t *testing.T) {
	starter := solvetest.Starter(t)
	scorer := must(NewScorer(t.Context(), starter, "candle"))
	results := []Result{must(scorer.Score("work"))}
	without := adviceOn(t, NewBayes(starter, Options{}), results)
	with := adviceOn(t, NewBayes(starter, Options{Nearest: scorer.Nearest()}), results)
	if best := with.Suggestions[0]; best.Word != "candle" || best.Probability < 2*without.Suggestions[0].Probability {
		t.Errorf("with: %+v\nwithout: %+v", with, without)
	}
}

func TestEveryAgentKeepsTheContract(t *testing.T) {
	words := []string{"north", "south", "east", "west", "up", "down", "here", "twin", "void"}
	space := solvetest.Space(t, words, [][]float32{
		{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}, {1, 1, 1}, {1, 1, 1}, {0, 0, 0},
	})
	for name, newAgent := range agents {
		for _, detuning := range []Detuning{{}, CohortLikeAPerson(), GradientLikeAPerson()} {
			agent := newAgent(space, Options{Candidates: space.FilterOf(words[1:]...), Detuning: detuning})
			for result, want := range map[Result]error{
				{Word: "void"}: ErrUnknownWord, {Word: "ups"}: ErrUnknownWord,
				{Word: "up", Score: math.NaN()}: ErrScore, {Word: "up", Score: -101}: ErrScore,
			} {
				if err := agent.Observe(result); !errors.Is(err, want) {
					t.Errorf("%s: %+v gave %v", name, result, err)
				}
			}
			cancelled, cancel := context.WithCancel(t.Context())
			cancel()
			if _, err := agent.Suggest(cancelled, 1); !errors.Is(err, context.Canceled) {
				t.Errorf("%s: cancelling gave %v", name, err)
			}
			agent.Skip("South")
			var guessed []string
			for advice := adviceOn(t, agent, nil); len(advice.Suggestions) > 0 && len(guessed) < len(words); {
				guessed = append(guessed, advice.Suggestions[0].Word)
				advice = adviceOn(t, agent, []Result{{Word: advice.Suggestions[0].Word, Score: -90}})
			}
			slices.Sort(guessed)
			if !slices.Equal(guessed, []string{"down", "east", "here", "twin", "up", "west"}) {
				t.Errorf("%s, %+v: guessed %v", name, detuning, guessed)
			}
		}
	}
}

func TestAnyLimitIsSafe(t *testing.T) {
	space := otherModel(t, 100)
	for name, newAgent := range agents {
		for _, results := range [][]Result{nil, resultsFor(t, space, "river", 6)} {
			for _, limit := range []int{math.MinInt, -1, 0, math.MaxInt} {
				advice := must(taught(t, newAgent(space, Options{}), results).Suggest(t.Context(), limit))
				if (len(advice.Suggestions) > 0) != (limit > 0) {
					t.Errorf("%s gives %d words for a limit of %d", name, len(advice.Suggestions), limit)
				}
			}
		}
	}
}

func TestACapitalisedGuessLeavesItsWordOpen(t *testing.T) {
	r := newHistory(solvetest.Starter(t), Options{})
	for _, result := range []Result{{Word: "Turkey", Score: 1}, {Word: "china", Score: 2}, {Word: "China", Score: 3}} {
		if err := r.Observe(result); err != nil {
			t.Fatal(err)
		}
	}
	if r.used["turkey"] || !r.used["china"] || len(r.guesses) != 2 || r.guesses[1].Score != 2 {
		t.Errorf("used %v of %d guesses", r.used, len(r.guesses))
	}
}

func TestScorer(t *testing.T) {
	starter := solvetest.Starter(t)
	scorer := must(NewScorer(t.Context(), starter, "river"))
	nearest := must(starter.Search(t.Context(), scorer.secret.Vector,
		store.SearchOptions{Limit: 11, Engine: store.Scan}))
	for place, m := range nearest {
		got := must(scorer.Score(m.Word))
		if got.Rank != TopRank-place || math.Abs(got.Score-100*float64(m.Similarity)) > rounding ||
			got.Won() != (place == 0) {
			t.Errorf("neighbour %d: %+v", place, got)
		}
	}
	if got := scorer.Nearest(); got.Tenth != must(scorer.Score(nearest[10].Word)).Score || got.Validate() != nil {
		t.Errorf("%+v", got)
	}
	results := []Result{must(scorer.Score("algebra"))}
	for hint, ok := scorer.Hint(results); ok; hint, ok = scorer.Hint(results) {
		result := must(scorer.Score(hint))
		if result.Rank <= results[len(results)-1].Rank || lexicon.Related(hint, "river") {
			t.Fatalf("hint %+v after %+v", result, results)
		}
		results = append(results, result)
	}
	if !results[0].Cold || len(results) < 6 {
		t.Errorf("hints: %+v", results)
	}
}

func TestSimulation(t *testing.T) {
	solvetest.SkipIfShort(t)
	starter, other := solvetest.Starter(t), otherModel(t, 400)
	for _, test := range []struct {
		agent  string
		scorer *solve.Space
		median float64
	}{{"bayes", starter, 3}, {"cohort", starter, 3}, {"gradient", starter, 150}, {"bayes", other, 20}} {
		s := Simulation{
			Space: starter, Scorer: test.scorer, NewAgent: agents[test.agent], Secrets: Secrets(other), Games: 5,
			MaxGuesses: 500,
		}
		games := must(s.Run(t.Context()))
		if got := Summarise(games); got.Failures > 0 || got.Median > test.median {
			t.Errorf("%s: %+v", test.agent, got)
		}
		s.Games = 1
		if again := must(s.Run(t.Context())); !reflect.DeepEqual(again[0].Results, games[0].Results) {
			t.Errorf("%s played the first game in two ways", test.agent)
		}
	}
	s := Simulation{
		Space: starter, Scorer: other, NewAgent: newBayes, Secrets: []string{"river"}, Games: 1, MaxGuesses: 3,
		AnyWord: true,
	}
	games := must(s.Run(t.Context()))
	if games[0].Rejected == 0 || len(games[0].Results) != 3 || Summarise(games).Failures != 1 {
		t.Errorf("%+v", games)
	}
	s.Secrets = []string{"zzzq"}
	if _, err := s.Run(t.Context()); !errors.Is(err, ErrUnknownWord) {
		t.Errorf("got %v", err)
	}
	s.Games = -1
	for _, s := range []Simulation{s, {Games: 1, MaxGuesses: 1, Secrets: []string{"river"}}} {
		if _, err := s.Run(t.Context()); !errors.Is(err, store.ErrInvalid) {
			t.Errorf("%+v: got %v", s, err)
		}
	}
}

func TestSummarise(t *testing.T) {
	var games []Game
	for _, n := range []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 55} {
		games = append(games, Game{Results: slices.Repeat([]Result{{Score: 100 - float64(n/55)}}, n)})
	}
	got, want := Summarise(games), (Summary{Mean: 10, Median: 5.5, Percentile90: 9, Most: 55, Failures: 1})
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// BenchmarkSuggest replays 200 guesses to a new agent and asks it, as SUGGEST does.
func BenchmarkSuggest(b *testing.B) {
	starter := solvetest.Starter(b)
	for _, game := range []struct {
		name  string
		space *solve.Space
	}{{"same", starter}, {"other", otherModel(b, 1500)}} {
		results := resultsFor(b, game.space, "river", 200)
		for _, name := range []string{"bayes", "cohort", "gradient"} {
			b.Run(name+"/"+game.name, func(b *testing.B) {
				for b.Loop() {
					adviceOn(b, agents[name](starter, Options{}), results)
				}
			})
		}
	}
}

func TestLongShotsAreFitToSay(t *testing.T) {
	for _, name := range []string{"bayes", "cohort"} {
		agent := agents[name](solvetest.Starter(t), Options{})
		for _, s := range adviceOn(t, agent, []Result{{Word: "dog", Score: 12.31}}).Suggestions[1:] {
			if !lexicon.Sayable(s.Word) {
				t.Errorf("%s suggests %q", name, s.Word)
			}
		}
	}
}

func TestNoOffensiveWordIsVolunteered(t *testing.T) {
	starter := solvetest.Starter(t)
	// Its neighbours are mostly offensive too.
	scorer := must(NewScorer(t.Context(), starter, "shit"))
	var exact, rough []Result
	for i, word := range strings.Fields("crap damn stuff mess garbage dog music") {
		exact = append(exact, must(scorer.Score(word)))
		rough = append(rough, Result{Word: word, Score: 0.6*exact[i].Score + 6})
	}
	for name, newAgent := range agents {
		for _, results := range [][]Result{nil, rough[:1], rough} {
			advice := must(taught(t, newAgent(starter, Options{}), results).Suggest(t.Context(), 500))
			if len(advice.Suggestions) == 0 {
				t.Errorf("%s has no word after %d scores", name, len(results))
			}
			for _, s := range advice.Suggestions {
				if proven := name == "bayes" && s.Probability > 0.9; lexicon.Offensive(s.Word) && !proven {
					t.Errorf("%s suggests %+v after %d scores", name, s, len(results))
				}
			}
		}
		best := adviceOn(t, newAgent(starter, Options{}), exact).Suggestions[0]
		if (best.Word == "shit") != (name != "gradient") {
			t.Errorf("%s suggests %+v when the scores prove the secret", name, best)
		}
	}
	for hint, ok := scorer.Hint(nil); ok; hint, ok = scorer.Hint([]Result{must(scorer.Score(hint))}) {
		if lexicon.Offensive(hint) {
			t.Errorf("the hint is %q", hint)
		}
	}
}
