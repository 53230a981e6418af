package evalcmd

import (
	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/expr"
	"github.com/cluedb/cluedb/query/internal/measure"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
)

var evaluateIndexStatement = stmt.Statement{
	Verb: "EVALUATE INDEX", Parse: parseEvaluateIndex,
	Help: stmt.Help{
		Summary: "Measure the graph's recall and speed against the scan.",
		Syntax:  "EVALUATE INDEX [QUERIES 500] [LIMIT 10] [SEED n] [WHERE condition]",
		About: "Queries are sums of two random common words. Recall is the share of the truly nearest `LIMIT` words " +
			"that the graph finds, under the settings `engine` and `effort`.",
		Examples: []string{"EVALUATE INDEX QUERIES 100"},
		Fields: "One row: `engine`, `recall`, `queries`, `coverage` (the share of the words that a query scores), " +
			"`ms` and `scan_ms` (for one query).",
	},
}

// index = { "QUERIES" count | "LIMIT" count | "SEED" count | "WHERE" expression }
func parseEvaluateIndex(p *syntax.Parser) stmt.Action {
	var where *expr.Node
	queryCount, limit, seed := 500, 10, new(1)
	p.Clauses(syntax.Clause{Keywords: "QUERIES", Parse: func() { queryCount = p.Int("QUERIES", 1, 100_000) }},
		syntax.Clause{Keywords: "LIMIT", Parse: func() { limit = p.Int("LIMIT", 1, 1000) }},
		stmt.SeedClause(p, &seed), stmt.WhereClause(p, &where))
	return func(c *stmt.Call) (*stmt.Result, error) {
		v, err := c.Current()
		if err != nil {
			return nil, err
		}
		filter, err := c.WordsWhere(v, where)
		if err != nil {
			return nil, err
		}
		queries := measure.Queries(v.Space, queryCount, uint64(*seed))
		if len(queries) == 0 {
			return nil, errs.Invalid("model %s has no words to search for", c.Model())
		}
		opts := c.SearchOptions(false)
		opts.Limit, opts.Filter = limit, filter
		if opts.Engine != store.Coder {
			opts.Engine = store.HNSW
		}
		r, err := measure.RecallOf(c.Ctx, v.Space, queries, opts)
		if err != nil {
			return nil, err
		}
		result := stmt.NewResult("engine", "recall", "queries", "coverage", "ms", "scan_ms")
		result.Add(string(opts.Engine), stmt.Defined(r.Found), len(queries), min(1, r.Visited/float64(v.Info().Words)),
			stmt.Milliseconds(r.Time), stmt.Milliseconds(r.ScanTime))
		return result, nil
	}
}
