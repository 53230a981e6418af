package codenames

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames/internal/legal"
	"github.com/cluedb/cluedb/solve/internal/tact"
	"github.com/cluedb/cluedb/store"
)

// A task is a request that has been checked and prepared for a strategy.
type task struct {
	Request
	space     *solve.Space
	team, bad []int // indexes in Cards of the team's cards, and of those to avoid
	vectors   [][]float32
	// queries are what a scan compares every word with: the cards' vectors, unless the strategy sets its own.
	queries [][]float32

	language            legal.Language
	uncovered, excluded legal.Set
	// sensitive holds the classes of the team's cards that a clue could turn into an insult.
	sensitive []tact.Class
}

// newTask checks a request. usualMost is the most targets, if the request does not say.
func newTask(space *solve.Space, req Request, usualMost int) (*task, error) {
	t := &task{Request: req, space: space, language: legal.LanguageOf(space)}
	t.uncovered.Language, t.excluded.Language = t.language, t.language
	for i, card := range req.Cards {
		if card.Side > Assassin {
			return nil, fmt.Errorf("%w: the card %.60q is on no known side", ErrRequest, card.Typed)
		}
		if err := checkTerms(space, card.Term); err != nil {
			return nil, err
		}
		if card.Side == Team {
			t.team = append(t.team, i)
			if class := tact.Of(card.Typed); class != tact.Plain && t.language.English {
				t.sensitive = append(t.sensitive, class)
			}
		} else {
			t.bad = append(t.bad, i)
		}
		t.vectors = append(t.vectors, card.Vector)
		t.uncovered.Add(card.Typed, card.Keys...)
	}
	t.queries = t.vectors
	for _, word := range req.OtherCards {
		t.uncovered.Add(word)
	}
	for _, word := range req.Exclude {
		t.excluded.Add(word)
	}
	t.Limit, t.MinTargets = max(t.Limit, 1), max(t.MinTargets, 1)
	if t.MaxTargets == 0 {
		t.MaxTargets = max(t.MinTargets, usualMost)
	}
	t.MaxTargets = min(t.MaxTargets, len(t.team), MaxTargets)
	if t.MinTargets > t.MaxTargets {
		return nil, fmt.Errorf("%w: a clue for %d cards, when at most %d can be",
			ErrRequest, t.MinTargets, t.MaxTargets)
	}
	return t, nil
}

// allows reports whether a word may be the clue at all.
func (t *task) allows(word string, rank int) bool {
	if t.Candidates != nil && !t.Candidates(word, rank) {
		return false
	}
	if len(t.sensitive) > 0 && slices.ContainsFunc(t.sensitive, tact.Of(word).Insults) {
		return false
	}
	form := t.language.FormOf(word)
	_, isCard := t.uncovered.Relative(form)
	_, isExcluded := t.excluded.Relative(form)
	return !isCard && !isExcluded && !t.uncovered.SharesPart(form)
}

// describe returns an unscored clue whose targets are all the team's cards, nearest first. The strategy then
// keeps some of them.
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

// commonest returns a filter for the words up to a rank, and their number. For rank 0 it is nil, which passes all.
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

func (t *task) reportEngine(engine store.Engine) {
	if t.Plan != nil {
		t.Plan.Engine = engine
	}
}

// nearThenAll calls find on the words that an index finds near the team's cards, plus the extra words. If the
// request calls for no index, or that gives fewer than enough results, it calls find on all words (a nil filter).
func nearThenAll[T any](
	ctx context.Context, t *task, extra []string, enough int, find func(context.Context, *store.Filter) ([]T, error),
) ([]T, error) {
	const largeModel = 100_000 // Up to this many words, a scan is as fast as the index.
	engine := cmp.Or(t.Engine, store.Auto)
	if info := t.space.Info(); engine == store.Auto && info.Indexed && info.Words > largeModel {
		engine = store.HNSW
	}
	if engine != store.Auto && engine != store.Scan {
		t.reportEngine(engine)
		near, err := t.wordsFromIndex(ctx, engine)
		if err != nil {
			return nil, err
		}
		// Strict limits can rule out every neighbour, and yet leave other words.
		found, err := find(ctx, t.space.FilterOf(append(near, extra...)...))
		if err != nil || len(found) >= enough {
			return found, err
		}
	}
	t.reportEngine(store.Scan)
	return find(ctx, nil)
}

// wordsFromIndex returns the neighbours of the whole team and of each small group of its cards.
func (t *task) wordsFromIndex(ctx context.Context, engine store.Engine) ([]string, error) {
	const neighbours, chunk, largestGroup = 100, 10, 3
	const lean = 0.5 // A good clue leans away from the cards to avoid, so the queries do too.
	away := make([]float32, t.space.Info().Dimensions)
	for _, card := range t.bad {
		solve.AddUnit(away, t.vectors[card], -lean/float64(len(t.bad)))
	}
	var queries [][]float32
	small := t.groups(chunk, min(t.MinTargets, largestGroup), min(t.MaxTargets, largestGroup))
	for _, group := range slices.AppendSeq([][]int{t.team}, small) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		centre := slices.Clone(away)
		for _, card := range group {
			solve.AddUnit(centre, t.vectors[card], 1/float64(len(group)))
		}
		if solve.Length(centre) > 0 {
			queries = append(queries, centre)
		}
	}
	opts := store.SearchOptions{Limit: neighbours, Effort: neighbours, Engine: engine}
	found, err := t.space.SearchBatch(ctx, queries, opts)
	var words []string
	for _, match := range slices.Concat(found...) {
		words = append(words, match.Word)
	}
	return words, err
}
