package codenames_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve/codenames"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
)

func TestNaiveGradesAndThresholds(t *testing.T) {
	// Each card is an axis, and the clue has length 10: its cosines are .7, .5, .4, .3 and .1.
	space := solvetest.Space(t, strings.Fields("horse cow ship moon doctor farm"), [][]float32{
		{1, 0, 0, 0, 0}, {0, 1, 0, 0, 0}, {0, 0, 1, 0, 0}, {0, 0, 0, 1, 0}, {0, 0, 0, 0, 1}, {7, 5, 4, 3, 1},
	})
	req := codenames.Request{Cards: cardsBySide(t, space, "horse cow", "ship", "moon", "doctor"), MinTargets: 2}
	passing := codenames.Naive{
		Frequency: new(0.9), Target: new(0.26), Opponent: new(0.29), Neutral: new(0.34), Assassin: new(0.44),
	}

	clue := cluesFrom(t, passing, space, req)[0]
	want := []codenames.Detail{
		{Name: "frequency", Value: 1}, {Name: "target_distance", Value: .25},
		{Name: "neutral_distance", Value: .35}, {Name: "opponent_distance", Value: .3},
		{Name: "assassin_distance", Value: .45},
	}
	same := func(a, b codenames.Detail) bool { return a.Name == b.Name && math.Abs(a.Value-b.Value) < 1e-6 }
	if !slices.EqualFunc(clue.Details, want, same) {
		t.Errorf("details %v, want %v", clue.Details, want)
	}
	if grade := 3.2 + 1.8 - 3.5*.25 + .35 + 2*.3 + 3*.45; math.Abs(clue.Score-grade) > 1e-6 || clue.Warning != "" {
		t.Errorf("grade %v with warning %q, want %v and none", clue.Score, clue.Warning, grade)
	}

	for name, tighten := range map[string]func(*codenames.Naive){
		"frequency": func(n *codenames.Naive) { n.Frequency = new(1.1) },
		"target":    func(n *codenames.Naive) { n.Target = new(0.24) },
		"opponent":  func(n *codenames.Naive) { n.Opponent = new(0.31) },
		"neutral":   func(n *codenames.Naive) { n.Neutral = new(0.36) },
		"assassin":  func(n *codenames.Naive) { n.Assassin = new(0.46) },
	} {
		strict := passing
		tighten(&strict)
		clues := cluesFrom(t, strict, space, req)
		if len(clues) != 1 || !strings.HasPrefix(clues[0].Warning, "dangerous") {
			t.Errorf("past the %s threshold: got %+v, want a dangerous clue", name, clues)
		}
	}

	req.Cards = req.Cards[:2]
	alone := cluesFrom(t, passing, space, req)[0]
	if len(alone.Details) != 2 || math.Abs(alone.Score-(5-3.5*.25)) > 1e-6 {
		t.Errorf("with no card to avoid: grade %v, details %v", alone.Score, alone.Details)
	}
}

func TestNaiveScalesItsThresholds(t *testing.T) {
	space := solvetest.Starter(t)
	req := codenames.Request{Cards: cardsBySide(t, space, "horse ship"), MinTargets: 2}
	if clue := cluesFrom(t, codenames.Naive{Target: new(0.27)}, space, req)[0]; clue.Warning == "" {
		t.Errorf("%s is within GloVe's threshold, which leaves nothing to scale", clue.Word)
	}
	if clue := cluesFrom(t, codenames.Naive{}, space, req)[0]; clue.Warning != "" {
		t.Errorf("%s is %s", clue.Word, clue.Warning)
	}
}

func TestNaiveLooksPastFormsOfTheCard(t *testing.T) {
	space := solvetest.Space(t, strings.Fields("horse horses pony"), [][]float32{{1, 0}, {1, .1}, {1, .5}})
	clues := cluesFrom(t, codenames.Naive{Neighbours: 1}, space,
		codenames.Request{Cards: cardsBySide(t, space, "horse")})
	if got := asSaid(clues); !slices.Equal(got, []string{"pony 1"}) {
		t.Errorf("got %q, want pony 1", got)
	}
}
