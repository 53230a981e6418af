package store

import (
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/cluedb/cluedb/index"
)

// SearchBatch is [Snapshot.Search] for many queries, shared among all threads. It is
// faster than one query at a time, and for a scan several times.
func (s *Snapshot) SearchBatch(ctx context.Context, queries [][]float32, opts SearchOptions) ([][]Match, error) {
	req, err := s.plan(opts)
	if err != nil {
		return nil, err
	}
	results := make([][]Match, len(queries))
	deliver := func(i int, inBase []index.Hit) error {
		result, err := req.addDelta(ctx, index.Result{Hits: inBase}, queries[i])
		results[i] = req.matches(result.Hits)
		return err
	}
	const together = 8 // The index takes queries in groups of at least as many.
	switch {
	case req.engine == Scan && len(queries) >= together:
		err = s.base.rows.ScanBatch(ctx, queries, req.query, deliver)
	case req.engine == HNSW && s.base.graph != nil && len(queries) >= together*runtime.GOMAXPROCS(0):
		err = s.base.graph.SearchBatch(ctx, queries, req.query, deliver)
	default:
		err = req.searchEach(ctx, results, queries)
	}
	if err != nil {
		return nil, err
	}
	return results, nil
}

func (r *request) searchEach(ctx context.Context, results [][]Match, queries [][]float32) error {
	threads := runtime.GOMAXPROCS(0)
	r.query.Threads = max(1, threads/max(1, len(queries)))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(threads)
	for i, query := range queries {
		group.Go(func() (err error) {
			if results[i], err = r.search(ctx, query, nil); err != nil {
				return fmt.Errorf("query %d: %w", i+1, err)
			}
			return nil
		})
	}
	return group.Wait()
}
