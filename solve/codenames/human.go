package codenames

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/lexicon"
	"github.com/cluedb/cluedb/store"
)

// Human is the strategy for playing with people. Its spymaster models the guesser
// as likelier to pick nearer cards, and gives the familiar word and the number of
// highest expected value: the cards that will be found, less the cost of a wrong
// pick. Its guesser weighs the cosine with other evidence, as people were seen to.
type Human struct {
	// Risk moves from careful (-1) through the default (0) to bold (1).
	Risk float64
}

func (h Human) risk() float64 {
	if math.IsNaN(h.Risk) {
		return 0
	}
	return min(max(h.Risk, -1), 1)
}

// usualMost is as many cards as people can hold in mind, unless this turn is the last.
func usualMost(req Request) int {
	if threatTo(req) > 0.5 {
		return MaxTargets
	}
	return 4
}

// Clues implements [Spymaster].
func (h Human) Clues(ctx context.Context, space *solve.Space, req Request) ([]Clue, error) {
	t, err := newTask(space, req, usualMost(req))
	if err != nil {
		return nil, err
	}
	j := h.newJudge(t)
	clues, err := t.searchNear(ctx, j, j.groupings.words())
	for i := range clues {
		j.explain(&clues[i])
	}
	return clues, err
}

type humanJudge struct {
	*task
	stakes
	scale       scale
	groupings   groupings
	byFrequency bool
	screen      screen
}

// broadening is how far each side's cards are turned towards their broad topic.
// Guessers agree on topics more than on fine shades, most of all when they err.
var broadening = [Assassin + 1]float64{Team: 0.35, Assassin: 1}

func (h Human) newJudge(t *task) *humanJudge {
	// On a model's own scale, a weak one would see no clue for two cards worth giving.
	const leastRange = 8
	info := t.space.Info()
	j := &humanJudge{
		task: t, stakes: stakesOf(t, h.risk()), scale: scaleOf(t.space).spanning(leastRange),
		groupings: groupingsOf(t), byFrequency: info.ByFrequency,
	}
	if info.Words >= smallModel {
		t.queries = nil
		for _, card := range t.Cards {
			t.queries = append(t.queries, t.space.Broadened(card.Vector, broadening[card.Side]))
		}
		if t.Threshold != nil || t.Margin != nil {
			t.queries = append(t.queries, t.vectors...)
		}
	}
	j.screen = newScreen(j)
	return j
}

// What a word loses, whatever cards it is for.
const (
	// Past this rank, each doubling costs costOfRarity and, as people know rare
	// words less well, makes each target seem doubtOfRarity less near.
	familiarRank  = 4096
	costOfRarity  = 0.05
	doubtOfRarity = 0.1
	// An inflection reads as a hint that the spymaster did not mean.
	costOfInflection = 0.1
	// Adverbs and bare verbs are vague, and a bare name may be anyone's.
	costOfVagueness = 0.15
)

// Models that read words in pieces put cardamom near card, where a person sees no link.
const doubtOfSpelling = 2

func startsAlike(a, b string) bool {
	const fewestLetters = 3
	n := min(len(a), len(b))
	return n >= fewestLetters && strings.EqualFold(a[:n], b[:n])
}

// rarity returns the doublings past the familiar rank.
func (j *humanJudge) rarity(rank int) float64 {
	if !j.byFrequency || rank <= familiarRank {
		return 0
	}
	return math.Log2(float64(rank) / familiarRank)
}

func (j *humanJudge) awkwardness(word string) (cost float64) {
	if !j.forbidden.english {
		return 0
	}
	if lexicon.Inflected(word) {
		cost += costOfInflection
	}
	if lexicon.PartsOfSpeech(word)&(lexicon.Noun|lexicon.Adjective) == 0 {
		cost += costOfVagueness
	}
	return cost
}

func (j *humanJudge) rate(c *Clue, entry store.Entry) bool {
	most := j.mostTargets(*c)
	if most < j.MinTargets || !j.forbidden.sayable(c.Word, entry.Rank) {
		return false
	}
	j.choose(c, entry.Vector, most, j.rarity(entry.Rank))
	return true
}

// choose cuts a described clue to the number, up to most, of highest value.
func (j *humanJudge) choose(c *Clue, vector []float32, most int, rarity float64) {
	kinds := j.groupings[c.Word]
	nearness := func(card int) float64 {
		nearness := j.scale.of(store.Cosine(vector, j.queries[card]))
		if kinds != nil {
			nearness += nearnessOfCategory * kinds[card]
		}
		return nearness
	}
	o := outlook{stakes: &j.stakes, wrong: 1, chance: 1}
	for _, card := range j.bad {
		near := nearness(card)
		pull := pullOf(near)
		o.wrong += pull
		o.loss += j.costs[card] * pull
		if j.deadly[card] > 0 {
			o.loss += j.deadly[card] * dreadOf(near)
		}
	}
	ordered, inCategory := c.Targets, 0.0
	c.Score = math.Inf(-1)
	for i, card := range ordered[:most] {
		near := nearness(card) - doubtOfRarity*rarity
		if startsAlike(c.Word, j.Cards[card].Typed) {
			near -= doubtOfSpelling
		}
		value := o.add(pullOf(near), clarityOf(near))
		if kinds != nil {
			if inCategory += kinds[card]; i > 0 {
				share := inCategory / float64(i+1)
				value += worthOfCategory * share * share * o.chance
			}
		}
		if i+1 >= j.MinTargets && value > c.Score {
			c.Targets, c.Score = ordered[:i+1], value
		}
	}
	c.Score -= costOfRarity*rarity + j.awkwardness(c.Word)
}

// explain gives a chosen clue its chance, which is fitted to people alone.
func (j *humanJudge) explain(c *Clue) {
	scale := scaleOf(j.space)
	nearness := func(cards []int) (all []float64) {
		for _, card := range cards {
			all = append(all, scale.of(c.Similarities[card]))
		}
		return all
	}
	c.Targets = slices.Clip(c.Targets)
	c.Chance = toNearness.chance(nearness(c.Targets), nearness(j.bad))
}
