package codenames

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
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
	if !slices.Contains([]string{"theatre", "theater", "opera", "broadway"}, words[0]) {
		t.Errorf("clues %v", words)
	}
	for _, word := range words {
		if entry, _ := space.Get(word); entry.Rank > solve.CommonWords {
			t.Errorf("%s has rank %d", word, entry.Rank)
		}
	}
}

func TestHumanPrefersTheCategory(t *testing.T) {
	space := solvetest.Starter(t)
	for cards, want := range map[string]string{
		"horse lion zebra": "animal mammal", "thailand sweden": "country nation", "apple banana cherry": "fruit",
		"red blue green": "color colour", "hammer saw drill": "tool", "piano violin trumpet": "instrument",
		"rose tulip daisy": "flower plant", "eagle sparrow owl": "bird", "salmon trout shark": "fish",
		"paris london tokyo": "city capital", "iron copper gold": "metal", "car truck bus": "vehicle transport",
		"chair table sofa": "furniture", "shirt dress coat": "clothing garment", "carrot potato onion": "vegetable",
		"tennis soccer hockey": "sport", "mars venus jupiter": "planet", "sword gun spear": "weapon",
		"ant bee beetle": "insect", "beer wine coffee": "drink beverage", "ruby diamond emerald": "gem jewel",
		"snake lizard turtle": "reptile", "anger joy fear": "emotion feeling", "flu cancer malaria": "disease",
		"circle square triangle": "shape", "Horses Lions": "animal mammal",
	} {
		if got := askHuman(t, Human{}, space, coverAll(t, space, 1, cards))[0].Word; !slices.Contains(strings.Fields(want), got) {
			t.Errorf("%s: got %s, want one of %s", cards, got, want)
		}
	}
	if words := clueWords(askHuman(t, Human{}, space, coverAll(t, space, 3, "shoe leather"))); !slices.Contains(words, "footwear") {
		t.Errorf("shoe leather: got %v", words)
	}
	if words := clueWords(askHuman(t, Human{}, space, coverAll(t, space, 3, "horse lion", "", "", "whale"))); slices.Contains(words, "mammal") {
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

func TestSearchEqualsRatingEveryWord(t *testing.T) {
	deck := resolveAll(t, solvetest.Starter(t), Deck()...)
	random := rand.New(rand.NewPCG(1, 2))
	sizes := []int{3000, solve.CommonWords + 500}
	if testing.Short() {
		sizes = sizes[:1]
	}
	for _, size := range sizes {
		space := commonPart(t, size)
		for seed := range uint64(8) {
			cards := slices.DeleteFunc(dealBoard(t, deck, seed), func(Card) bool { return random.IntN(10) < int(seed) })
			req := Request{Cards: append(cards, layOut(t, space, "music")...), Race: seed%2 == 1, Limit: 1 + random.IntN(8)}
			switch seed % 4 {
			case 1:
				req.Threshold, req.MinTargets = new(0.2), min(2, req.count(Team))
			case 2:
				req.Margin = new(0.05)
			case 3:
				req.Candidates = func(_ string, rank int) bool { return rank%50 == 0 }
			}
			h := Human{Risk: 2*random.Float64() - 1}
			want := rateEveryWord(t, h, space, req)
			if got := askHuman(t, h, space, req); !slices.Equal(clueWords(got), clueWords(want)) {
				t.Errorf("board %d: got %v, want %v", seed, clueWords(got), clueWords(want))
			}
		}
	}
}

// A thinned model has ranks past its number of words, as after deletions.
type thinned struct{ solve.Model }

func (m thinned) Info() store.Info {
	info := m.Model.Info()
	info.Words = smallModel
	return info
}

func TestWinnowingChangesNoClue(t *testing.T) {
	starter := solvetest.Starter(t)
	deck, boards := resolveAll(t, starter, Deck()...), uint64(12)
	if testing.Short() {
		boards = 4
	}
	for seed := range boards {
		req := Request{Cards: dealBoard(t, deck, seed)[seed:], Limit: 1 + int(seed)%5, Race: seed%2 == 0}
		if seed%3 == 0 {
			req.Candidates = func(_ string, rank int) bool { return rank%3000 == 0 }
		}
		space := starter
		if seed%5 == 0 {
			space = solve.NewSpace(thinned{starter})
		}
		task, err := newTask(space, req, usualMost(req))
		if err != nil {
			t.Fatal(err)
		}
		j := Human{}.newJudge(task)
		want, err := task.search(t.Context(), j, nil, j.groupings.words())
		if got := askHuman(t, Human{}, space, req); err != nil || !slices.Equal(clueWords(got), clueWords(want)) {
			t.Errorf("board %d: got %v, want %v, %v", seed, clueWords(got), clueWords(want), err)
		}
	}
}

// rateEveryWord also checks each word's ceiling.
func rateEveryWord(t *testing.T, h Human, space *solve.Space, req Request) []Clue {
	t.Helper()
	task, err := newTask(space, req, usualMost(req))
	if err != nil {
		t.Fatal(err)
	}
	task.bar.set(ruledOut)
	j := h.newJudge(task)
	var all []Clue
	for word, rank := range space.Words() {
		clue := task.rate(j, word, rank)
		if clue == nil {
			continue
		}
		all = append(all, *clue)
		entry, _ := space.Get(word)
		estimate := store.Estimate{Word: word, Rank: rank}
		for _, query := range task.queries {
			estimate.Similarities = append(estimate.Similarities, store.Cosine(entry.Vector, query))
		}
		ofTeam := store.Estimate{Word: word, Rank: rank}
		for _, card := range task.team {
			ofTeam.Similarities = append(ofTeam.Similarities, estimate.Similarities[card])
		}
		if ceiling := min(j.ceiling(&estimate), j.hope(&ofTeam)); j.groupings[word] == nil && float64(ceiling) < clue.Score {
			t.Fatalf("%s scores %v, above its ceiling of %v", word, clue.Score, ceiling)
		}
	}
	list := task.newShortlist()
	for len(list.clues) < task.Limit && len(all) > 0 {
		best := slices.MaxFunc(all, func(a, b Clue) int { return cmp.Compare(list.priority(a), list.priority(b)) })
		list.offer(best)
		all = slices.DeleteFunc(all, func(c Clue) bool { return c.Word == best.Word })
	}
	return list.sorted()
}

func TestRiskRaisesTheNumber(t *testing.T) {
	space := commonPart(t, 8000)
	deck := resolveAll(t, solvetest.Starter(t), Deck()...)
	var totals []int
	for _, risk := range []float64{-1, math.NaN(), 7} {
		total := 0
		for seed := range uint64(12) {
			total += len(askHuman(t, Human{Risk: risk}, space, Request{Cards: dealBoard(t, deck, seed)})[0].Targets)
		}
		totals = append(totals, total)
	}
	if totals[0] >= totals[1] || totals[1] >= totals[2] {
		t.Errorf("careful, default and bold clues cover %v cards", totals)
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

func TestHumanThroughTheIndex(t *testing.T) {
	space := solvetest.Starter(t)
	req := coverAll(t, space, 1, "whale ship", "piano")
	exact := askHuman(t, Human{}, space, req)
	req.Engine, req.Plan = store.HNSW, new(store.Plan)
	if got := askHuman(t, Human{}, space, req); got[0].Word != exact[0].Word || req.Plan.Engine != store.HNSW || req.Plan.Visited > 2000 {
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
	if margin, _ := bad.Margin(); good.Chance < 0.7 || bad.Chance > 0.2 || req.Cards[bad.Danger].Side != Assassin || margin >= 0 {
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

func TestChanceOfAll(t *testing.T) {
	// Either target first, then the other: 1/6 × 2/5 + 2/6 × 1/4.
	if got := chanceOfAll([]float64{1, 2}, 3); math.Abs(got-0.15) > 1e-12 {
		t.Errorf("got %v", got)
	}
}
