package codenames

import (
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve/internal/solvetest"
)

func TestIllegal(t *testing.T) {
	space := solvetest.Starter(t)
	cards := resolveAll(t, space, "mouse", "horseshoe", "ear", "ice cream", "teach")
	for word, want := range map[string]string{
		"Mouse": "is a card", "mice": "mouse", "shoe": "horseshoe", "earring": "ear", "creamy": "ice cream", "teacher": "teach",
		"pianos": "given already", "polar bear": "one word", "": "one word", "007": "number", "?": "sign",
		"snowshoes": "horseshoe", "iceberg": "ice cream", "justice": "", "shoelace": "horseshoe", "year": "", "rodent": "", "Hogwartsy": "",
	} {
		if got := Illegal(space, word, cards, []string{"piano"}); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}

func TestHumanWithoutTheLexicon(t *testing.T) {
	for _, words := range [][]string{
		{"Hund", "Katze", "Tisch", "Hunde", "Wachhund", "12", "Haustier"},
		{"כלב", "חתול", "שולחן", "כלבים", "החתול", "12", "חיה"},
	} {
		space := solvetest.Space(t, words, [][]float32{
			{1, .4, 0}, {1, -.4, 0}, {0, 0, 1}, {1, 0, 0}, {1, 0, 0}, {1, 0, 0}, {1, 0, .1},
		})
		clues := askHuman(t, Human{}, space, coverAll(t, space, 5, words[0]+" "+words[1], words[2]))
		if len(clues) != 1 || clues[0].Word != words[6] {
			t.Errorf("got %v, want only %s", clueWords(clues), words[6])
		}
		if Illegal(space, words[3], resolveAll(t, space, words[0]), nil) == "" {
			t.Errorf("%s is legal for %s", words[3], words[0])
		}
	}
}
