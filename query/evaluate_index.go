package query

import (
	"github.com/cluedb/cluedb/query/internal/expr"
	"github.com/cluedb/cluedb/query/internal/measure"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
)

var evaluateIndexStatement = statement{
	verb: "EVALUATE INDEX", parse: parseEvaluateIndex,
	help: help{
		summary: "Measure the graph's recall and speed against the scan.",
		syntax:  "EVALUATE INDEX [QUERIES 500] [LIMIT 10] [SEED n] [WHERE condition]",
		about: "Queries are sums of two random common words. Recall is the share of the truly nearest `LIMIT` words that the " +
			"graph finds, under the settings `engine` and `effort`.",
		examples: []string{"EVALUATE INDEX QUERIES 100"},
		fields: "One row: `engine`, `recall`, `queries`, `coverage` (the share of the words that a query scores), " +
			"`ms` and `scan_ms` (for one query).",
	},
}

// index = { "QUERIES" count | "LIMIT" count | "SEED" count | "WHERE" expression }
func parseEvaluateIndex(p *syntax.Parser) action {
	var where *expr.Node
	queryCount, limit, seed := 500, 10, new(1)
	p.Clauses(syntax.Clause{Keywords: "QUERIES", Parse: func() { queryCount = p.Int("QUERIES", 1, 100_000) }},
		syntax.Clause{Keywords: "LIMIT", Parse: func() { limit = p.Int("LIMIT", 1, 1000) }},
		seedClause(p, &seed), whereClause(p, &where))
	return func(c *call) (*Result, error) {
		v, err := c.current()
		if err != nil {
			return nil, err
		}
		filter, err := c.wordsWhere(v, where)
		if err != nil {
			return nil, err
		}
		queries := measure.Queries(v.Space, queryCount, uint64(*seed))
		if len(queries) == 0 {
			return nil, invalid("model %s has no words to search for", c.model)
		}
		opts := c.searchOptions(false)
		if opts.Limit, opts.Filter = limit, filter; opts.Engine != store.Coder {
			opts.Engine = store.HNSW
		}
		r, err := measure.RecallOf(c.ctx, v.Space, queries, opts)
		if err != nil {
			return nil, err
		}
		result := newResult("engine", "recall", "queries", "coverage", "ms", "scan_ms")
		result.add(string(opts.Engine), defined(r.Found), len(queries), min(1, r.Visited/float64(v.Info().Words)),
			milliseconds(r.Time), milliseconds(r.ScanTime))
		return result, nil
	}
}
