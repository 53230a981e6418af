package codenamescmd

import "testing"

func TestCardsAreFoundWithoutTheirMarks(t *testing.T) {
	b := replayBoard(&savedBoard{Keyless: true, Cards: []savedCard{
		{Word: "Straße"}, {Word: "כֶּלֶב"}, {Word: "schön"}, {Word: "schon"}, {Word: "pêche"}, {Word: "péché"}, {Word: "Ice Cream"}, {Word: "Öl"},
	}}, nil)
	for typed, want := range map[string]int{
		"STRASSE": 0, "כלב": 1, "\u2068כלב\u2069": 1, "SCHÖN": 2, "schon": 3, "péché": 5, "peche": -1, "icecream": 6, "ol": 7, "": -1,
	} {
		if got := b.index(typed); got != want {
			t.Errorf("%q is at %d, want %d", typed, got, want)
		}
	}
}
