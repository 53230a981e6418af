package index

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

// clustered returns vectors of uneven lengths around a few centres, in order of
// centre, as in a file sorted by topic.
func clustered(seed uint64, n, dims int) [][]float32 {
	rng := rand.New(rand.NewPCG(seed, 0))
	vectors := make([][]float32, n)
	centroid := make([]float64, dims)
	for i := range vectors {
		if i%100 == 0 {
			for d := range centroid {
				centroid[d] = rng.NormFloat64()
			}
		}
		length := math.Exp(rng.NormFloat64())
		for _, x := range centroid {
			vectors[i] = append(vectors[i], float32(length*(x+0.7*rng.NormFloat64())))
		}
	}
	return vectors
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// sized picks a test's size: short under -short, which suits the race detector.
func sized(full, short int) int {
	if testing.Short() {
		return short
	}
	return full
}

func rowsOf(t testing.TB, vectors [][]float32) *Rows {
	t.Helper()
	b := NewBuilder(len(vectors[0]))
	for _, v := range vectors {
		if err := b.Add(v); err != nil {
			t.Fatal(err)
		}
	}
	return must(b.Rows(t.Context()))
}

func collect(t *testing.T, batch func(context.Context, [][]float32, Query, Deliver) error, vectors [][]float32, q Query) ([][]Hit, error) {
	all := make([][]Hit, len(vectors))
	return all, batch(t.Context(), vectors, q, func(i int, hits []Hit) error {
		all[i] = slices.Clone(hits)
		return nil
	})
}

func trueCosine(a, b []float32) float64 {
	return dotFloat64(a, b) / math.Sqrt(dotFloat64(a, a)) / math.Sqrt(dotFloat64(b, b))
}

func randomFilter(rng *rand.Rand, n int, share float64) Filter {
	f := Filter{Only: NewBitset(n), Except: NewBitset(n)}
	for row := range n {
		if rng.Float64() < share {
			f.Only.Add(row)
		}
		if rng.IntN(20) == 0 {
			f.Except.Add(row)
		}
	}
	return f
}

func recall(t *testing.T, g *Graph, filter Filter) float64 {
	t.Helper()
	rng := rand.New(rand.NewPCG(5, 5))
	found, wanted := 0, 0
	for range 60 {
		q := Query{Vector: g.rows.Vector(nil, rng.IntN(g.rows.Len())), Limit: 10, Filter: filter}
		for i, x := range g.rows.vector(rng.IntN(g.rows.Len())) {
			q.Vector[i] += x
		}
		got, want := must(g.Search(t.Context(), nil, q)).Hits, must(g.rows.Scan(t.Context(), nil, q)).Hits
		if len(got) != len(want) {
			t.Fatalf("the graph gave %d rows, the scan %d", len(got), len(want))
		}
		for _, hit := range got {
			if !filter.Passes(hit.Row) {
				t.Fatalf("row %d fails the filter", hit.Row)
			}
			wanted++
			if hit.Similarity >= want[len(want)-1].Similarity {
				found++
			}
		}
	}
	return float64(found+1) / float64(wanted+1)
}

func TestScanIsExact(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, size := range []struct{ rows, dims int }{{1, 1}, {70, 3}, {sized(3000, 300), 50}, {sized(9000, 1100), 260}} {
		vectors := clustered(1, size.rows, size.dims)
		for _, v := range vectors[:size.rows/2] {
			v[0] += 300 // One large value leaves the codes of the others coarse.
		}
		rows := rowsOf(t, vectors)
		for _, filter := range []Filter{{}, randomFilter(rng, size.rows, 0.9), randomFilter(rng, size.rows, 0.02)} {
			for range 6 {
				q := Query{Vector: vectors[rng.IntN(size.rows)], Limit: 1 + rng.IntN(30), Filter: filter, Threads: rng.IntN(3)}
				var want []float64
				for row, v := range vectors {
					if filter.Passes(row) {
						want = append(want, -trueCosine(q.Vector, v))
					}
				}
				slices.Sort(want)
				got := must(rows.Scan(t.Context(), nil, q)).Hits
				if len(got) != min(q.Limit, len(want)) {
					t.Fatalf("%v: got %d rows of %d", size, len(got), len(want))
				}
				for i, hit := range got {
					if !filter.Passes(hit.Row) || math.Abs(trueCosine(q.Vector, vectors[hit.Row])+want[i]) > 2e-6 ||
						math.Abs(float64(hit.Similarity)+want[i]) > 2e-6 {
						t.Fatalf("%v: hit %d is %v, want similarity %v", size, i, hit, -want[i])
					}
				}
			}
		}
	}
}

func TestScanBatchEqualsScan(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	n := sized(5000, 500)
	vectors := append(clustered(1, n, 50), make([]float32, 50))
	for i := range n * 9 / 10 {
		vectors = append(vectors, vectors[i%2]) // More ties than a rescorer holds.
	}
	rows := must(Build(t.Context(), rowsOf(t, append(vectors, vectors[n+1:]...)), nil)).Rows()
	for _, filter := range []Filter{{}, randomFilter(rng, rows.Len(), 0.6), randomFilter(rng, rows.Len(), 0.001)} {
		for _, count := range []int{1, 9, 150} {
			limit := 1 + rng.IntN(20)
			for i, got := range must(collect(t, rows.ScanBatch, vectors[:count], Query{Limit: limit, Filter: filter})) {
				want := must(rows.Scan(t.Context(), nil, Query{Vector: vectors[i], Limit: limit, Filter: filter})).Hits
				if !slices.Equal(got, want) {
					t.Fatalf("query %d of %d: got %v, want %v", i, count, got, want)
				}
			}
		}
	}
	if _, err := collect(t, rows.ScanBatch, vectors[n-1:n+1], Query{Limit: 1}); !errors.Is(err, ErrZeroVector) {
		t.Errorf("got %v", err)
	}
}

func TestSearchBatchEqualsSearch(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	n := sized(3000, 800)
	g, queries := must(Build(t.Context(), rowsOf(t, clustered(1, n, 70)), nil)), clustered(2, 21, 70)
	for _, filter := range []Filter{{}, {Except: randomFilter(rng, n, 0.9).Only}, randomFilter(rng, n, 0.01)} {
		for _, effort := range []int{0, 3, 100, maxWidth + 1} {
			q := Query{Limit: 1 + rng.IntN(20), Effort: effort, Filter: filter, Threads: rng.IntN(3)}
			for i, got := range must(collect(t, g.SearchBatch, queries, q)) {
				q.Vector = queries[i]
				if want := must(g.Search(t.Context(), nil, q)).Hits; !slices.Equal(got, want) {
					t.Fatalf("query %d at effort %d: got %v, want %v", i, effort, got, want)
				}
			}
		}
	}
	refusal := errors.New("enough")
	for _, effort := range []int{0, maxWidth + 1} {
		if err := g.SearchBatch(t.Context(), queries, Query{Limit: 1, Effort: effort}, func(int, []Hit) error { return refusal }); !errors.Is(err, refusal) {
			t.Errorf("effort %d: got %v", effort, err)
		}
	}
	clear(queries[10])
	if _, err := collect(t, g.SearchBatch, queries, Query{Limit: 1}); !errors.Is(err, ErrZeroVector) || !strings.HasPrefix(err.Error(), "query 11:") {
		t.Errorf("got %v", err)
	}
}

// The same graph and hits must come of every machine, with or without assembly.
func TestResultsAreTheSameEverywhere(t *testing.T) {
	vectors := make([][]float32, 1500)
	for i := range vectors {
		for d := range 45 {
			vectors[i] = append(vectors[i], float32(crc32.ChecksumIEEE([]byte{byte(i), byte(i >> 8), byte(d)})%2001)/7-143)
		}
	}
	g, sum := must(Build(t.Context(), rowsOf(t, vectors), nil)), crc32.NewIEEE()
	if err := g.Write(sum); err != nil {
		t.Fatal(err)
	}
	for _, v := range vectors[:50] {
		fmt.Fprint(sum, must(g.Search(t.Context(), nil, Query{Vector: v, Limit: 10, Effort: 4})))
	}
	if got, want := sum.Sum32(), uint32(0x39d2aace); got != want {
		t.Errorf("got the checksum %#x, want %#x", got, want)
	}
}

func TestExtremeAndZeroVectors(t *testing.T) {
	rows := rowsOf(t, [][]float32{{0, 0}, {3e38, 3e38}, {1e-44, 0}, {-1, 0}})
	for _, query := range [][]float32{{1, 0}, {3e38, 0}, {1e-44, 0}} {
		got := must(must(Build(t.Context(), rows, nil)).Search(t.Context(), nil, Query{Vector: query, Limit: 9})).Hits
		if want := []Hit{{2, 1}, {1, math.Sqrt2 / 2}, {3, -1}}; !slices.Equal(got, want) {
			t.Errorf("near %v: got %v, want %v", query, got, want)
		}
	}
}

func TestBadQueries(t *testing.T) {
	g := must(Build(t.Context(), rowsOf(t, clustered(1, 10, 2)), nil))
	for want, vector := range map[error][]float32{
		ErrDimensions: {1}, ErrZeroVector: {0, 0}, ErrNotFinite: {1, float32(math.NaN())},
	} {
		_, scanErr := g.rows.Scan(t.Context(), nil, Query{Vector: vector, Limit: 1})
		_, searchErr := g.Search(t.Context(), nil, Query{Vector: vector, Limit: 1})
		scoreErr := g.rows.Score(t.Context(), [][]float32{vector}, Filter{}, nil)
		if !errors.Is(scanErr, want) || !errors.Is(searchErr, want) || !errors.Is(scoreErr, want) {
			t.Errorf("%v: got %v, %v and %v, want %v", vector, scanErr, searchErr, scoreErr, want)
		}
	}
}

func TestScoreStaysWithinItsSlack(t *testing.T) {
	vectors := append(clustered(2, 1500, 70), make([]float32, 70))
	clear(vectors[7])
	queries, filter := clustered(3, 7, 70), randomFilter(rand.New(rand.NewPCG(1, 1)), 1500, 0.5)
	filter.Only.Add(7)
	want := filter.count(0, 1500) - oneIf(filter.Passes(7))
	filter.Only.Add(1500)
	var mu sync.Mutex
	visited := 0
	err := rowsOf(t, vectors).Score(t.Context(), queries, filter, func(s Scores) {
		mu.Lock()
		defer mu.Unlock()
		for i, row := range s.Rows {
			visited++
			for j, query := range queries {
				miss := math.Abs(float64(s.Estimates[i*s.Stride+j]) - trueCosine(query, vectors[row]))
				if miss > float64(s.Slack[i]) || s.Slack[i] > 0.03 {
					t.Errorf("row %d is off by %v with a slack of %v", row, miss, s.Slack[i])
				}
			}
		}
	})
	if err != nil || visited != want {
		t.Errorf("visited %d rows, want %d; error %v", visited, want, err)
	}
}

func TestAppendLeavesEarlierListsAlone(t *testing.T) {
	one := NewRows(2).Append([]float32{1, 0})
	two := one.Append([]float32{0, 2})
	q := Query{Vector: []float32{0, 1}, Limit: 1}
	if a, b := must(one.Scan(t.Context(), nil, q)).Hits[0], must(two.Scan(t.Context(), nil, q)).Hits[0]; a != (Hit{0, 0}) || b != (Hit{1, 1}) {
		t.Errorf("got %v and %v", a, b)
	}
}

func TestGraphRecallUnderFilters(t *testing.T) {
	n := sized(10000, 5000)
	g := must(Build(t.Context(), rowsOf(t, clustered(4, n, 32)), nil))
	if reachable, err := g.Check(); err != nil || reachable < 0.999 {
		t.Errorf("reachable %v, error %v", reachable, err)
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for _, share := range []float64{1, 0.5, 0.1, 0.01, 0.0005, 0} {
		if got := recall(t, g, randomFilter(rng, n, share)); got < 0.95 {
			t.Errorf("filter passing %v: recall %v", share, got)
		}
	}
	if visited := must(g.Search(t.Context(), nil, Query{Vector: g.rows.vector(0), Limit: 10})).Visited; visited > n/4 {
		t.Errorf("the walk scored %d of %d rows", visited, n)
	}
}

func TestGraphRecallWhenTheNearestRowsAreBarred(t *testing.T) {
	rng, n := rand.New(rand.NewPCG(1, 1)), sized(12000, 4000)
	vectors := generated(n, 8, func(int, int) float64 { return rng.NormFloat64() })
	g := must(Build(t.Context(), rowsOf(t, vectors), nil))
	for _, rejected := range []int{100, n / 10, n - 3} {
		found, wanted := 0, 0
		for _, vector := range vectors[:10] {
			all, near, far := everyHit(t, g.rows, vector), NewBitset(n), NewBitset(n)
			for _, hit := range all[:rejected] {
				near.Add(hit.Row)
			}
			for _, hit := range all[rejected:] {
				far.Add(hit.Row)
			}
			for _, filter := range []Filter{{Except: near}, {Only: far}} {
				got := must(g.Search(t.Context(), nil, Query{Vector: vector, Limit: 10, Filter: filter})).Hits
				for _, hit := range all[rejected:min(rejected+10, n)] {
					found, wanted = found+oneIf(slices.Contains(got, hit)), wanted+1
				}
			}
		}
		if 100*found < 95*wanted {
			t.Errorf("without the nearest %d rows: found %d of the next %d", rejected, found, wanted)
		}
	}
}

func TestGraphWithManyEqualRows(t *testing.T) {
	vectors := clustered(5, sized(4000, 1500), 16)
	for i := 0; i < len(vectors); i += 3 {
		vectors[i] = vectors[i%9]
	}
	if got := recall(t, must(Build(t.Context(), rowsOf(t, vectors), nil)), Filter{}); got < 0.95 {
		t.Errorf("recall %v", got)
	}
}

func TestUpdateKeepsRecall(t *testing.T) {
	n := sized(6000, 1200)
	vectors := clustered(6, n, 32)
	g := must(Build(t.Context(), rowsOf(t, vectors), nil))
	for name, lost := range map[string]func(row int) bool{
		"none":           func(int) bool { return false },
		"every other":    func(row int) bool { return row%2 == 0 },
		"whole clusters": func(row int) bool { return row < n/2 },
		"nearly all":     func(row int) bool { return row%20 != 0 },
	} {
		next, moved := clustered(7, 500, 32), make([]int32, n)
		for row, v := range vectors {
			moved[row] = -1
			if !lost(row) {
				moved[row], next = int32(len(next)), append(next, v)
			}
		}
		updated := must(g.Update(t.Context(), rowsOf(t, next), moved, nil))
		reachable, err := updated.Check()
		if got := recall(t, updated, Filter{}); got < 0.95 || reachable < 0.99 || err != nil {
			t.Errorf("losing %s: recall %v, reachable %v, error %v", name, got, reachable, err)
		}
	}
}

func TestBuildDoesNotDependOnThreads(t *testing.T) {
	rows := rowsOf(t, clustered(8, sized(3000, 1000), 16))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := must(Build(t.Context(), rows, nil))
	runtime.GOMAXPROCS(3)
	if shared := must(Build(t.Context(), rows, nil)); !slices.Equal(alone.base, shared.base) || !slices.Equal(alone.upper, shared.upper) {
		t.Error("the graphs differ")
	}
}

func TestCancelledBuild(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Build(ctx, rowsOf(t, clustered(8, 300, 4)), func(int, int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestEncodingRoundTripAndDamage(t *testing.T) {
	g := must(Build(t.Context(), rowsOf(t, clustered(9, 400, 5)), nil))
	var vectors, codes, links bytes.Buffer
	if err := errors.Join(g.rows.WriteVectors(&vectors), g.rows.WriteCodes(&codes), g.Write(&links)); err != nil {
		t.Fatal(err)
	}
	derived := must(ReadRows(t.Context(), 5, 400, bytes.NewReader(vectors.Bytes()), nil))
	rows := must(ReadRows(t.Context(), 5, 400, &vectors, &codes))
	if !slices.Equal(rows.vectors, g.rows.vectors) || !slices.Equal(rows.codes, g.rows.codes) {
		t.Fatal("the rows changed")
	}
	for _, rows := range []*Rows{rows, derived} {
		read := must(ReadGraph(bytes.NewReader(links.Bytes()), rows))
		if !slices.Equal(read.base, g.base) || read.entry != g.entry || !slices.Equal(read.rows.codes, g.rows.codes) {
			t.Fatal("the graph changed")
		}
	}
	rng, refused := rand.New(rand.NewPCG(1, 1)), 0
	for range 500 {
		damaged := bytes.Clone(links.Bytes())
		damaged[rng.IntN(len(damaged))] ^= 1 << rng.IntN(8)
		read, err := ReadGraph(bytes.NewReader(damaged), rows)
		if err != nil {
			refused++
		} else if hits := must(read.Search(t.Context(), nil, Query{Vector: rows.vector(1), Limit: 5})).Hits; len(hits) != 5 {
			t.Fatalf("got %v", hits)
		}
	}
	if refused < 300 {
		t.Errorf("only %d of 500 damaged graphs were refused", refused)
	}
}
