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
	inBase, err := req.searchBaseTogether(ctx, queries)
	if err != nil {
		return nil, err
	}
	results, workers := make([][]Match, len(queries)), min(runtime.GOMAXPROCS(0), len(queries))
	req.query.Threads = runtime.GOMAXPROCS(0) / max(workers, 1)
	answer := func(ctx context.Context, i int) ([]Match, error) {
		if inBase == nil {
			return req.search(ctx, queries[i], nil)
		}
		result, err := req.addDelta(ctx, index.Result{Hits: inBase[i]}, queries[i])
		return req.matches(result.Hits), err
	}
	group, ctx := errgroup.WithContext(ctx)
	for worker := range workers {
		group.Go(func() (err error) {
			for i := worker * len(queries) / workers; i < (worker+1)*len(queries)/workers; i++ {
				if results[i], err = answer(ctx, i); err != nil {
					return fmt.Errorf("query %d: %w", i+1, err)
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return results, nil
}

// searchBaseTogether returns nil if the queries are better searched one by one.
func (r *request) searchBaseTogether(ctx context.Context, queries [][]float32) ([][]index.Hit, error) {
	const together = 8 // The index takes queries in groups of at least as many.
	switch {
	case r.engine == Scan && len(queries) >= together:
		return r.base.rows.ScanBatch(ctx, queries, r.query)
	case r.engine == HNSW && r.base.graph != nil && len(queries) >= together*runtime.GOMAXPROCS(0):
		return r.base.graph.SearchBatch(ctx, queries, r.query)
	}
	return nil, nil
}
