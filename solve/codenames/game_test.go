package codenames_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
)

// The places of the cards in rulesGame.
const (
	catCard = iota
	dogCard
	oakCard
	elmCard
	carCard
	busCard
	hatCard
	spyCard
)

var (
	petClue  = solve.Term{Typed: "pet", Vector: []float32{1, 0, 0}}
	treeClue = solve.Term{Typed: "tree", Vector: []float32{0, 1, 0}}
)

func rulesGame() *codenames.Game {
	card := func(word string, side codenames.Side, vector ...float32) codenames.Card {
		return codenames.Card{Term: solve.Term{Typed: word, Vector: vector}, Side: side}
	}
	return codenames.NewGame([]codenames.Card{
		card("cat", codenames.Team, 1, 0, 0), card("dog", codenames.Team, 1, 0, 0.1),
		card("oak", codenames.Team, 0, 1, 0), card("elm", codenames.Team, 0, 1, 0.1),
		card("car", codenames.Opponent, 0, 0, 1), card("bus", codenames.Opponent, 0, 0.1, 1),
		card("hat", codenames.Neutral, 1, 1, 1), card("spy", codenames.Assassin, -1, 0, 0),
	})
}

func TestGameEndsTurns(t *testing.T) {
	const team, opponent, nobody = codenames.Team, codenames.Opponent, codenames.Unknown
	for name, test := range map[string]struct {
		n               int
		touch           []int
		playing, winner codenames.Side
		guessing        bool
	}{
		"a right guess":            {2, []int{catCard}, team, nobody, true},
		"the extra guess is left":  {2, []int{catCard, dogCard}, team, nobody, true},
		"the extra guess is taken": {2, []int{catCard, dogCard, oakCard}, opponent, nobody, false},
		"a card touched twice":     {1, []int{catCard, catCard}, team, nobody, true},
		"a neutral card":           {2, []int{hatCard}, opponent, nobody, false},
		"the opponent's card":      {2, []int{carCard}, opponent, nobody, false},
		"zero sets no bound":       {0, []int{catCard, dogCard, oakCard}, team, nobody, true},
		"nor does unlimited":       {codenames.Unlimited, []int{catCard, dogCard, oakCard}, team, nobody, true},
		"the last card":            {4, []int{catCard, dogCard, oakCard, elmCard}, opponent, team, false},
		"the assassin":             {2, []int{catCard, spyCard}, opponent, opponent, false},
		"the assassin, by them":    {2, []int{hatCard, spyCard}, opponent, team, false},
		"their last card":          {2, []int{carCard, busCard}, opponent, opponent, false},
	} {
		g := rulesGame()
		g.Give(team, petClue, test.n)
		for _, card := range test.touch {
			g.Reveal(card)
		}
		if _, guessing := g.Current(); g.Playing != test.playing || g.Winner() != test.winner || guessing != test.guessing {
			t.Errorf("%s: %v plays, %v wins, guessing %v", name, g.Playing, g.Winner(), guessing)
		}
	}
}

func TestGameAloneKeepsTheTurn(t *testing.T) {
	g := rulesGame()
	g.Solo = true
	g.Give(codenames.Team, petClue, 2)
	g.Reveal(hatCard)
	if req, _ := g.Request(codenames.Team); g.Playing != codenames.Team || req.Race {
		t.Errorf("%v plays, in a race: %v", g.Playing, req.Race)
	}
}

func TestGameWithoutTheKey(t *testing.T) {
	g := rulesGame()
	for i := range g.Cards {
		g.Cards[i].Side = codenames.Unknown
	}
	g.Cards[catCard].Side = codenames.Team
	if g.Reveal(catCard); g.Winner() != codenames.Unknown {
		t.Error("the one card that is known to be the team's has won the game")
	}
	g.Cards[spyCard].Side = codenames.Assassin
	if g.Reveal(spyCard); g.Winner() != codenames.Opponent {
		t.Error("the assassin has not ended the game")
	}
}

func TestGameRequest(t *testing.T) {
	g := rulesGame()
	g.Cards[hatCard].Vector = nil
	g.Give(codenames.Team, petClue, 2)
	g.Reveal(catCard)
	req, places := g.Request(codenames.Opponent)
	var sides []string
	for _, card := range req.Cards {
		sides = append(sides, card.Side.String())
	}
	if got := fmt.Sprint(sides, places, req.OtherCards, req.Exclude, req.Race); got != "[opponent opponent opponent team team assassin] [1 2 3 4 5 7] [hat] [pet] true" {
		t.Errorf("got %s", got)
	}
	if g.Cards[dogCard].Side != codenames.Team {
		t.Error("the request turned the game's own cards round")
	}
}

func TestGameTurn(t *testing.T) {
	g := rulesGame()
	g.Cards[busCard].Vector = nil
	check := func(want string) {
		t.Helper()
		turn, places, ok := g.Turn()
		got := fmt.Sprint(ok, " ", turn.Clue.Typed, " ", turn.N, " ", turn.ExtraOnly)
		for _, u := range turn.Unfinished {
			got += fmt.Sprint(" +", u.Clue.Typed, u.Left)
		}
		if got != want || slices.Contains(places, busCard) || slices.ContainsFunc(places, func(card int) bool { return g.Revealed[card] }) {
			t.Errorf("got %q on the cards %v, want %q", got, places, want)
		}
	}
	check("false  0 false")
	g.Give(codenames.Team, petClue, 2)
	g.Reveal(hatCard)
	g.Give(codenames.Opponent, solve.Term{Typed: "road", Vector: []float32{0, 0, 1}}, 2)
	check("true road 2 false")
	g.Reveal(busCard)
	g.Reveal(catCard) // A card that the others give away also counts towards its clue.
	g.Give(codenames.Team, treeClue, 1)
	check("true tree 1 false +pet1")
	g.Reveal(oakCard)
	check("true tree 0 true +pet1")
	g.Reveal(dogCard)
	g.Give(codenames.Team, solve.Term{Typed: "unknown"}, codenames.Unlimited)
	check("true unknown -1 false")
}
