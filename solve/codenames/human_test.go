package codenames

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
	"github.com/cluedb/cluedb/store"
)

func TestHumanSaysEverydayWords(t *testing.T) {
	space := solvetest.Starter(t)
	clues := askHuman(t, Human{}, space, coverAll(t, space, 3, "drama musical", "afternoon"))
	words := clueWords(clues)
	if !slices.Contains([]string{"theater", "play", "stage", "show", "opera", "broadway"}, words[0]) {
		t.Errorf("clues %v", words)
	}
	for _, word := range words {
		if entry, _ := space.Get(word); entry.Rank > solve.CommonWords {
			t.Errorf("%s has rank %d", word, entry.Rank)
		}
	}
}

func TestHumanPrefersTheCategory(t *testing.T) {
	space, misses := solvetest.Starter(t), 0
	groups := map[string]string{
		"horse lion zebra": "animal mammal", "thailand sweden": "country nation", "apple banana cherry": "fruit",
		"red blue green": "color colour", "hammer saw drill": "tool", "piano violin trumpet": "instrument",
		"rose tulip daisy": "flower plant", "eagle sparrow owl": "bird", "salmon trout shark": "fish",
		"paris london tokyo": "city capital", "iron copper gold": "metal", "car truck bus": "vehicle transport",
		"chair table sofa": "furniture", "shirt dress coat": "clothing garment", "carrot potato onion": "vegetable",
		"tennis soccer hockey": "sport", "mars venus jupiter": "planet", "sword gun spear": "weapon",
		"ant bee beetle": "insect", "beer wine coffee": "drink beverage", "ruby diamond emerald": "gem jewel",
		"snake lizard turtle": "reptile", "anger joy fear": "emotion feeling", "flu cancer malaria": "disease",
		"circle square triangle": "shape", "Horses Lions": "animal mammal", "tulip daisy orchid": "flower",
	}
	for cards, want := range groups {
		got := askHuman(t, Human{}, space, coverAll(t, space, 1, cards))[0].Word
		if !slices.Contains(strings.Fields(want), got) {
			t.Logf("%s: got %s, want one of %s", cards, got, want)
			misses++
		}
	}
	if misses > len(groups)/8 {
		t.Errorf("%d of %d groups do not get their category", misses, len(groups))
	}
	words := clueWords(askHuman(t, Human{}, space, coverAll(t, space, 3, "horse lion", "", "", "whale")))
	if slices.Contains(words, "mammal") {
		t.Errorf("got %v, but the assassin is a mammal too", words)
	}
}

// commonPart returns a model of starter's first words, which is quick to rate whole.
func commonPart(t testing.TB, size int) *solve.Space {
	t.Helper()
	starter := solvetest.Starter(t)
	var words []string
	var vectors [][]float32
	for word, rank := range starter.Words() {
		if rank > size {
			break
		}
		entry, _ := starter.Get(word)
		words, vectors = append(words, word), append(vectors, entry.Vector)
	}
	return solvetest.Space(t, words, vectors)
}

func TestRiskTradesSafetyForCards(t *testing.T) {
	solvetest.SkipIfShort(t)
	const boards = 12
	space := solvetest.Starter(t)
	deck := resolveAll(t, space, Deck()...)
	var cards, chances [3]float64
	for i, risk := range []float64{-1, math.NaN(), 7} {
		for seed := range uint64(boards) {
			clue := askHuman(t, Human{Risk: risk}, space, Request{Cards: dealBoard(t, deck, seed)})[0]
			cards[i], chances[i] = cards[i]+float64(len(clue.Targets))/boards, chances[i]+clue.Chance/boards
		}
	}
	if cards[0] >= cards[1] || cards[1] >= cards[2] || chances[0] < chances[1]+0.08 {
		t.Errorf("careful, default and bold clues cover %.2f cards, with chances of %.2f", cards, chances)
	}
}

