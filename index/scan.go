package index

import (
	"cmp"
	"context"
	"runtime"
	"slices"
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

// A scan distributes its work itself, as parallelFor would allocate.
type scan struct {
	ctx    context.Context
	rows   *Rows
	query  preparedQuery
	filter Filter
	sparse bool // so few rows pass that it is faster to fetch them one by one

	workers        []scanWorker
	started, taken atomic.Int64
	running        sync.WaitGroup
	work           func()
}

type scanWorker struct {
	rescorer rescorer
	visited  int
	scores   [blockRows]float32
	nodes    [blockRows]uint32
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
	err := s.query.set(q.Vector, r.dims)
	if err != nil || q.Limit <= 0 {
		return Result{Hits: dst}, err
	}
	bound := s.query.errorBound()
	s.query.Add = bound.perScale
	s.ctx, s.rows, s.filter, s.sparse = ctx, r, q.Filter, q.Filter.sparse(r.Len())
	s.workers = resize(s.workers, r.scanThreads(q))
	for i := range s.workers {
		s.workers[i].rescorer.reset(r, &s.query, bound, q.Limit)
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
		for _, hit := range s.workers[i].rescorer.top.heap {
			first.rescorer.top.offer(hit)
		}
	}
	return Result{Hits: first.rescorer.top.appendSorted(dst), Visited: first.visited}, nil
}

// release lets go of the rows, which the pool would otherwise keep in memory.
func (s *scan) release() {
	for i := range s.workers {
		s.workers[i].rescorer.rows = nil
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
			w.rescorer.rescore()
			return
		}
		s.scanBlock(w, from, min(from+blockRows, s.rows.Len()))
	}
}

// scanBlock takes a range of nodes or, if the scan is sparse, of rows.
func (s *scan) scanBlock(w *scanWorker, from, to int) {
	r, p, scores := s.rows, &s.query, w.scores[:to-from]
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
		i += simd.FirstAbove(scores[i:], w.rescorer.threshold())
		if i == len(scores) {
			return
		}
		node := uint32(from + i)
		if s.sparse {
			node = w.nodes[i]
		}
		w.rescorer.offer(node, scores[i], s.filter)
	}
}

// ScanBatch is [Rows.Scan] for q with each of the vectors in place of its own. It reads
// each row once for dozens of them, which is several times faster.
func (r *Rows) ScanBatch(ctx context.Context, vectors [][]float32, q Query, deliver Deliver) error {
	defer runtime.KeepAlive(r)
	// A group's queries should stay in the first-level cache, and each thread should get an equal share.
	const maxGroupSize = 64
	threads := q.threads()
	group := ceilDiv(len(vectors), threads*max(1, ceilDiv(len(vectors), threads*maxGroupSize)))
	group = roundUp(group, simd.Lanes)
	return tryParallel(ctx, threads, len(vectors), group, func(ctx context.Context, from, to int) error {
		queries := make([]preparedQuery, to-from)
		err := prepareQueries(queries, vectors, from, r.dims)
		if err != nil || q.Limit <= 0 {
			return err
		}
		var hits []Hit
		for i, s := range r.collectCandidates(ctx, queries, q.Limit, q.Filter) {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			s.rescore()
			hits = s.top.appendSorted(hits[:0])
			if err := deliver(from+i, hits); err != nil {
				return err
			}
		}
		return nil
	})
}

// collectCandidates returns a rescorer for each query, which has been offered every row.
func (r *Rows) collectCandidates(ctx context.Context, queries []preparedQuery, limit int, filter Filter) []rescorer {
	const blockRows = 64
	var (
		panel   simd.Panel
		scratch simd.Scratch
		nodes   []uint32
	)
	rescorers, thresholds := make([]rescorer, len(queries)), make([]float32, len(queries))
	panel.Reset(len(queries), r.dims)
	for i := range queries {
		bound := queries[i].errorBound()
		queries[i].Add = bound.perScale
		rescorers[i].reset(r, &queries[i], bound, limit)
		panel.Set(i, &queries[i].Query)
	}
	sparse := filter.sparse(r.Len())
	for from := 0; from < r.Len() && ctx.Err() == nil; from += blockRows {
		nodes = r.appendBlock(nodes[:0], filter, sparse, from, min(from+blockRows, r.Len()))
		for i := range rescorers {
			thresholds[i] = rescorers[i].threshold()
			panel.SetThreshold(i, thresholds[i])
		}
		excess := panel.Cross(&scratch, r.codes, r.scales, nodes, r.stride)
		for i := 0; ; i++ {
			i += simd.FirstAbove(excess[i:], 0)
			if i == len(excess) {
				break
			}
			query := i % panel.Stride()
			rescorers[query].offer(nodes[i/panel.Stride()], excess[i]+thresholds[query], filter)
		}
	}
	return rescorers
}

// A rescorer finds exactly the nearest rows from bounds on their cosines. It delays
// reading a row's floats, as later rows rule out most of the early candidates.
type rescorer struct {
	rows  *Rows
	query *preparedQuery
	bound errorBound

	lowerBounds topK // the highest lower bounds
	candidates  []boundedRow
	top         topK // of the rows that were rescored
}

// A boundedRow is a row with an upper bound on its cosine.
type boundedRow struct {
	upperBound float32
	row        uint32
}

func (s *rescorer) reset(r *Rows, p *preparedQuery, bound errorBound, limit int) {
	s.rows, s.query, s.bound, s.candidates = r, p, bound, s.candidates[:0]
	s.lowerBounds.reset(limit)
	s.top.reset(limit)
}

// threshold is what a node's score must exceed to be a candidate. Scores must already
// include the part of the error bound that depends on the row's scale.
func (s *rescorer) threshold() float32 {
	return max(s.lowerBounds.threshold(), s.top.threshold()) - s.bound.fixed
}

// offer takes a node whose score exceeds the threshold.
func (s *rescorer) offer(node uint32, score float32, filter Filter) {
	const maxCandidates = 4096
	scale, row := s.rows.scales[node], s.rows.rowAt[node]
	if scale == 0 || !filter.Passes(int(row)) {
		return
	}
	upperBound := score + s.bound.fixed
	s.lowerBounds.offer(Hit{int(row), upperBound - 2*s.bound.of(scale)})
	s.candidates = append(s.candidates, boundedRow{upperBound, row})
	if len(s.candidates) == maxCandidates {
		s.rescore()
	}
}

// rescore moves the candidates that turn out to be among the nearest into top.
func (s *rescorer) rescore() {
	const prefetchDistance = 4
	threshold := s.lowerBounds.threshold()
	remaining := slices.DeleteFunc(s.candidates, func(c boundedRow) bool { return c.upperBound < threshold })
	slices.SortFunc(remaining, func(a, b boundedRow) int { return cmp.Compare(b.upperBound, a.upperBound) })
	for i, c := range remaining {
		if c.upperBound < s.top.threshold() {
			break
		}
		if i+prefetchDistance < len(remaining) {
			s.rows.prefetchVector(remaining[i+prefetchDistance].row)
		}
		s.top.offer(Hit{int(c.row), s.rows.cosine(s.query, int(c.row))})
	}
	s.candidates = s.candidates[:0]
}
