// Package cluster groups vectors by average linkage (UPGMA) on cosine distance.
//
// It keeps no state, and is safe for concurrent use.
package cluster

import (
	"context"
	"slices"

	"github.com/cluedb/cluedb/store"
)

// A Merge joins two clusters. With n vectors, cluster i is vector i if i < n, and
// otherwise the result of merge i-n, as in SciPy.
type Merge struct {
	Left, Right int     // Left < Right
	Distance    float64 // the mean of 1 − cosine between their members
	Members     []int   // the vectors of both, in order
}

// Average merges the nearest two clusters until one is left.
func Average(vectors [][]float32) []Merge {
	merges, _ := AverageContext(context.Background(), vectors)
	return merges
}

// AverageContext is [Average], but stops early and returns the context's error if that is cancelled.
func AverageContext(ctx context.Context, vectors [][]float32) ([]Merge, error) {
	type cluster struct {
		id        int
		members   []int
		distances []float64 // to the cluster at each earlier place
	}
	clusters := make([]cluster, len(vectors))
	for i := 0; i < len(vectors) && ctx.Err() == nil; i++ {
		clusters[i] = cluster{id: i, members: []int{i}}
		for _, earlier := range vectors[:i] {
			clusters[i].distances = append(clusters[i].distances, 1-float64(store.Cosine(vectors[i], earlier)))
		}
	}
	between := func(i, j int) float64 { return clusters[max(i, j)].distances[min(i, j)] }

	var merges []Merge
	for len(clusters) > 1 && ctx.Err() == nil {
		a, b := 0, 1
		for j := 2; j < len(clusters); j++ {
			if nearest := slices.Min(clusters[j].distances); nearest < between(a, b) {
				a, b = slices.Index(clusters[j].distances, nearest), j
			}
		}
		joined := cluster{id: len(vectors) + len(merges)}
		joined.members = slices.Concat(clusters[a].members, clusters[b].members)
		slices.Sort(joined.members)
		merges = append(merges, Merge{clusters[a].id, clusters[b].id, between(a, b), joined.members})

		shareOfA := float64(len(clusters[a].members)) / float64(len(joined.members))
		for i := range clusters {
			if i != a && i != b {
				joined.distances = append(joined.distances, shareOfA*between(i, a)+(1-shareOfA)*between(i, b))
			}
		}
		for _, gone := range []int{b, a} {
			clusters = slices.Delete(clusters, gone, gone+1)
			for i := gone; i < len(clusters); i++ {
				clusters[i].distances = slices.Delete(clusters[i].distances, gone, gone+1)
			}
		}
		clusters = append(clusters, joined)
	}
	return merges, ctx.Err()
}
