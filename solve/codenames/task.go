package codenames

import (
	"fmt"
	"slices"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/internal/tact"
	"github.com/cluedb/cluedb/store"
)

// A task is a request, checked and made ready for a strategy.
type task struct {
	Request
	space     *solve.Space
	team, bad []int // places in Cards
	vectors   [][]float32
	forbidden wordSet // the uncovered cards
	excluded  wordSet
	// queries are what a search estimates similarities to: the cards' vectors, unless
	// the strategy has its own.
	queries [][]float32
	bar     bar
	// rated holds what rate made of each word.
	rated map[string]*Clue
	// delicate holds the classes of the team's cards that a clue could make an insult of.
	delicate []tact.Class
}

// newTask takes usualMost as the most targets if the request does not say.
func newTask(space *solve.Space, req Request, usualMost int) (*task, error) {
	t := &task{Request: req, space: space, forbidden: wordSet{language: languageOf(space)}}
	for i, card := range req.Cards {
		if card.Side > Assassin {
			return nil, fmt.Errorf("%w: the card %.60q is on no known side", ErrRequest, card.Typed)
		}
		if err := checkTerms(space, card.Term); err != nil {
			return nil, err
		}
		if card.Side == Team {
			t.team = append(t.team, i)
			if class := tact.Of(card.Typed); class != tact.Plain && t.forbidden.english {
				t.delicate = append(t.delicate, class)
			}
		} else {
			t.bad = append(t.bad, i)
		}
		t.vectors = append(t.vectors, card.Vector)
		t.forbidden.add(card.Typed, card.Keys...)
	}
	t.queries = t.vectors
	for _, word := range req.OtherCards {
		t.forbidden.add(word)
	}
	t.excluded.language = t.forbidden.language
	for _, word := range req.Exclude {
		t.excluded.add(word)
	}
	t.Limit, t.MinTargets = max(t.Limit, 1), max(t.MinTargets, 1)
	if t.MaxTargets == 0 {
		t.MaxTargets = max(t.MinTargets, usualMost)
	}
	t.MaxTargets = min(t.MaxTargets, len(t.team), MaxTargets)
	if t.MinTargets > t.MaxTargets {
		return nil, fmt.Errorf("%w: a clue for %d cards, when at most %d can be", ErrRequest, t.MinTargets, t.MaxTargets)
	}
	return t, nil
}

// allows reports whether a word may be the clue at all.
func (t *task) allows(word string, rank int) bool {
	if t.Candidates != nil && !t.Candidates(word, rank) {
		return false
	}
	if len(t.delicate) > 0 && slices.ContainsFunc(t.delicate, tact.Of(word).Insults) {
		return false
	}
	_, related := t.forbidden.relative(word)
	_, excluded := t.excluded.relative(word)
	return !related && !excluded && !t.forbidden.sharesPart(word)
}

// describe returns a clue whose targets are all the team's cards, for the
// strategy to cut short.
func (t *task) describe(word string, vector []float32) Clue {
	c := Clue{Word: word, Similarities: make([]float32, len(t.Cards)), Danger: -1}
	for i, card := range t.vectors {
		c.Similarities[i] = store.Cosine(vector, card)
	}
	c.Targets = append(c.Targets, t.team...)
	nearestFirst(c.Targets, c.Similarities, func(i int) string { return t.Cards[i].Typed })
	for _, i := range t.bad {
		if c.Danger < 0 || c.Similarities[i] > c.Similarities[c.Danger] {
			c.Danger = i
		}
	}
	return c
}

// meetsLimits applies the threshold and the margin to a clue's farthest target
// and its nearest card to avoid.
func (t *task) meetsLimits(weakest, danger float32) bool {
	return (t.Threshold == nil || float64(weakest) >= *t.Threshold) &&
		(t.Margin == nil || len(t.bad) == 0 || float64(weakest-danger) >= *t.Margin)
}

// mostTargets returns how many of a described clue's targets the request allows.
func (t *task) mostTargets(c Clue) int {
	n := 0
	for n < t.MaxTargets && t.meetsLimits(c.Similarities[c.Targets[n]], c.Similarities[max(c.Danger, 0)]) {
		n++
	}
	return n
}

// commonest returns the words up to a rank, or nil for all, and how many they are.
func (t *task) commonest(lastRank int) (*store.Filter, int, error) {
	switch {
	case lastRank < 0:
		return nil, 0, fmt.Errorf("%w: a clue from %d words", ErrRequest, lastRank)
	case lastRank == 0:
		return nil, t.space.Info().Words, nil
	}
	words := t.space.Filter(func(_ string, rank int) bool { return rank <= lastRank })
	return words, words.Len(), nil
}

func (t *task) report(engine store.Engine) {
	if t.Plan != nil {
		t.Plan.Engine = engine
	}
}
