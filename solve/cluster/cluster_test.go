package cluster_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cluedb/cluedb/solve/cluster"
	"github.com/cluedb/cluedb/store"
)

func TestAverageAgreesWithSciPy(t *testing.T) {
	got := cluster.Average([][]float32{{1, 0, 0}, {0, 1, .2}, {.9, .1, 0}, {0, .8, .5}, {.5, .5, -1}, {.7, 0, .6}})
	// From scipy.cluster.hierarchy.linkage(vectors, "average", "cosine").
	want := []cluster.Merge{
		{Left: 0, Right: 2, Distance: 0.006116, Members: []int{0, 2}},
		{Left: 1, Right: 3, Distance: 0.064528, Members: []int{1, 3}},
		{Left: 5, Right: 6, Distance: 0.243065, Members: []int{0, 2, 5}},
		{Left: 4, Right: 8, Distance: 0.787440, Members: []int{0, 2, 4, 5}},
		{Left: 7, Right: 9, Distance: 0.896484, Members: []int{0, 1, 2, 3, 4, 5}},
	}
	if !slices.EqualFunc(got, want, func(a, b cluster.Merge) bool {
		return a.Left == b.Left && a.Right == b.Right && math.Abs(a.Distance-b.Distance) < 1e-5 &&
			slices.Equal(a.Members, b.Members)
	}) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEachMergeJoinsTheNearestTwo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vectors, open := make([][]float32, 30), map[int][]int{}
	for i := range vectors {
		// Few values make for ties, twins and a zero vector.
		vectors[i], open[i] = []float32{
			float32(random.IntN(3) - 1), float32(random.IntN(3) - 1), float32(random.IntN(2)),
		}, []int{i}
	}
	distance := func(a, b []int) (mean float64) {
		for _, i := range a {
			for _, j := range b {
				mean += (1 - float64(store.Cosine(vectors[i], vectors[j]))) / float64(len(a)*len(b))
			}
		}
		return mean
	}
	for step, merge := range cluster.Average(vectors) {
		least := math.Inf(1)
		for i, a := range open {
			for j, b := range open {
				if i < j {
					least = min(least, distance(a, b))
				}
			}
		}
		own := distance(open[merge.Left], open[merge.Right])
		if math.Abs(own-least) > 1e-6 || math.Abs(merge.Distance-own) > 1e-6 {
			t.Fatalf("merge %v is at %v, and the nearest pair at %v", merge, own, least)
		}
		open[len(vectors)+step] = slices.Concat(open[merge.Left], open[merge.Right])
		delete(open, merge.Left)
		delete(open, merge.Right)
	}
	if len(open) != 1 {
		t.Errorf("%d clusters are left, want 1", len(open))
	}
}

func TestTooFewToMerge(t *testing.T) {
	for _, vectors := range [][][]float32{nil, {{1, 2}}} {
		if merges := cluster.Average(vectors); len(merges) > 0 {
			t.Errorf("%v: got %v", vectors, merges)
		}
	}
}
