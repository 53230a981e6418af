package stmt

import (
	"github.com/cluedb/cluedb/query/internal/expr"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
)

// Scope returns what expressions over a model can refer to.
func (c *Call) Scope(v *View) *expr.Scope {
	return &expr.Scope{
		Ctx:     c.Ctx,
		Vector:  v.Vector,
		Columns: v.Snapshot.Columns(),
		Fields:  v.Snapshot.Fields,
		Warn:    c.Warn,
		Sum: func(sum syntax.Sum) ([]float32, error) {
			t, err := c.Sum(v, sum)
			return t.Vector, err
		},
		Keys: func(words []string, file syntax.Word) []string { return c.keysOf(v, words, file) },
		File: func(path syntax.Word) ([]string, error) { return c.ReadWordList(v, path) },
	}
}

// keysOf returns how the model spells the words of a list. Unknown words in a
// file get a warning, as they are how a misread one shows.
func (c *Call) keysOf(v *View, words []string, file syntax.Word) (keys []string) {
	var unknown []string
	for _, word := range words {
		if key, _, ok := v.Key(word); ok && (key == word || !c.exactLookup(v)) {
			keys = append(keys, key)
		} else {
			unknown = append(unknown, word)
		}
	}
	if len(unknown) > 0 && file.Text != "" {
		c.Warn("model %s lacks %d of the %s in %s, such as %.60q",
			v.Info().Name, len(unknown), prose.Count(len(words), "word"), file.Text, unknown[0])
	}
	return keys
}

// Condition compiles a WHERE clause. It returns nil for none. Once the statement
// is cancelled it passes nothing, so that a slow pass over the words ends at once.
func (c *Call) Condition(scope *expr.Scope, where *expr.Node) (func(word string, rank int) bool, error) {
	if where == nil {
		return nil, nil
	}
	test, err := scope.Condition(where)
	if err != nil {
		return nil, err
	}
	return func(word string, rank int) bool {
		return c.Ctx.Err() == nil && test.Test(scope.Row(word, rank))
	}, nil
}

// Filter returns the words that pass a condition, or nil for none.
func (c *Call) Filter(v *View, keep func(word string, rank int) bool) *store.Filter {
	if keep == nil {
		return nil
	}
	filter := v.Filter(keep)
	c.Step("filter", prose.Count(filter.Len(), "word")+" pass WHERE", v.Info().Words)
	return filter
}

// WordsWhere returns the words that pass a WHERE clause, or nil for none.
func (c *Call) WordsWhere(v *View, where *expr.Node) (*store.Filter, error) {
	keep, err := c.Condition(c.Scope(v), where)
	return c.Filter(v, keep), err
}
