package index

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// One cache meets several graphs and sets here, and must never answer for the last one.
func TestAFilterCacheFindsEveryPassingRow(t *testing.T) {
	const n = 700
	ctx, rng, cache := t.Context(), rand.New(rand.NewPCG(1, 1)), new(FilterCache)
	randomSet := func(size int, share float64) Bitset {
		set := NewBitset(size)
		for row := range size {
			if rng.Float64() < share {
				set.Add(row)
			}
		}
		return set
	}
	var graphs []*Graph
	for _, value := range []func(row, dim int) float64{
		func(int, int) float64 { return rng.NormFloat64() },
		func(row, _ int) float64 { return rng.NormFloat64() * float64(row%3) }, // Some are zero.
		func(int, int) float64 { return 1 },
	} {
		graphs = append(graphs, must(Build(ctx, rowsOf(t, generated(n, 4, value)), nil)))
	}
	for i, filter := range []Filter{
		{Only: randomSet(n, 0.5)}, {Only: randomSet(n, 0.01)}, {Only: randomSet(n, 0)}, {Only: Bitset{}},
		{Only: randomSet(n/3, 1)}, {Only: randomSet(2*n, 0.2)}, {Only: randomSet(n, 0.5), Except: randomSet(n, 0.9)},
	} {
		for _, g := range append(graphs, graphs[0]) {
			for _, limit := range []int{1, 10, n} {
				q := Query{Vector: []float32{1, 2, 3, 4}, Limit: limit, Filter: filter, FilterCache: cache, Effort: 1}
				got, want := must(g.Search(ctx, nil, q)).Hits, must(g.rows.Scan(ctx, nil, q)).Hits
				rejected := slices.ContainsFunc(got, func(h Hit) bool { return !filter.Passes(h.Row) })
				if len(got) != len(want) || rejected || limit == n && !slices.Equal(got, want) {
					t.Errorf("filter %d, limit %d: got %v, want %v", i, limit, got, want)
				}
			}
		}
	}
}
