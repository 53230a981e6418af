package measure

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// Queries returns up to n sums of two random common words. They lie between the
// words, which makes them harder for an index than the words themselves.
func Queries(m solve.Model, n int, seed uint64) (queries [][]float32) {
	var words []string
	for word := range m.Words() {
		words = append(words, word)
		if len(words) == solve.CommonWords && m.Info().ByFrequency {
			break
		}
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	for tries := 0; len(words) > 0 && len(queries) < n && tries < 2*n; tries++ {
		query := make([]float32, m.Info().Dimensions)
		for range 2 {
			entry, _ := m.Get(words[rng.IntN(len(words))])
			solve.AddUnit(query, entry.Vector, 1)
		}
		if solve.Length(query) > 0 {
			queries = append(queries, query)
		}
	}
	return queries
}

// A Recall compares a way of searching with the exact scan.
type Recall struct {
	// Found is the share of the truly nearest words that it finds, or NaN if no word may match.
	Found float64
	// The means for one query.
	Visited        float64
	Time, ScanTime time.Duration
}

// RecallOf runs the queries as opts says, and exactly. Without any, it fails with
// [store.ErrInvalid].
func RecallOf(ctx context.Context, m solve.Model, queries [][]float32, opts store.SearchOptions) (Recall, error) {
	if len(queries) == 0 {
		return Recall{}, fmt.Errorf("%w: recall needs at least one query", store.ErrInvalid)
	}
	tried, err := runTrial(ctx, m, queries, opts)
	if err != nil {
		return Recall{}, err
	}
	opts.Engine = store.Scan
	exact, err := runTrial(ctx, m, queries, opts)
	if err != nil {
		return Recall{}, err
	}
	found, wanted := 0, 0
	for i, truth := range exact.answers {
		wanted += len(truth)
		for _, match := range tried.answers[i] {
			// By similarity, so that either of two equal vectors counts.
			if match.Similarity >= truth[len(truth)-1].Similarity {
				found++
			}
		}
	}
	return Recall{
		Found: float64(found) / float64(wanted), Visited: tried.visited, Time: tried.time, ScanTime: exact.time,
	}, nil
}

// A trial holds the answers to some queries, and the mean costs of one.
type trial struct {
	answers [][]store.Match
	visited float64
	time    time.Duration
}

func runTrial(ctx context.Context, m solve.Model, queries [][]float32, opts store.SearchOptions) (trial, error) {
	opts.Plan = new(store.Plan)
	// The first search may load an engine, so it is not timed.
	if _, err := m.Search(ctx, queries[0], opts); err != nil {
		return trial{}, err
	}
	var answers [][]store.Match
	start, visited := time.Now(), 0
	for _, query := range queries {
		matches, err := m.Search(ctx, query, opts)
		if err != nil {
			return trial{}, err
		}
		answers, visited = append(answers, matches), visited+opts.Plan.Visited
	}
	return trial{
		answers, float64(visited) / float64(len(queries)), time.Since(start) / time.Duration(len(queries)),
	}, nil
}
