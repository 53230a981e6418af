package codenames

import (
	"context"
	"slices"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

const (
	// Up to this many words, rating all of them is as fast as searching for some.
	largeModel = 100_000
	// How many neighbours of each group of cards are candidates.
	neighbours = 100
)

// nearThenAll has try look among the words near the team's cards and their groups, if an
// index is to find those, and then among all words, as nil, unless it has found enough.
// The extra words count as near.
func (t *task) nearThenAll(ctx context.Context, extra []string, try func(words *store.Filter) (enough bool, err error)) error {
	engine := t.Engine
	if info := t.space.Info(); engine == "" || engine == store.Auto {
		if engine = store.Scan; info.Indexed && info.Words > largeModel {
			engine = store.HNSW
		}
	}
	if engine != store.Scan {
		t.report(engine)
		near, err := t.wordsFromIndex(ctx, engine)
		if err != nil {
			return err
		}
		// Strict limits can rule out every neighbour, and yet leave other words.
		if enough, err := try(t.space.FilterOf(append(near, extra...)...)); err != nil || enough {
			return err
		}
	}
	t.report(store.Scan)
	_, err := try(nil)
	return err
}

func (t *task) wordsFromIndex(ctx context.Context, engine store.Engine) ([]string, error) {
	// A good clue leans away from the cards to avoid, so the searches do too.
	const lean = 0.5
	away := make([]float32, t.space.Info().Dimensions)
	for _, card := range t.bad {
		solve.AddUnit(away, t.vectors[card], -lean/float64(len(t.bad)))
	}
	const chunk, largestGroup = 10, 3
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
	found, err := t.space.SearchBatch(ctx, queries, store.SearchOptions{Limit: neighbours, Effort: neighbours, Engine: engine})
	if err != nil {
		return nil, err
	}
	var words []string
	for _, match := range slices.Concat(found...) {
		words = append(words, match.Word)
	}
	return words, nil
}
