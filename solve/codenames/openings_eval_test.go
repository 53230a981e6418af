//go:build eval

package codenames

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve/internal/solvetest"
)

var sheet = flag.String("sheet", "", "write the opening clues to this `file`, and score the answers in file.answers")

// TestEvalOpenings gives the first clue of 200 games. With -sheet it writes them for a reader who
// may not see the key and, once the answers are there, scores them. An answer is a line such as
// "17. whale, ship".
func TestEvalOpenings(t *testing.T) {
	const games, firstSeed = 200, 30_000 // None of these boards was used to set the stakes.
	space := solvetest.Starter(t)
	words := resolveAll(t, space, cardList(t, "codenames-400.txt")...)
	var (
		boards [games][]Card
		text   strings.Builder
	)
	// The default risk comes last, so that its clues are those on the sheet.
	for _, least := range []struct{ risk, asked, chance float64 }{{-1, 1.93, 0.83}, {1, 3, 0.51}, {0, 2.41, 0.71}} {
		risk := least.risk
		var asked, chance float64
		text.Reset()
		for i := range boards {
			boards[i] = dealBoard(t, words, uint64(firstSeed+i))
			clue := askHuman(t, Human{Risk: risk}, space, Request{Cards: boards[i], Race: true})[0]
			asked, chance = asked+float64(len(clue.Targets))/games, chance+clue.Chance/games
			var cards []string
			for _, card := range boards[i] {
				cards = append(cards, card.Typed)
			}
			slices.Sort(cards)
			fmt.Fprintf(&text, "%d. clue: %s %d | cards: %s\n", i+1, clue.Word, len(clue.Targets),
				strings.Join(cards, ", "))
		}
		t.Logf("risk %v: %.2f cards asked, with a chance of %.2f", risk, asked, chance)
		if asked < least.asked || chance < least.chance {
			t.Errorf("want at least %v cards, and a chance of %v", least.asked, least.chance)
		}
	}
	if *sheet == "" {
		return
	}
	if err := os.WriteFile(*sheet, []byte(text.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	if answers, err := os.ReadFile(*sheet + ".answers"); err == nil {
		scoreAnswers(t, boards[:], strings.Split(strings.TrimSpace(string(answers)), "\n"))
	}
}

// scoreAnswers ends a turn at its first wrong card, as the rules do.
func scoreAnswers(t *testing.T, boards [][]Card, answers []string) {
	t.Helper()
	if len(answers) != len(boards) {
		t.Fatalf("%d answers for %d clues", len(answers), len(boards))
	}
	var touched [Assassin + 1]float64
	for i, answer := range answers {
		for word := range strings.SplitSeq(strings.TrimPrefix(answer, fmt.Sprintf("%d. ", i+1)), ", ") {
			place := slices.IndexFunc(boards[i], func(c Card) bool { return c.Typed == word })
			if place < 0 {
				t.Fatalf("answer %d: %q is no card", i+1, word)
			}
			touched[boards[i][place].Side] += 1 / float64(len(boards))
			if boards[i][place].Side != Team {
				break
			}
		}
	}
	t.Logf("%.3f cards found; of the turns, %.3f have no wrong card, %.3f touch the opponent and %.3f the assassin",
		touched[Team], 1-touched[Opponent]-touched[Neutral]-touched[Assassin], touched[Opponent], touched[Assassin])
}
