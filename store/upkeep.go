package store

import (
	"context"
	"errors"
	"sync"

	"github.com/cluedb/cluedb/store/internal/catalog"
)

// compactionThreshold is how many writes a model's log holds before it is compacted. Compaction rewrites the model, so
// a threshold in proportion to its size keeps the amortised cost of a write constant.
func compactionThreshold(m catalog.Manifest) int {
	const minWrites, minBytes = 1024, 8 << 20 // whichever comes first
	return max(m.Words/5, min(minWrites, minBytes/max(1, 4*m.Dimensions)))
}

// upkeep is the compactions that a store runs in the background. They report no error, because the writes are already
// durable and a log is valid at any length. Compact reports the cause of a failure.
type upkeep struct {
	mu      sync.Mutex
	jobs    map[string]*job // by the name of the model's log, which a rename keeps
	retryAt map[string]int  // after a generation's compaction failed, the number of pending writes to wait for
	closing bool
}

// A job compacts one model for as long as that is due.
type job struct {
	cancel context.CancelFunc
	again  bool          // a write found the model due since the last compaction began
	first  chan struct{} // closed after the first compaction
	done   chan struct{}
}

// compactIfDue starts a compaction. It waits only for one that is long overdue, as after a large batch, or because
// earlier processes ended without Close.
func (m *Model) compactIfDue(ctx context.Context, manifest catalog.Manifest) {
	threshold := compactionThreshold(manifest)
	if manifest.Pending < threshold {
		return
	}
	j := m.store.upkeep.start(manifest, m.compactIfStillDue)
	if j != nil && manifest.Pending >= 2*threshold {
		select {
		case <-j.first:
		case <-ctx.Done():
		}
	}
}

func (m *Model) compactIfStillDue(ctx context.Context) {
	s := m.store
	if s.compacting.Acquire(ctx, 1) != nil {
		return
	}
	defer s.compacting.Release(1)
	manifest, err := s.manifest(ctx, m.name)
	if err != nil || manifest.Pending < compactionThreshold(manifest) {
		return
	}
	release, ok := s.generations.Claim(manifest.Generation)
	defer release()
	if !ok {
		return
	}
	if err := m.compactOnce(ctx, false, nil); err != nil && !errors.Is(err, errConflict) {
		s.upkeep.postpone(manifest)
	}
}

// start returns a new job, or nil if the model has one already or must wait.
func (u *upkeep) start(m catalog.Manifest, compact func(context.Context)) *job {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.closing || m.Pending < u.retryAt[m.Generation] {
		return nil
	}
	if running := u.jobs[m.Log]; running != nil {
		running.again = true
		return nil
	}
	ctx, cancel := context.WithCancel(context.Background())
	j := &job{cancel: cancel, first: make(chan struct{}), done: make(chan struct{})}
	u.jobs[m.Log] = j
	go func() {
		defer close(j.done)
		defer cancel()
		compact(ctx)
		close(j.first)
		for u.repeat(m.Log) {
			compact(ctx)
		}
	}()
	return j
}

// repeat reports whether a job should look at its model again, and otherwise ends it.
func (u *upkeep) repeat(log string) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	j := u.jobs[log]
	if !j.again {
		delete(u.jobs, log)
		return false
	}
	j.again = false
	return true
}

func (u *upkeep) postpone(m catalog.Manifest) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.retryAt[m.Generation] = 2 * m.Pending
}

// cancel stops the job of a model that is gone.
func (u *upkeep) cancel(m catalog.Manifest) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if j := u.jobs[m.Log]; j != nil {
		j.cancel()
	}
}

// close waits for the jobs, and cancels them once ctx is done.
func (u *upkeep) close(ctx context.Context) {
	u.mu.Lock()
	u.closing = true
	var running []*job
	for _, j := range u.jobs {
		defer context.AfterFunc(ctx, j.cancel)()
		running = append(running, j)
	}
	u.mu.Unlock()
	for _, j := range running {
		<-j.done
	}
}
