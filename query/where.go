package query

import (
	"github.com/cluedb/cluedb/query/internal/expr"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
)

// scope returns what expressions over a model can refer to.
func (c *call) scope(v *view) *expr.Scope {
	return &expr.Scope{
		Vector: v.vector,
		Sum: func(sum syntax.Sum) ([]float32, error) {
			t, err := c.add(v, sum)
			return t.vector, err
		},
		Keys: func(words []string, file syntax.Word) []string { return c.keysOf(v, words, file) },
		File: func(path syntax.Word) ([]string, error) { return c.readWordList(v, path) },
	}
}

// keysOf returns how the model spells the words of a list. Unknown words in a
// file get a warning, as they are how a misread one shows.
func (c *call) keysOf(v *view, words []string, file syntax.Word) (keys []string) {
	var unknown []string
	for _, word := range words {
		if key, _, ok := v.Key(word); ok {
			keys = append(keys, key)
		} else {
			unknown = append(unknown, word)
		}
	}
	if len(unknown) > 0 && file.Text != "" {
		c.warn("model %s lacks %d of the %s in %s, such as %.60q", v.Info().Name, len(unknown), counted(len(words), "word"), file.Text, unknown[0])
	}
	return keys
}

// condition compiles a WHERE clause. It returns nil for none. Once the statement
// is cancelled it passes nothing, so that a slow pass over the words ends at once.
func (c *call) condition(scope *expr.Scope, where *expr.Node) (func(word string, rank int) bool, error) {
	if where == nil {
		return nil, nil
	}
	test, err := scope.Condition(where)
	if err != nil {
		return nil, err
	}
	return func(word string, rank int) bool {
		return c.ctx.Err() == nil && test.Test(expr.Row{Word: word, Rank: rank})
	}, nil
}

// filter returns the words that pass a condition, or nil for none.
func (c *call) filter(v *view, keep func(word string, rank int) bool) *store.Filter {
	if keep == nil {
		return nil
	}
	filter := v.Filter(keep)
	c.step("filter", counted(filter.Len(), "word")+" pass WHERE", v.Info().Words)
	return filter
}

// wordsWhere returns the words that pass a WHERE clause, or nil for none.
func (c *call) wordsWhere(v *view, where *expr.Node) (*store.Filter, error) {
	keep, err := c.condition(c.scope(v), where)
	return c.filter(v, keep), err
}

// search is a snapshot's search, with its plan recorded for EXPLAIN.
func (c *call) search(v *view, near []float32, opts store.SearchOptions) ([]store.Match, error) {
	if opts.Limit == 0 {
		return nil, nil
	}
	opts.Plan = new(store.Plan)
	matches, err := v.Search(c.ctx, near, opts)
	c.searchStep(*opts.Plan)
	return matches, err
}
