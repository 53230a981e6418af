package index

import (
	"context"
	"math/rand/v2"
	"slices"
)

// After this many doublings the default effort is past maxWidth, so a search scans.
const maxDoublings = 8

// calibrate doubles the default effort until trial searches find enough of the
// nearest rows. Small embeddings seldom need it. But rows that lack structure, or
// that differ by less than their codes can tell, would mostly be missed.
func (g *Graph) calibrate(ctx context.Context, rng *rand.Rand) error {
	// A limit near the effort leaves the beam least to spare.
	const limit, wantedPercent = 20, 96
	trials := g.trials(rng)
	truths := make([][]Hit, len(trials))
	err := g.rows.ScanBatch(ctx, trials, Query{Limit: limit}, func(i int, hits []Hit) error {
		truths[i] = slices.Clone(hits)
		return nil
	})
	if err != nil {
		return err
	}
	for ; g.doublings < maxDoublings; g.doublings++ {
		found, wanted, visited := 0, 0, 0
		for i, truth := range truths {
			result, err := g.Search(ctx, nil, Query{Vector: trials[i], Limit: limit})
			if err != nil {
				return err
			}
			for _, hit := range result.Hits {
				found += oneIf(hit.Similarity >= truth[len(truth)-1].Similarity)
			}
			wanted, visited = wanted+len(truth), visited+result.Visited
		}
		if 100*found >= wantedPercent*wanted {
			break
		}
		if 2*visited > len(trials)*g.rows.Len() {
			g.doublings = maxDoublings // Twice the effort would cost more than a scan.
			break
		}
	}
	return nil
}

// trials returns queries that lie midway between two rows. Those are harder than
// the rows themselves, which the graph was built to find.
func (g *Graph) trials(rng *rand.Rand) (trials [][]float32) {
	const count = 128
	r := g.rows
	linked := int(g.cells.starts[g.cells.count()])
	for range min(count, linked) {
		trial := make([]float32, r.dims)
		for range 2 {
			v := r.vector(int(r.rowAt[rng.IntN(linked)]))
			length := norm(v)
			for i, x := range v {
				trial[i] += float32(float64(x) / length)
			}
		}
		if norm(trial) != 0 {
			trials = append(trials, trial)
		}
	}
	return trials
}