func TestEveryTargetOfAFreeChoiceHasAReason(t *testing.T) {
	space := solvetest.Starter(t)
	deck := resolveAll(t, space, Deck()...)
	for seed := range uint64(8) {
		req := Request{Cards: dealBoard(t, deck, seed), Race: true, Limit: 10}
		for _, clue := range askHuman(t, Human{Risk: 1}, space, req) {
			if len(clue.Reasons) != len(clue.Targets) || slices.Contains(clue.Reasons, NoReason) ||
				slices.Contains(clue.Reasons, "") {
				t.Errorf("%s: %q", spellOut(req.Cards, clue), clue.Reasons)
			}
		}
	}
}

func TestHumanKeepsToTheLimits(t *testing.T) {
	space := solvetest.Starter(t)
	cards := dealBoard(t, resolveAll(t, space, Deck()...), 3)
	for name, req := range map[string]Request{
		"threshold":    {Threshold: new(0.25), MinTargets: 2},
		"margin":       {Margin: new(0.1)},
		"rare words":   {Candidates: func(_ string, rank int) bool { return rank > 50_000 && rank%20 == 0 }},
		"many clues":   {Limit: 150},
		"exact search": {Engine: store.Scan},
	} {
		req.Cards, req.Limit = cards, max(req.Limit, 3)
		clues := askHuman(t, Human{}, space, req)
		if len(clues) != req.Limit {
			t.Errorf("%s: %d clues", name, len(clues))
		}
		for _, clue := range clues {
			margin, _ := clue.Margin()
			entry, _ := space.Get(clue.Word)
			if req.Threshold != nil && float64(clue.Weakest()) < *req.Threshold ||
				req.Margin != nil && float64(margin) < *req.Margin ||
				req.Candidates != nil && !req.Candidates(clue.Word, entry.Rank) || len(clue.Targets) < req.MinTargets {
				t.Errorf("%s: got %+v", name, clue)
			}
		}
	}
}

func TestAWordWithOnlyAListIsACardOrAClue(t *testing.T) {
	space := commonPart(t, 4500)
	req := coverAll(t, space, 5, "tulip daffodil", "walrus")
	for _, card := range req.Cards {
		if card.Fit != solve.MeanOfAssociations {
			t.Fatalf("the model has %s", card.Typed)
		}
	}
	words := clueWords(askHuman(t, Human{}, space, req))
	lacking := func(word string) bool { _, ok := space.Get(word); return !ok }
	if !slices.Contains(words, "flower") || !slices.ContainsFunc(words, lacking) {
		t.Errorf("got %v", words)
	}
}

func TestNoClueDemeansAPeople(t *testing.T) {
	space := solvetest.Starter(t)
	for cards, barred := range map[string]string{
		"black slave":      "african africans africa negro ethnic ethnicity racial caucasian colored minority",
		"terrorist desert": "allah muhammad quran mosque muslim arab",
		"jew bank":         "greed greedy miser",
		"bomb desert":      "arab arabic muslim islamic iraqi afghan",
		"Mexican wall":     "illegal criminal",
	} {
		for _, strategy := range []Spymaster{Human{}, Cluster{}} {
			_, byPeople := strategy.(Human)
			if !byPeople && cards == "bomb desert" {
				continue // Neither card needs care by itself, and only Human asks the lists.
			}
			clues, err := strategy.Clues(t.Context(), space, coverAll(t, space, 30, cards))
			for _, word := range clueWords(clues) {
				if slices.Contains(strings.Fields(barred), word) {
					t.Errorf("%T gives %s for %s", strategy, word, cards)
				}
			}
			if err != nil || len(clues) == 0 {
				t.Errorf("%T has no clue for %s: %v", strategy, cards, err)
			}
		}
	}
}

func TestNoClueSharesAPartWithACompoundCard(t *testing.T) {
	space := solvetest.Starter(t)
	for card, clue := range map[string]string{
		"horseshoe": "snowshoe", "undertaker": "underground", "snowman": "snowball", "skyscraper": "skyline",
	} {
		req := coverAll(t, space, 5, card)
		req.Candidates = func(word string, _ int) bool { return word == clue || word == "winter" }
		if got := clueWords(askHuman(t, Human{}, space, req)); !slices.Equal(got, []string{"winter"}) {
			t.Errorf("%s: got %v", card, got)
		}
	}
}

