//go:build eval

package codenames

import (
	"encoding/json"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/associations"
	"github.com/cluedb/cluedb/solve/internal/listener"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
	"github.com/cluedb/cluedb/solve/internal/speaker"
	"github.com/cluedb/cluedb/solve/lexicon"
)

var update = flag.Bool("update", false, "write the fitted weights")

// TestEvalFit fits the listener and the speaker to all the real turns, with and without the
// lists. Under -update, which make fit passes, it writes their weights. Otherwise it checks
// that those in use still fit.
func TestEvalFit(t *testing.T) {
	space, turns := solvetest.Starter(t), allRealTurns(t)
	listeners, speakers := map[string]*listener.Weights{}, map[string]map[string]float64{}
	for _, inUse := range []*listener.Weights{listener.WeightsFor(space), listener.CosineWeights()} {
		heard := observe(t, space, inUse, turns)
		weights := fitListener(t, inUse, heard)
		listeners[weights.Name()], speakers[weights.Name()] = weights, map[string]float64{}
		said := observeChoices(t, space, weights, turns)
		fitted := fitSpeaker(t, said)
		for i, name := range speaker.Names(weights) {
			speakers[weights.Name()][name] = rounded(fitted[i])
		}
		const tolerance = 0.01
		best, used := pickLoss(weights, heard), pickLoss(inUse, heard)
		bestSaid, usedSaid := choiceLoss(fitted, said, nil), choiceLoss(speaker.For(inUse), said, nil)
		t.Logf("%s: log loss of a pick %.3f (in use %.3f), of a clue %.3f (in use %.3f)",
			weights.Name(), best, used, bestSaid, usedSaid)
		if !*update && (used > best+tolerance || usedSaid > bestSaid+tolerance) {
			t.Errorf("the weights for %s no longer fit the turns; run make fit", weights.Name())
		}
	}
	if *update {
		writeJSON(t, "../internal/listener/weights.json", listeners)
		writeJSON(t, "../internal/speaker/weights.json", speakers)
	}
}

