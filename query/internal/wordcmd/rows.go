package wordcmd

import (
	"iter"
	"slices"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/expr"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
)

// maxHeldBytes bounds what ORDER BY, GROUP BY and DISTINCT keep in memory. Any other
// SELECT keeps nothing from one row to the next.
const maxHeldBytes = 512 << 20

// hold counts memory that is kept until the statement ends, and reports whether to go on.
func (q *compiledSelection) hold(bytes int) bool {
	q.held += bytes
	return q.err() == nil
}

// err says why the statement must stop, if it must. Each pass over the rows ends early then.
func (q *compiledSelection) err() error {
	if q.held > maxHeldBytes {
		return errs.Limit("ORDER BY, GROUP BY and DISTINCT can hold %d MiB between them; use shorter keys, fewer "+
			"totals or a WHERE", maxHeldBytes>>20)
	}
	return q.call.Ctx.Err()
}

func (s *selection) run(c *stmt.Call) (*stmt.Result, error) {
	q, err := s.compile(c)
	if err != nil {
		return nil, err
	}
	result := &stmt.Result{Stream: q.stream}
	for _, o := range s.outputs {
		result.Columns = append(result.Columns, stmt.Column{Name: o.name})
	}
	result.Note("model", q.view.Info().Name)
	return result, nil
}

func (q *compiledSelection) stream(emit func([]any) error) error {
	rows, err := q.rows()
	if err != nil {
		return err
	}
	if q.distinct {
		rows = q.firstOfEach(rows)
	}
	count := 0
	for row := range rows {
		count++
		if q.err() != nil || count > q.needed() {
			break
		}
		if count <= q.offset {
			continue
		}
		values := make([]any, len(q.values))
		for i, value := range q.values {
			values[i] = value.Value(row)
		}
		if err := emit(values); err != nil {
			return err
		}
		if count == q.needed() {
			break
		}
	}
	switch {
	case count > q.offset || q.limit == 0:
	case count > 0:
		q.call.Warn("OFFSET %d is past the last of %s", q.offset, prose.Count(count, "row"))
	case q.having != nil:
		q.call.Warn("no group passes HAVING; relax it")
	case q.where != nil:
		q.call.Warn("no word passes WHERE; relax it")
	}
	return q.err()
}

// needed is how many rows the offset and the limit take together.
func (s *selection) needed() int { return int(min(int64(s.offset)+int64(s.limit), syntax.NoMost)) }

// rows returns at least the rows that are needed, in order.
func (q *compiledSelection) rows() (iter.Seq[expr.Row], error) {
	perRow := slices.ContainsFunc(q.values, func(e *expr.Expr) bool { return e.PerRow })
	switch {
	case q.grouped():
		return q.sorted(q.groups()), nil
	case q.from.Text == "" && q.where == nil && q.order == nil && !perRow:
		return slices.Values([]expr.Row{{}}), nil // As in SELECT 1 + 1.
	case len(q.keys) == 0:
		return q.scan, nil
	case len(q.keys) == 1 && q.keys[0].Near != nil && q.order[0].descending && q.limit < syntax.NoMost && !q.distinct:
		// A search skips zero vectors, which belong at the end, so too few matches call for a scan.
		// The similarities that are shown can differ from the search's in the last bit, hence the sort.
		if rows, err := q.nearest(); err != nil || len(rows) == q.needed() {
			return q.sorted(rows), err
		}
	}
	return q.sorted(slices.Collect(q.scan)), nil
}

// scan yields the words that pass WHERE, in order of rank.
func (q *compiledSelection) scan(yield func(expr.Row) bool) {
	visited := 0
	for word, rank := range q.view.Words() {
		visited++
		if q.err() != nil {
			break
		}
		if q.keep != nil && !q.keep(word, rank) {
			continue
		}
		if !yield(q.scope.Row(word, rank)) {
			break
		}
	}
	q.call.Step("scan", "the words in order of rank", visited)
}

func (q *compiledSelection) nearest() ([]expr.Row, error) {
	opts := q.call.SearchOptions(q.exact)
	opts.Limit, opts.Filter = q.needed(), q.call.Filter(q.view, q.keep)
	matches, err := q.call.Search(q.view, q.keys[0].Near, opts)
	rows := make([]expr.Row, len(matches))
	for i, m := range matches {
		rows[i] = q.scope.Row(m.Word, m.Rank)
	}
	return rows, err
}

func (q *compiledSelection) sorted(rows []expr.Row) iter.Seq[expr.Row] {
	if len(q.keys) == 0 {
		return slices.Values(rows)
	}
	orders := make([]func(i, j int) int, len(q.keys))
	for i, key := range q.keys {
		orders[i] = key.Order(rows, q.order[i].descending, q.hold)
	}
	indexes := make([]int, len(rows))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortFunc(indexes, func(i, j int) int {
		if q.err() != nil {
			return 0 // A sort of equal items ends at once.
		}
		for _, order := range orders {
			if result := order(i, j); result != 0 {
				return result
			}
		}
		return rows[i].Rank - rows[j].Rank
	})
	q.call.Step("sort", prose.Count(len(rows), "row"), 0)
	return slices.Values(stmt.Pick(rows, indexes))
}
