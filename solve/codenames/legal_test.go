package codenames

import (
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
)

func TestIllegal(t *testing.T) {
	space := solvetest.Starter(t)
	cards := resolveAll(t, space, "mouse", "horseshoe", "ear", "ice cream", "teach")
	for word, want := range map[string]string{
		"Mouse": "is a card", "mice": "mouse", "shoe": "horseshoe", "earring": "ear", "creamy": "ice cream",
		"teacher": "teach", "pianos": "given already", "polar bear": "one word", "": "one word", "007": "number",
		"?": "sign", "snowshoes": "horseshoe", "iceberg": "ice cream", "justice": "", "shoelace": "horseshoe",
		"year": "", "rodent": "", "Hogwartsy": "",
	} {
		got := Illegal(space, word, cards, []string{"piano"})
		if !strings.Contains(got, want) || (got == "") != (want == "") {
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

func TestOnlyUncoveredCardsBarASharedPart(t *testing.T) {
	solvetest.SkipIfShort(t)
	space := solvetest.Starter(t)
	football := resolveAll(t, space, "football")[0]
	played := NewGame(layOut(t, space, "bat"))
	played.Give(Team, football, 1)
	afterClue, _ := played.Request(Team)
	withoutVector := Card{solve.Term{Typed: "football"}, Neutral}
	unknownCard, _ := NewGame(append(layOut(t, space, "bat"), withoutVector)).Request(Team)
	for name, c := range map[string]struct {
		req  Request
		want []string
	}{
		"an excluded word": {
			Request{Cards: layOut(t, space, "bat"), Exclude: []string{"football"}}, []string{"baseball"},
		},
		"an earlier clue":         {afterClue, []string{"baseball"}},
		"a card":                  {Request{Cards: layOut(t, space, "bat", "football")}, nil},
		"a card without a vector": {unknownCard, nil},
	} {
		c.req.Limit = 2
		c.req.Candidates = func(word string, _ int) bool { return word == "baseball" || word == "footballs" }
		for _, strategy := range []Spymaster{Human{}, Cipher{}} {
			clues, err := strategy.Clues(t.Context(), space, c.req)
			if got := clueWords(clues); err != nil || !slices.Equal(got, c.want) {
				t.Errorf("%T, with football as %s: got %v, %v, want %v", strategy, name, got, err, c.want)
			}
		}
	}
}
