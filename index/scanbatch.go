package index

import (
	"context"
	"runtime"

	"github.com/cluedb/cluedb/index/internal/simd"
)

// ScanBatch is [Rows.Scan] for q with each of the vectors in place of its own. It reads
// each row once for dozens of them, which is several times faster.
func (r *Rows) ScanBatch(ctx context.Context, vectors [][]float32, q Query, deliver Deliver) error {
	defer runtime.KeepAlive(r)
	// A group's queries should stay in the first-level cache, and each thread get as many.
	const mostInGroup = 64
	threads := q.threads()
	group := ceilDiv(len(vectors), threads*max(1, ceilDiv(len(vectors), threads*mostInGroup)))
	return inGroups(ctx, threads, len(vectors), ceilDiv(group, simd.Lanes)*simd.Lanes, func(ctx context.Context, from, to int) error {
		probes := make([]probe, to-from)
		if err := setProbes(probes, vectors, from, r.dims); err != nil || q.Limit <= 0 {
			return err
		}
		var hits []Hit
		for i, s := range r.sift(ctx, probes, q.Limit, q.Filter) {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			s.rescore()
			hits = s.best.drain(hits[:0])
			if err := deliver(from+i, hits); err != nil {
				return err
			}
		}
		return nil
	})
}

// sift offers every row to a sieve for each probe.
func (r *Rows) sift(ctx context.Context, probes []probe, limit int, filter Filter) []sieve {
	const blockRows = 64
	var (
		panel   simd.Panel
		scratch simd.Scratch
		nodes   []uint32
	)
	sieves, floors := make([]sieve, len(probes)), make([]float32, len(probes))
	panel.Reset(len(probes), r.dims)
	for i := range probes {
		tolerance := probes[i].tolerance()
		probes[i].Add = tolerance.perScale
		sieves[i].reset(r, &probes[i], tolerance, limit)
		panel.Set(i, &probes[i].Query)
	}
	sparse := filter.sparse(r.Len())
	for from := 0; from < r.Len() && ctx.Err() == nil; from += blockRows {
		nodes = r.appendBlock(nodes[:0], filter, sparse, from, min(from+blockRows, r.Len()))
		for i := range sieves {
			floors[i] = sieves[i].floor()
			panel.SetFloor(i, floors[i])
		}
		excess := panel.Cross(&scratch, r.codes, r.scales, nodes, r.stride)
		for i := 0; ; i++ {
			i += simd.FirstAbove(excess[i:], 0)
			if i == len(excess) {
				break
			}
			query := i % panel.Stride()
			sieves[query].offer(nodes[i/panel.Stride()], excess[i]+floors[query], filter)
		}
	}
	return sieves
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
