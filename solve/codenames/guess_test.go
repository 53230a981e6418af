package codenames

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
)

func picksOf(t *testing.T, space *solve.Space, turn Turn) (picks []string) {
	t.Helper()
	guesses, err := Human{}.Guess(t.Context(), space, turn)
	if err != nil {
		t.Fatal(err)
	}
	total, seen := 0.0, map[int]bool{}
	for place, guess := range guesses {
		total, seen[guess.Card] = total+guess.Probability, true
		if guess.Pick {
			picks = append(picks, turn.Cards[guess.Card].Typed)
			if len(picks) != place+1 {
				t.Errorf("a pick comes after a card that is none: %v", guesses)
			}
		}
	}
	if len(seen) != len(turn.Cards) || !(math.Abs(total-1) < 1e-9) {
		t.Errorf("%d of %d cards, with a probability of %v", len(seen), len(turn.Cards), total)
	}
	return picks
}

func TestHumanGuesses(t *testing.T) {
	space := solvetest.Starter(t)
	term := func(word string) solve.Term { return resolveAll(t, space, word)[0] }
	cards := resolveAll(t, space, strings.Fields("glove piano river violin cheese wolf hammer moon")...)
	dairy, vague := []Unfinished{{term("cheddar"), 1}}, []Unfinished{{term("philosophy"), 1}}
	both := append([]Unfinished{{term("lunar"), 1}}, dairy...)
	for name, c := range map[string]struct {
		turn Turn
		want string
	}{
		"the number":          {Turn{Clue: term("orchestra"), N: 2}, "piano violin"},
		"an extra":            {Turn{Clue: term("orchestra"), N: 2, Unfinished: dairy}, "cheese piano violin"},
		"no extra when vague": {Turn{Clue: term("orchestra"), N: 2, Unfinished: vague}, "piano violin"},
		"a leftover reclued":  {Turn{Clue: term("dairy"), N: 1, Unfinished: dairy}, "cheese"},
		"only the extra":      {Turn{Clue: term("orchestra"), ExtraOnly: true, Unfinished: dairy}, "cheese"},
		"no extra to take":    {Turn{Clue: term("orchestra"), ExtraOnly: true}, ""},
		"unlimited": {
			Turn{Clue: term("orchestra"), N: Unlimited, Unfinished: both}, "cheese moon piano violin",
		},
		"zero":            {Turn{Clue: term("orchestra"), Unfinished: both}, "cheese moon"},
		"an unknown clue": {Turn{Clue: solve.Term{Typed: "zzz"}, N: 2}, ""},
		"more than there are": {
			Turn{Clue: term("orchestra"), N: 20}, "cheese glove hammer moon piano river violin wolf",
		},
	} {
		c.turn.Cards = cards
		if got := strings.Join(slices.Sorted(slices.Values(picksOf(t, space, c.turn))), " "); got != c.want {
			t.Errorf("%s: picked %q, want %q", name, got, c.want)
		}
	}
	got := picksOf(t, space, Turn{Clue: term("orchestra"), Cards: cards})
	if len(got) != 1 || got[0] == "piano" || got[0] == "violin" {
		t.Errorf("for 0 and no earlier clue, picked %v", got)
	}
}

func TestGuesserGetsCompoundsSensesAndNames(t *testing.T) {
	space, misses := solvetest.Starter(t), 0
	pairs := map[string]string{
		"butter": "fly", "honey": "moon", "jelly": "fish", "tooth": "brush", "rain": "bow", "lady": "bug",
		"pine": "apple", "dracula": "bat", "pupil": "eye", "golf": "club", "sheep": "ram", "poker": "chip",
		"tennis": "court", "fees": "charge", "007": "spy", "stpatrick": "green", "Harry Potter": "wand",
		"newton": "gravity", "pinochio": "nose", "x-men": "storm",
	}
	cards := resolveAll(t, space, slices.Sorted(maps.Values(pairs))...)
	for typed, want := range pairs {
		clue, _ := ResolveClue(space, typed)
		if got := picksOf(t, space, Turn{Clue: clue, N: 1, Cards: cards}); !slices.Equal(got, []string{want}) {
			t.Logf("%s: got %v, want %s", typed, got, want)
			misses++
		}
	}
	if misses > len(pairs)/5 {
		t.Errorf("%d of %d are missed", misses, len(pairs))
	}
}

func TestGuesserGamblesOnlyWhenAboutToLose(t *testing.T) {
	space := solvetest.Starter(t)
	cards := layOut(t, space, "piano violin river", "hammer glove doctor moon", "cheese", "wolf")
	for covered, want := range []int{2, 2, 2, 3} {
		g := NewGame(slices.Clone(cards))
		for card := range covered {
			g.Reveal(3 + card)
		}
		g.Give(Team, resolveAll(t, space, "orchestra")[0], 2)
		turn, _, _ := g.Turn()
		if got := picksOf(t, space, turn); len(got) != want {
			t.Errorf("with %d of the opponent's cards left, picked %v", turn.OpponentLeft, got)
		}
	}
}

func TestGuessesIgnoreTheOrderOfTheCards(t *testing.T) {
	space := solvetest.Space(t, []string{"clue", "b", "a", "c"}, [][]float32{{1, 0}, {1, 1}, {1, 1}, {0, 1}})
	for _, order := range [][]string{{"a", "b", "c"}, {"c", "b", "a"}} {
		turn := Turn{Clue: resolveAll(t, space, "clue")[0], N: 1, Cards: resolveAll(t, space, order...)}
		if got := picksOf(t, space, turn); !slices.Equal(got, []string{"a"}) {
			t.Errorf("from %v, picked %v", order, got)
		}
	}
}

func TestResolveClue(t *testing.T) {
	space := solvetest.Starter(t)
	for typed, want := range map[string]string{
		"Piano": "piano", "dectective": "detective", "vampier": "vampire", "pianolesson": "piano lesson",
		"qzxqzx": "", "qz": "", "chedar": "cheddar", "stpatrick": "st_patrick", "007": "007",
		"gandalph": "gandalf", "wakeup": "wake up", "elon": "elon_musk",
	} {
		term, ok := ResolveClue(space, typed)
		if got := strings.Join(term.Keys, " "); got != want || ok != (want != "") || term.Typed != typed {
			t.Errorf("%s: got %q, %v", typed, got, ok)
		}
	}
}