func TestHumanGoesForAllWhenAboutToLose(t *testing.T) {
	space := solvetest.Starter(t)
	req := Request{Cards: layOut(t, space, "piano violin river", "hammer", "cheese glove doctor moon", "wolf")}
	if n := len(askHuman(t, Human{}, space, req)[0].Targets); n != 2 {
		t.Errorf("with time to spare, a clue for %d", n)
	}
	req.Race = true
	if n := len(askHuman(t, Human{}, space, req)[0].Targets); n != 3 {
		t.Errorf("with the opponent one card from winning, a clue for %d", n)
	}
}

func TestUnknownCardsCountInTheRace(t *testing.T) {
	space := solvetest.Starter(t)
	cards := layOut(t, space, "piano violin river", "hammer", "cheese glove doctor moon", "wolf")
	for _, word := range []string{"qzx", "qzy", "qzz"} {
		cards = append(cards, Card{solve.Term{Typed: word}, Opponent})
	}
	req, _ := NewGame(cards).Request(Team)
	if clue := askHuman(t, Human{}, space, req)[0]; len(clue.Targets) != 2 {
		t.Errorf("with four of the opponent's cards left: %s", spellOut(req.Cards, clue))
	}
}

func TestHumanThroughTheIndex(t *testing.T) {
	space := solvetest.Starter(t)
	req := coverAll(t, space, 1, "whale ship", "piano")
	exact := askHuman(t, Human{}, space, req)
	req.Engine, req.Plan = store.HNSW, new(store.Plan)
	got := askHuman(t, Human{}, space, req)
	if got[0].Word != exact[0].Word || req.Plan.Engine != store.HNSW || req.Plan.Visited > 2000 {
		t.Errorf("got %s by %+v, want %s", got[0].Word, *req.Plan, exact[0].Word)
	}
}

func TestHumanRefuses(t *testing.T) {
	space := solvetest.Starter(t)
	req := Request{Cards: layOut(t, space, "dog cat"), MinTargets: 3}
	if _, err := (Human{}).Clues(t.Context(), space, req); !errors.Is(err, ErrRequest) {
		t.Errorf("three targets of two cards: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (Human{}).Clues(ctx, space, Request{Cards: req.Cards}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestRate(t *testing.T) {
	space := solvetest.Starter(t)
	req := Request{Cards: layOut(t, space, "piano violin river", "hammer", "cheese", "wolf")}
	rate := func(word string, n int) Clue {
		clue, err := Human{}.Rate(space, req, resolveAll(t, space, word)[0], n)
		if err != nil {
			t.Fatal(err)
		}
		return clue
	}
	for n, want := range map[int]int{0: 0, 1: 1, 2: 2, 9: 3, Unlimited: 2} {
		if got := rate("orchestra", n); len(got.Targets) != want {
			t.Errorf("orchestra %d: %s", n, spellOut(req.Cards, got))
		}
	}
	good, bad := rate("orchestra", 2), rate("howl", 2)
	margin, _ := bad.Margin()
	if good.Chance < 0.7 || bad.Chance > 0.2 || req.Cards[bad.Danger].Side != Assassin || margin >= 0 {
		t.Errorf("got %+v and %+v", good, bad)
	}
	if _, ok := rate("howl", 0).Margin(); ok || rate("howl", 0).Weakest() != 0 {
		t.Error("a clue for no cards has a margin")
	}
	best := askHuman(t, Human{}, space, req)[0]
	if own := rate(best.Word, len(best.Targets)); own.Score != best.Score || own.Chance != best.Chance {
		t.Errorf("rated %+v, but suggested %+v", own, best)
	}
	if _, err := (Human{}).Rate(space, req, solve.Term{Typed: "zzz"}, 1); !errors.Is(err, ErrRequest) {
		t.Errorf("unknown word: %v", err)
	}
}
