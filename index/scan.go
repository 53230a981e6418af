package index

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/cluedb/cluedb/index/internal/simd"
)

const (
	// Rows are scored in blocks whose estimates stay in the first-level cache.
	blockRows = 1024
	// Fewer bytes of codes than this do not pay for waking a thread.
	bytesPerThread = 1 << 20
)

// A scan shares out its work itself, as inParallel would allocate.
type scan struct {
	ctx    context.Context
	rows   *Rows
	probe  probe
	filter Filter
	sparse bool // so few rows pass that it is faster to fetch them one by one

	workers        []scanWorker
	started, taken atomic.Int64
	running        sync.WaitGroup
	work           func()
}

type scanWorker struct {
	sieve   sieve
	visited int
	scores  [blockRows]float32
	nodes   [blockRows]uint32
}

var scans = sync.Pool{New: func() any {
	s := new(scan)
	s.work = s.takeBlocks
	return s
}}

// Scan finds exactly the nearest rows, by looking at all that pass the filter.
// The hits are appended to dst.
func (r *Rows) Scan(ctx context.Context, dst []Hit, q Query) (Result, error) {
	defer runtime.KeepAlive(r)
	s := scans.Get().(*scan)
	defer s.release()
	if err := s.probe.set(q.Vector, r.dims); err != nil || q.Limit <= 0 {
		return Result{Hits: dst}, err
	}
	tolerance := s.probe.tolerance()
	s.ctx, s.rows, s.filter, s.sparse, s.probe.Add = ctx, r, q.Filter, q.Filter.sparse(r.Len()), tolerance.perScale
	s.workers = resize(s.workers, r.scanThreads(q))
	for i := range s.workers {
		s.workers[i].sieve.reset(r, &s.probe, tolerance, q.Limit)
		s.workers[i].visited = 0
	}
	s.started.Store(0)
	s.taken.Store(0)
	s.running.Add(len(s.workers))
	for range s.workers[1:] {
		go s.work()
	}
	s.work()
	s.running.Wait()
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	first := &s.workers[0]
	for i := 1; i < len(s.workers); i++ {
		first.visited += s.workers[i].visited
		for _, hit := range s.workers[i].sieve.best.heap {
			first.sieve.best.offer(hit)
		}
	}
	return Result{Hits: first.sieve.best.drain(dst), Visited: first.visited}, nil
}

// release lets go of the rows, which the pool would otherwise keep in memory.
func (s *scan) release() {
	for i := range s.workers {
		s.workers[i].sieve.rows = nil
	}
	s.ctx, s.rows, s.filter = nil, nil, Filter{}
	scans.Put(s)
}

func (r *Rows) scanThreads(q Query) int {
	if worthwhile := len(r.codes) / bytesPerThread; worthwhile > 1 {
		return min(worthwhile, q.threads())
	}
	return 1
}

func (s *scan) takeBlocks() {
	defer s.running.Done()
	w := &s.workers[s.started.Add(1)-1]
	for s.ctx.Err() == nil {
		from := int(s.taken.Add(blockRows)) - blockRows
		if from >= s.rows.Len() {
			w.sieve.rescore()
			return
		}
		s.scanBlock(w, from, min(from+blockRows, s.rows.Len()))
	}
}

// scanBlock takes a range of nodes or, if the scan is sparse, of rows.
func (s *scan) scanBlock(w *scanWorker, from, to int) {
	r, p, scores := s.rows, &s.probe, w.scores[:to-from]
	if s.sparse {
		nodes := r.appendNodes(w.nodes[:0], s.filter, from, to)
		scores = scores[:len(nodes)]
		simd.PrefetchRows(r.codes, r.scales, nodes, r.stride)
		simd.Gather(scores, p.Codes, r.codes, r.scales, nodes, p.Mul, p.Add)
	} else {
		simd.Scan(scores, &p.Query, r.codes[from*r.stride:], r.scales[from:], 0)
	}
	w.visited += len(scores)
	for i := 0; ; i++ {
		i += simd.FirstAbove(scores[i:], w.sieve.floor())
		if i == len(scores) {
			return
		}
		node := uint32(from + i)
		if s.sparse {
			node = w.nodes[i]
		}
		w.sieve.offer(node, scores[i], s.filter)
	}
}
