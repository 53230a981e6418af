package index

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

func allThreads() int { return runtime.GOMAXPROCS(0) }

// parallelFor splits the range [0, n) into chunks of size grain, for workers
// numbered from 0. It stops between chunks once ctx is done.
func parallelFor(ctx context.Context, workers, n, grain int, do func(worker, from, to int)) error {
	var taken atomic.Int64
	work := func(worker int) {
		for ctx.Err() == nil {
			from := int(taken.Add(int64(grain))) - grain
			if from >= n {
				return
			}
			do(worker, from, min(from+grain, n))
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < workers && worker*grain < n; worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	return ctx.Err()
}

// tryParallel is parallelFor for work that can fail. The first error stops the rest.
func tryParallel(ctx context.Context, workers, n, grain int, do func(ctx context.Context, from, to int) error) error {
	inner, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	_ = parallelFor(inner, workers, n, max(grain, 1), func(_, from, to int) {
		if err := do(inner, from, to); err != nil {
			stop(err)
		}
	})
	return cmp.Or(ctx.Err(), context.Cause(inner))
}
