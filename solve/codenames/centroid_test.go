package codenames_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve/codenames"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
)

func TestCentroidLeansAwayFromADrawnCard(t *testing.T) {
	space := solvetest.Space(t, strings.Fields("horse ship moon pony saddle stable"),
		[][]float32{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}, {1, -1, 0}, {1, 0, -1}})
	req := codenames.Request{Cards: cardsBySide(t, space, "horse", "ship moon")}
	var said []string
	for seed := range uint64(10) {
		said = append(said, asSaid(cluesFrom(t, codenames.Centroid{Neighbours: 1, Seed: seed}, space, req))...)
	}
	slices.Sort(said)
	if !slices.Equal(slices.Compact(slices.Clone(said)), []string{"saddle 1", "stable 1"}) {
		t.Errorf("got %q, want saddle with some seeds and stable with the others", said)
	}
	if got := asSaid(cluesFrom(t, codenames.Centroid{}, space, req)); !slices.Equal(got, []string{"pony 1"}) {
		t.Errorf("with more neighbours got %q, want the widest margin, pony 1", got)
	}
}

func TestCentroidSaysAnyWordOnlyIfAsked(t *testing.T) {
	space := solvetest.Space(t, strings.Fields("horse ship 1984 pony"), [][]float32{{1, 0}, {0, 1}, {1, -1}, {1, .5}})
	req := codenames.Request{Cards: cardsBySide(t, space, "horse", "ship")}
	for s, want := range map[codenames.Centroid]string{{}: "pony 1", {AnyWord: true}: "1984 1"} {
		if got := asSaid(cluesFrom(t, s, space, req)); !slices.Equal(got, []string{want}) {
			t.Errorf("%+v: got %q, want %s", s, got, want)
		}
	}
}
