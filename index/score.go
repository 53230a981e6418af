package index

import (
	"context"
	"runtime"

	"github.com/cluedb/cluedb/index/internal/simd"
)

// Scores holds estimated cosines between some rows and all the queries.
type Scores struct {
	Rows []uint32
	// Estimates has one value per query for each row. Those of Rows[i] start at i × Stride.
	Estimates []float32
	Stride    int
	// Slack bounds, for each row, how far its estimates can be from the cosines.
	Slack []float32
}

// Score estimates the cosine of every query to every row that passes the filter.
// It calls visit from several goroutines at once, with slices that it reuses.
func (r *Rows) Score(ctx context.Context, queries [][]float32, filter Filter, visit func(Scores)) error {
	defer runtime.KeepAlive(r)
	if len(queries) == 0 {
		return nil
	}
	var (
		p     preparedQuery
		panel simd.Panel
		worst errorBound
	)
	panel.Reset(len(queries), r.dims)
	for i, query := range queries {
		if err := p.set(query, r.dims); err != nil {
			return err
		}
		panel.Set(i, &p.Query)
		bound := p.errorBound()
		worst = errorBound{max(worst.perScale, bound.perScale), max(worst.fixed, bound.fixed)}
	}
	workers, sparse := make([]scorer, allThreads()), filter.sparse(r.Len())
	return parallelFor(ctx, len(workers), r.Len(), 256, func(worker, from, to int) {
		s := &workers[worker]
		s.nodes = r.appendBlock(s.nodes[:0], filter, sparse, from, to)
		if len(s.nodes) > 0 {
			visit(s.score(r, &panel, worst))
		}
	})
}

type scorer struct {
	scratch     simd.Scratch
	nodes, rows []uint32
	slack       []float32
}

func (s *scorer) score(r *Rows, panel *simd.Panel, bound errorBound) Scores {
	rows, slack := resize(s.rows, len(s.nodes)), resize(s.slack, len(s.nodes))
	for i, node := range s.nodes {
		rows[i], slack[i] = r.rowAt[node], bound.of(r.scales[node])
	}
	s.rows, s.slack = rows, slack
	return Scores{rows, panel.Cross(&s.scratch, r.codes, r.scales, s.nodes, r.stride), panel.Stride(), slack}
}
