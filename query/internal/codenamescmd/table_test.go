package codenamescmd

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
)

func TestRoundedFiguresClaimNoMore(t *testing.T) {
	cards := []codenames.Card{{Term: solve.Term{Typed: "cat"}, Side: codenames.Team}, {Term: solve.Term{Typed: "dog"}, Side: codenames.Neutral}}
	clue := codenames.Clue{Word: "pet", Targets: []int{0}, Danger: 1, Reasons: []string{"why"}, Similarities: []float32{-0.002, -0.001}, Score: -0.004}
	for chance, shown := range map[float64]string{0.998: "  >99%", 0.002: "   <1%", 0.5: "   50%"} {
		clue.Chance = chance
		if got := fmt.Sprint(clueTable(cards, []codenames.Clue{clue}, true).Brief.Rows[0]); got != "[pet 1 [cat (why)] "+shown+"]" {
			t.Errorf("a person sees %s", got)
		}
	}
	if got := fmt.Sprint(clueTable(cards, []codenames.Clue{clue}, false).Brief.Rows[0]); got != "[pet 1 [cat 0.00]  0.00   0.00 dog 0.00]" {
		t.Errorf("a person sees %s", got)
	}
}

func TestLongShotsComeWithAdvice(t *testing.T) {
	for _, test := range []struct {
		chance         float64
		targets, least int
		want           string
	}{{0.5, 3, 0, ""}, {0.1, 1, 0, ""}, {0.1, 3, 3, "N 1 TO 3"}, {0.1, 3, 0, "N 2 or SET risk careful"}} {
		c := new(stmt.Call)
		warnOfLongShot(c, codenames.Clue{Word: "pet", Chance: test.chance, Targets: make([]int, test.targets)}, test.least)
		if got := strings.Join(c.Warnings, ""); !strings.Contains(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("%+v: warned %q", test, got)
		}
	}
}
