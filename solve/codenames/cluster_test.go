package codenames_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve/codenames"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
)

func TestClusterGivesCluesForTheNodesOfTheTree(t *testing.T) {
	// The tree is ((horse cow) (piano violin)).
	space := solvetest.Space(t, strings.Fields("horse cow piano violin ship quickly animal music thing pony"),
		[][]float32{
			{1, 0, .2, 0}, {1, 0, -.2, 0}, {0, 1, 0, .3}, {0, 1, 0, -.3}, {1, 1, 0, 0},
			{1, 0, 0, 0}, {1, -.1, 0, 0}, {-.1, 1, 0, 0}, {1, 1, .1, .1}, {1, -.2, .4, 0},
		})
	cards := cardsBySide(t, space, "horse cow piano violin", "ship")
	for name, test := range map[string]struct {
		cluster codenames.Cluster
		req     codenames.Request
		want    string // in alphabetical order, with ! for a warning
	}{
		"overlapping, and no adverb": {want: "animal 2, music 2, pony 2, thing 4!"},
		"common words":               {cluster: codenames.Cluster{Words: 7}, want: "animal 2"},
		"a size that no node has": {
			codenames.Cluster{Words: 7}, codenames.Request{MinTargets: 3, MaxTargets: 3}, "animal 3!",
		},
		"margin":                     {req: codenames.Request{Margin: new(0.0)}, want: "animal 2, music 2, pony 2"},
		"single cards as a last try": {req: codenames.Request{Margin: new(0.4)}, want: "pony 1"},
	} {
		test.req.Cards, test.req.Limit = cards, 5
		clues := cluesFrom(t, test.cluster, space, test.req)
		said := asSaid(clues)
		for i, clue := range clues {
			if strings.Contains(clue.Warning, "ship") {
				said[i] += "!"
			}
		}
		slices.Sort(said)
		if strings.Join(said, ", ") != test.want {
			t.Errorf("%s: got %q, want %s", name, said, test.want)
		}
	}
}