func writeJSON(t *testing.T, path string, value any) {
	t.Helper()
	text, err := json.MarshalIndent(value, "", "\t")
	if err == nil {
		err = os.WriteFile(path, append(text, '\n'), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func rounded(x float64) float64 { return math.Round(x*1e4) / 1e4 }

// minimize takes the gradient by finite differences if none is given.
func minimize(t *testing.T, start []float64, loss func([]float64) float64, gradient func(grad, x []float64)) []float64 {
	t.Helper()
	if gradient == nil {
		gradient = func(grad, x []float64) { fd.Gradient(grad, loss, x, &fd.Settings{Step: 1e-6, Concurrent: true}) }
	}
	settings := &optimize.Settings{GradientThreshold: 3e-4, MajorIterations: 200}
	best, err := optimize.Minimize(optimize.Problem{Func: loss, Grad: gradient}, start, settings, &optimize.BFGS{})
	if err != nil {
		t.Fatal(err)
	}
	return best.X
}

// An observation is a clue on a board, with the picks of everyone who guessed it.
type observation struct {
	RealTurn
	reading *listener.Reading
	picks   [][]int
}

// weight lets ten people's guesses of one clue count for about three: they share its quirks.
func (o *observation) weight() float64 { return 1 / math.Sqrt(float64(len(o.picks))) }

func observe(t *testing.T, space *solve.Space, weights *listener.Weights, turns []RealTurn) (all []*observation) {
	t.Helper()
	for _, group := range byClue(turns) {
		o := &observation{RealTurn: group[0]}
		clue, ok := ResolveClue(space, o.Clue)
		if !ok {
			continue
		}
		var err error
		o.reading, err = listener.Read(t.Context(), space, weights, termsOrBlanks(space, o.Board), clue)
		if err != nil {
			t.Fatal(err)
		}
		for _, turn := range group {
			var picks []int
			for _, card := range turn.Guesses[:min(o.number(), len(turn.Guesses))] {
				picks = append(picks, slices.Index(o.Board, card))
			}
			o.picks = append(o.picks, picks)
		}
		all = append(all, o)
	}
	return all
}

// each yields the observations as other weights read them.
func each(w *listener.Weights, all []*observation) func(func(*observation, *listener.Reading) bool) {
	factors := w.Factors()
	return func(yield func(*observation, *listener.Reading) bool) {
		for _, o := range all {
			if !yield(o, o.reading.Reweighed(w, factors)) {
				return
			}
		}
	}
}

// pickLoss is the mean log loss of a pick, among the cards that the person had not yet picked.
func pickLoss(w *listener.Weights, all []*observation) float64 {
	var loss, count float64
	for o, reading := range each(w, all) {
		weights := reading.PickWeights(o.number())
		for _, picks := range o.picks {
			left, likelihood := floats.Sum(weights), 1.0
			for _, card := range picks {
				likelihood, left = likelihood*weights[card]/left, left-weights[card]
			}
			loss, count = loss-o.weight()*math.Log(likelihood), count+o.weight()*float64(len(picks))
		}
	}
	return loss / count
}

// fitListener fits weights for the same evidence as like's.
func fitListener(t *testing.T, like *listener.Weights, all []*observation) *listener.Weights {
	t.Helper()
	names := like.Names()
	weightsOf := func(x []float64) *listener.Weights {
		w := &listener.Weights{
			UsesLists: like.UsesLists, Evidence: map[string]float64{}, Bias: x[0], Sharpness: x[1],
			SharpnessDecay: x[2], Cohesion: x[3],
		}
		for i, name := range names {
			w.Evidence[name] = x[4+i]
		}
		return w
	}
	start := append([]float64{-1, 1.5, 0, 0}, slices.Repeat([]float64{0.1}, len(names))...)
	x := minimize(t, start, func(x []float64) float64 {
		const ridge = 0.004 // Many kinds of evidence say much the same, so the weights are held back.
		return pickLoss(weightsOf(x), all) + ridge*floats.Dot(x[3:], x[3:])
	}, nil)
	for i := range x {
		x[i] = rounded(x[i])
	}
	w := weightsOf(x)
	fitThresholds(t, w, all)
	fitChance(t, w, all)
	return w
}

// fitLogistic returns the weights under which the rows best forecast their outcomes.
func fitLogistic(t *testing.T, rows [][]float64, outcomes []bool, weights []float64) []float64 {
	t.Helper()
	return minimize(t, make([]float64, len(rows[0])), func(x []float64) (loss float64) {
		for i, row := range rows {
			logOdds := floats.Dot(x, row)
			if outcomes[i] {
				logOdds = -logOdds
			}
			loss += weights[i] * math.Log1p(math.Exp(logOdds))
		}
		return loss / floats.Sum(weights)
	}, nil)
}

// fitThresholds compares the cards that spymasters meant with the others.
func fitThresholds(t *testing.T, w *listener.Weights, all []*observation) {
	t.Helper()
	var (
		accidents []float64
		rows      [][]float64
		meant     []bool
	)
	for o, reading := range each(w, all) {
		if len(o.Targets) == 0 {
			continue
		}
		best := math.Inf(-1)
		for card, support := range reading.Support {
			isTarget := slices.Contains(o.Targets, o.Board[card])
			rows, meant = append(rows, []float64{1, math.Asinh(support)}), append(meant, isTarget)
			if !isTarget {
				best = max(best, support)
			}
		}
		accidents = append(accidents, best)
	}
	slices.Sort(accidents)
	x := fitLogistic(t, rows, meant, slices.Repeat([]float64{1}, len(rows)))
	w.Baseline, w.Obvious = rounded(stat.Quantile(0.5, stat.Empirical, accidents, nil)), rounded(math.Sinh(-x[0]/x[1]))
}

// fitChance also learns from each clue as if it had been meant for cards drawn at random.
// Real spymasters seldom give such a clue, but a person who asks for a rating may.
func fitChance(t *testing.T, w *listener.Weights, all []*observation) {
	t.Helper()
	var (
		rows    [][]float64
		found   []bool
		weights []float64
	)
	random := rand.New(rand.NewPCG(1, 1))
	for o, reading := range each(w, all) {
		add := func(team []string, weight float64) {
			targets, wrong := targetsAndWrong(reading, o.Board, team, o.number())
			for _, picks := range o.picks {
				missed := len(picks) < len(targets) ||
					slices.ContainsFunc(picks, func(card int) bool { return slices.Contains(wrong, card) })
				features := listener.ChanceFeatures(reading.PickWeights(len(targets)), targets, wrong)
				rows, found = append(rows, features), append(found, !missed)
				weights = append(weights, weight*o.weight())
			}
		}
		var drawn []string
		for _, place := range random.Perm(len(o.Board))[:o.number()] {
			drawn = append(drawn, o.Board[place])
		}
		const weightOfDrawn = 1.0 / 3
		add(o.meant(), 1)
		add(drawn, weightOfDrawn)
	}
	for i, x := range fitLogistic(t, rows, found, weights) {
		w.Chance[i] = rounded(x)
	}
}

// A choice holds the measures of the words that a person might have said. The first is the one that they did.
type choice struct {
	measures [][]float64
	weight   float64
}

// requestFor asks for a clue for a real turn's targets, on its board.
func requestFor(space *solve.Space, turn RealTurn) (req Request) {
	req.MinTargets, req.MaxTargets, req.Limit = len(turn.Targets), len(turn.Targets), 5
	for i, term := range termsOrBlanks(space, turn.Board) {
		card := Card{term, Opponent}
		switch word := turn.Board[i]; {
		case slices.Contains(turn.Targets, word):
			card.Side = Team
		case slices.Contains(turn.Team, word):
			req.OtherCards = append(req.OtherCards, word)
			continue
		case slices.Contains(turn.Neutral, word):
			card.Side = Neutral
		case slices.Contains(turn.Assassin, word):
			card.Side = Assassin
		}
		req.Cards = append(req.Cards, card)
	}
	return req
}

// sameClue lets "animals" count as animal, and "theatre" as theater.
func sameClue(a, b string) bool {
	first, listed := associations.Headword(a)
	second, _ := associations.Headword(b)
	return listed && first == second || solve.Fold(a) == solve.Fold(b) ||
		lexicon.Inflected(a) && slices.Contains(lexicon.Bases(a), b) ||
		lexicon.Inflected(b) && slices.Contains(lexicon.Bases(b), a)
}

// observeChoices leaves out machines' clues, and the clues that are not among the candidates.
func observeChoices(t *testing.T, space *solve.Space, weights *listener.Weights, turns []RealTurn) (all []choice) {
	t.Helper()
	const candidates = 150
	for _, group := range byClue(turns) {
		turn := group[0]
		if !byPerson(turn) {
			continue
		}
		task, err := newTask(space, requestFor(space, turn), MaxTargets)
		if err != nil {
			t.Fatal(err)
		}
		s, err := Human{}.newSpymaster(t.Context(), task, people{weights, speaker.For(weights)})
		if err != nil {
			t.Fatal(err)
		}
		ratings, err := s.rateCandidates(t.Context(), candidates)
		if err != nil {
			t.Fatal(err)
		}
		said := slices.IndexFunc(ratings, func(r *rating) bool { return sameClue(r.Word, turn.Clue) })
		if said < 0 {
			continue
		}
		ratings[0], ratings[said] = ratings[said], ratings[0]
		// A clue for one card is a synonym more often than not, which says less about the others.
		c := choice{weight: min(float64(len(turn.Targets)), 2) / 2}
		for _, r := range ratings {
			c.measures = append(c.measures, r.choice.Measures())
		}
		all = append(all, c)
	}
	return all
}

// choiceLoss is the mean log loss of a person's clue. Unless it is nil, gradient is filled in.
func choiceLoss(s speaker.Speaker, all []choice, gradient []float64) float64 {
	var loss, count float64
	clear(gradient)
	for _, c := range all {
		appeals := make([]float64, len(c.measures))
		for i, measures := range c.measures {
			appeals[i] = floats.Dot(s, measures)
		}
		total := floats.LogSumExp(appeals)
		loss, count = loss+c.weight*(total-appeals[0]), count+c.weight
		if gradient != nil {
			floats.AddScaled(gradient, -c.weight, c.measures[0])
			for i, measures := range c.measures {
				floats.AddScaled(gradient, c.weight*math.Exp(appeals[i]-total), measures)
			}
		}
	}
	floats.Scale(1/count, gradient)
	return loss / count
}

func fitSpeaker(t *testing.T, all []choice) speaker.Speaker {
	t.Helper()
	const ridge = 0.004
	loss := func(x []float64) float64 { return choiceLoss(x, all, nil) + ridge*floats.Dot(x, x) }
	s := minimize(t, make([]float64, len(all[0].measures[0])), loss, func(gradient, x []float64) {
		choiceLoss(x, all, gradient)
		floats.AddScaled(gradient, 2*ridge, x)
	})
	// The constant changes no choice, so it is set to make the average clue's appeal zero.
	var appeals, weights []float64
	for _, c := range all {
		appeals, weights = append(appeals, floats.Dot(s, c.measures[0])), append(weights, c.weight)
	}
	s[0] -= stat.Mean(appeals, weights)
	return s
}
