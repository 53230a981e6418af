//go:build eval

package codenames

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kljensen/snowball/english"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
	"github.com/cluedb/cluedb/store"
)

func allCards(t *testing.T) []string {
	t.Helper()
	return slices.Concat(cardList(t, "codenames-400.txt"), cardList(t, "codenames-duet-400.txt"))
}

func TestEvalCardsResolve(t *testing.T) {
	var means []string
	terms := resolveAll(t, solvetest.Starter(t), allCards(t)...)
	for _, term := range terms {
		if term.Fit == solve.MeanOfParts {
			means = append(means, term.Typed)
		}
	}
	t.Logf("%d cards resolve, these as means: %q", len(terms), means)
	if len(terms) != 800 || len(means) > 0 {
		t.Error("want 800 cards, none of them a mean")
	}
}

func TestEvalShortcutGivesTheExactClue(t *testing.T) {
	const boards = 200
	space := solvetest.Measured(t, "glove")
	words, same := Simulation{
		Words: allCards(t), Spymaster: Player{Space: space}, Guesser: Player{Space: space},
	}.sharedWords(), 0
	for seed := range uint64(boards) {
		cards := dealBoard(t, words, seed)
		exact := askHuman(t, Human{}, space, Request{Cards: cards, Engine: store.Scan})
		if askHuman(t, Human{}, space, Request{Cards: cards})[0].Word == exact[0].Word {
			same++
		}
	}
	t.Logf("the same top clue on %d of %d boards", same, boards)
	if same < 197 {
		t.Error("want at least 197")
	}
}

func TestEvalDefaultsOnOtherModels(t *testing.T) {
	const boards = 20
	for model, least := range map[string]float64{"glove": 2.05, "numberbatch": 2.5, "googlenews": 2.15} {
		space, targets := solvetest.Measured(t, model), 0
		words := Simulation{
			Words: allCards(t), Spymaster: Player{Space: space}, Guesser: Player{Space: space},
		}.sharedWords()
		for seed := range uint64(boards) {
			cards := dealBoard(t, words, seed)
			clue := askHuman(t, Human{}, space, Request{Cards: cards})[0]
			targets += len(clue.Targets)
			if seed < 6 {
				t.Logf("%s: %s", model, spellOut(cards, clue))
			}
		}
		mean := float64(targets) / boards
		t.Logf("%s: %.2f cards in a first clue", model, mean)
		if most := least + 0.3; mean < least || mean > most {
			t.Errorf("want %.2f to %.2f", least, most)
		}
	}
}

var (
	oneWord   = regexp.MustCompile(`^[a-z]{2,}$`)
	irregular = strings.Fields(`mouse mice tooth teeth foot feet knife knives life lives leaf leaves wolf wolves
		thief thieves dwarf dwarves man men woman women goose geese die dice fall fell fall fallen fly flew fly flown
		ring rang ring rung sink sank sink sunk spring sprang spring sprung stick stuck strike struck wake woke
		wake woken light lit bear bore bear borne wind wound ground grind draw drew bite bitten swing swung
		spell spelt ice icy sun sunny death dead death die`)
)

// offence judges by spelling, stems and vectors, and so shares nothing with the lexicon.
func offence(space *solve.Space, clue string, card solve.Term) string {
	for part := range strings.FieldsSeq(card.Typed) {
		if english.Stem(clue, true) == english.Stem(part, true) {
			return "the same stem"
		}
		for pair := range slices.Chunk(irregular, 2) {
			if slices.Contains(pair, clue) && slices.Contains(pair, part) {
				return "an irregular form"
			}
		}
		// Letters are shared by accident too (car, carpet), but then the meanings are far apart.
		entry, _ := space.Recognize(clue)
		if (holds(space, clue, part) || holds(space, part, clue)) && store.Cosine(entry.Vector, card.Vector) > 0.4 {
			return "a compound"
		}
	}
	for _, part := range halves(space, card.Typed) {
		if slices.Contains(halves(space, clue), part) {
			return "a shared part"
		}
	}
	return ""
}

// halves returns the words of a phrase, or the two everyday words that a compound is spelled
// with, if it has to do with both.
func halves(space *solve.Space, word string) []string {
	if strings.Contains(word, " ") {
		return strings.Fields(word)
	}
	whole, ok := space.Get(word)
	for at := 3; ok && at <= len(word)-3; at++ {
		parts := []string{word[:at], word[at:]}
		unrelated := func(part string) bool {
			entry, ok := space.Get(part)
			return !ok || part == "ing" || entry.Rank > solve.CommonWords ||
				store.Cosine(whole.Vector, entry.Vector) < 0.15
		}
		if !slices.ContainsFunc(parts, unrelated) {
			return parts
		}
	}
	return nil
}

// holds reports whether whole is part and another everyday word.
func holds(space *solve.Space, whole, part string) bool {
	for _, cut := range []func(s, affix string) (string, bool){strings.CutPrefix, strings.CutSuffix} {
		if rest, ok := cut(whole, part); ok && len(rest) >= 3 && len(part) >= 3 {
			if entry, ok := space.Get(rest); ok && entry.Rank <= solve.CommonWords {
				return true
			}
		}
	}
	return false
}

func TestEvalNoIllegalClue(t *testing.T) {
	space := solvetest.Starter(t)
	words, clues := resolveAll(t, space, allCards(t)...), 0
	for seed := uint64(0); clues < 10_000; seed++ {
		cards := dealBoard(t, words, seed)
		// Clues for one card are the nearest to it, and so the likeliest to be illegal.
		for _, clue := range askHuman(t, Human{}, space, Request{Cards: cards, MaxTargets: int(seed % 3), Limit: 20}) {
			clues++
			if !oneWord.MatchString(clue.Word) || english.IsStopWord(clue.Word) {
				t.Errorf("%s is no word for a clue", clue.Word)
			}
			for _, card := range cards {
				if why := offence(space, clue.Word, card.Term); why != "" {
					t.Errorf("%s for %s: %s", clue.Word, card.Typed, why)
				}
			}
		}
	}
	t.Logf("checked %d clues", clues)
}
