package query

import (
	"time"

	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
)

var explainStatement = statement{
	verb: "EXPLAIN", aliases: []string{"EXPLAIN ANALYZE"}, parse: parseExplain,
	help: help{
		summary: "Run a search and show how it was answered.",
		syntax:  "EXPLAIN NEAR … | SELECT … | CLUE …",
		about: "The planner walks the graph when it expects that to cost under half as much as a scan, given the size of the " +
			"model, the limit and the share of words that pass `WHERE`. `SET engine` overrides it.",
		examples: []string{"EXPLAIN NEAR ocean", "EXPLAIN NEAR ocean WHERE word LIKE 'z%'"},
		fields: "Rows: `step`, `detail`, `visited`, `ms`. Summary: `engine`, `visited` (rows scored by the search), " +
			"`rows` (returned), `ms`.",
	},
}

// A step is a part of a statement's work.
type step struct {
	name, detail string
	visited      int
	took         time.Duration
}

// step records that what has run since the last step was this one.
func (c *call) step(name, detail string, visited int) {
	now := time.Now()
	c.steps, c.lastStep = append(c.steps, step{name, detail, visited, now.Sub(c.lastStep)}), now
}

var engineDetails = map[store.Engine]string{
	store.Scan:  "exact, over every word that may match",
	store.HNSW:  "approximate, by walking the graph",
	store.Coder: "approximate, by walking the graph with coder/hnsw",
}

func (c *call) searchStep(plan store.Plan) {
	c.step(string(plan.Engine), engineDetails[plan.Engine], plan.Visited)
}

// explain = statement
func parseExplain(p *syntax.Parser) action {
	_, run := parseInner(p, func(s *statement) bool { return s.explains })
	return func(c *call) (*Result, error) {
		start := c.lastStep
		answer, err := run(c)
		if err != nil {
			return nil, err
		}
		c.step("return", counted(len(answer.Rows), "row"), 0)
		result := newResult("step", "detail", "visited", "ms")
		search := step{name: string(store.Scan)}
		for _, s := range c.steps {
			result.add(s.name, s.detail, s.visited, milliseconds(s.took))
			if engineDetails[store.Engine(s.name)] != "" {
				search = s
			}
		}
		result.Summary = Fields{
			{"engine", search.name}, {"visited", search.visited},
			{"rows", len(answer.Rows)}, {"ms", milliseconds(c.lastStep.Sub(start))},
		}
		return result, nil
	}
}
