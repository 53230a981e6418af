package lexicon_test

import (
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve/lexicon"
)

func TestPaired(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"ice", "cream"}: true, {"Cream", "ice"}: true, {"horses", "shoe"}: true,
		{"car", "pet"}: false, {"piano", "river"}: false, {"", ""}: false,
	} {
		if got := lexicon.Paired(pair[0], pair[1]); got != want {
			t.Errorf("%q: got %v", pair, got)
		}
	}
}

func TestIrregularDerivationsAreRelated(t *testing.T) {
	for _, pair := range [][2]string{{"death", "dead"}, {"deadly", "dying"}, {"hot", "heater"}, {"thieves", "theft"}} {
		if !lexicon.Related(pair[0], pair[1]) {
			t.Errorf("%q are not related", pair)
		}
	}
}

func TestParts(t *testing.T) {
	for word, want := range map[string]string{
		"horseshoes": "horse shoe", "Ice Cream": "ice cream", "snowman": "snow man",
		"undertaker": "under taker", "island": "", "justice": "", "carpet": "", "teacher": "", "": "",
	} {
		if got := strings.Join(lexicon.Parts(word), " "); got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}
