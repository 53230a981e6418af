package index

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func generated(n, dims int, value func(row, dim int) float64) [][]float32 {
	vectors := make([][]float32, n)
	for row := range vectors {
		for dim := range dims {
			vectors[row] = append(vectors[row], float32(value(row, dim)))
		}
	}
	return vectors
}

// everyHit rescores all the rows, with no bound to spare it any.
func everyHit(t *testing.T, r *Rows, query []float32) (hits []Hit) {
	t.Helper()
	var p preparedQuery
	if err := p.set(query, r.dims); err != nil {
		t.Fatal(err)
	}
	for row := range r.Len() {
		if v := r.Vector(nil, row); norm(v) != 0 {
			hits = append(hits, Hit{row, r.cosine(&p, row)})
			if got, want := r.cosine(&p, row), trueCosine(query, v); !(math.Abs(float64(got)-want) < 2e-5) {
				t.Fatalf("row %d has the cosine %v, not %v", row, want, got)
			}
		}
	}
	slices.SortFunc(hits, compareHits)
	return hits
}

func TestAwkwardRowsAreScannedExactly(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	kinds := []struct {
		name  string
		value func(row, dim int) float64
	}{
		{"equal", func(int, int) float64 { return 0.1 }},
		{"tied and zero", func(row, _ int) float64 { return float64(rng.IntN(3)-1) * float64(row%3) }},
		{"all but equal", func(int, int) float64 { return 1 + 1e-4*rng.NormFloat64() }},
		{"of any length", func(row, _ int) float64 { return (rng.Float64() - 0.5) * math.Pow(10, float64(row*7%83-44)) }},
		{"rounded one way", func(_, dim int) float64 { return max(127-1e3*float64(dim), 0.49+0.02*rng.Float64()) }},
	}
	for _, size := range []struct{ rows, dims int }{{150, 1}, {sized(300, 70), 2}, {sized(300, 70), 33}, {18, sized(16384, 500)}} {
		for _, kind := range kinds {
			vectors := generated(size.rows, size.dims, kind.value)
			g := must(Build(t.Context(), rowsOf(t, vectors), nil))
			queries := slices.DeleteFunc(vectors[:11], func(v []float32) bool { return norm(v) == 0 })
			limits, batches := []int{1, 7, math.MaxInt}, map[int][][]Hit{}
			for _, limit := range limits {
				batches[limit] = must(collect(t, g.rows.ScanBatch, queries, Query{Limit: limit}))
			}
			for i, query := range queries {
				all := everyHit(t, g.rows, query)
				for _, limit := range limits {
					q, want := Query{Vector: query, Limit: limit}, all[:min(limit, len(all))]
					if got := must(g.rows.Scan(t.Context(), nil, q)).Hits; !slices.Equal(got, want) || !slices.Equal(batches[limit][i], want) {
						t.Fatalf("%v, %s: got %v and %v, want %v", size, kind.name, got, batches[limit][i], want)
					}
					if got := must(g.Search(t.Context(), nil, q)).Hits; len(got) != len(want) {
						t.Fatalf("%v, %s: the graph gave %d rows of %d", size, kind.name, len(got), len(want))
					}
				}
			}
		}
	}
}

func TestDefaultEffortSuitsHardRows(t *testing.T) {
	if testing.Short() {
		t.Skip("a few rows are never hard")
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for _, offset := range []float64{0, 300} { // Without structure, then too alike for their codes.
		vectors := generated(4500, 96, func(_, dim int) float64 { return rng.NormFloat64() + offset*float64(oneIf(dim == 0)) })
		built := must(Build(t.Context(), rowsOf(t, vectors), nil))
		var links bytes.Buffer
		if err := built.Write(&links); err != nil {
			t.Fatal(err)
		}
		g := must(ReadGraph(&links, built.rows))
		calibrated := recall(t, g, Filter{})
		g.doublings = 0
		if calibrated < 0.95 || recall(t, g, Filter{}) >= 0.95 {
			t.Errorf("offset %v: recall %v, and %v at the least effort", offset, calibrated, recall(t, g, Filter{}))
		}
	}
}

func TestImpossibleArgumentsAreRefused(t *testing.T) {
	rows := rowsOf(t, clustered(1, 3, 2))
	g := must(Build(t.Context(), rows, nil))
	for _, moved := range [][]int32{{0}, {0, 1, 2, -1}, {0, 1, 3}, {0, 1, 1}} {
		if _, err := g.Update(t.Context(), rows, moved, nil); !errors.Is(err, ErrMalformed) {
			t.Errorf("moving to %v: got %v", moved, err)
		}
	}
	if err := NewBuilder(0).Add(nil); !errors.Is(err, ErrDimensions) {
		t.Errorf("got %v", err)
	}
	if _, err := ReadRows(t.Context(), 2, -1, nil, nil); !errors.Is(err, ErrDimensions) {
		t.Errorf("got %v", err)
	}
}
