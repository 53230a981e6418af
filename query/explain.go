package query

import (
	"time"

	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
)

func (l *language) explainStatement() *stmt.Statement {
	return &stmt.Statement{
		Verb: "EXPLAIN", Aliases: []string{"EXPLAIN ANALYZE"}, Parse: l.parseExplain,
		Help: stmt.Help{
			Summary: "Run a search and show how it was answered.",
			Syntax:  "EXPLAIN NEAR … | SELECT … | CLUE …",
			About: "The planner walks the graph when it expects that to cost under half as much as a scan, given the " +
				"size of the model, the limit and the share of words that pass `WHERE`. `SET engine` overrides it.",
			Examples: []string{"EXPLAIN NEAR ocean", "EXPLAIN NEAR ocean WHERE word LIKE 'z%'"},
			Fields: "Rows: `step`, `detail`, `visited`, `ms`. Summary: `engine`, `visited` (rows scored by the " +
				"search), `rows` (returned), `ms`.",
		},
	}
}

// explain = statement
func (l *language) parseExplain(p *syntax.Parser) stmt.Action {
	_, run := l.parseInner(p, func(s *stmt.Statement) bool { return s.Explains })
	return func(c *stmt.Call) (*stmt.Result, error) {
		start, rows := time.Now(), 0
		answer, err := run(c)
		if err != nil {
			return nil, err
		}
		if err := answer.EachRow(func([]any) error { rows++; return nil }); err != nil {
			return nil, err
		}
		c.Step("return", prose.Count(rows, "row"), 0)
		result := stmt.NewResult("step", "detail", "visited", "ms")
		search, end := stmt.Step{Name: string(store.Scan)}, start
		for _, step := range c.Steps {
			result.Add(step.Name, step.Detail, step.Visited, stmt.Milliseconds(step.End.Sub(end)))
			end = step.End
			if stmt.EngineDetails[store.Engine(step.Name)] != "" {
				search = step
			}
		}
		result.Note("engine", search.Name, "visited", search.Visited, "rows", rows,
			"ms", stmt.Milliseconds(end.Sub(start)))
		return result, nil
	}
}
