package stmt

import (
	"errors"
	"iter"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/expr"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// A View is a model as one statement sees it.
type View struct {
	*solve.Space
	Snapshot *store.Snapshot
	// byInitial holds the words of each letter that Tab has asked for.
	byInitial map[rune][]string
}

// NewView returns a view of a snapshot.
func NewView(snapshot *store.Snapshot) *View {
	return &View{solve.NewSpace(snapshot), snapshot, map[rune][]string{}}
}

// AddFieldColumns gives a result a column for each of the model's fields, and returns a
// function that appends a record's values for them to a row.
func (v *View) AddFieldColumns(result *Result) func(fields store.Fields, row ...any) []any {
	var taken []string
	for _, column := range result.Columns {
		taken = append(taken, column.Name)
	}
	columns := v.Snapshot.Columns()
	for _, column := range columns {
		result.Columns = append(result.Columns, Column{Name: expr.FieldName(column.Name, taken...)})
	}
	return func(fields store.Fields, row ...any) []any {
		for _, column := range columns {
			row = append(row, expr.FieldValue(fields, column.Name))
		}
		return row
	}
}

// Vector returns the vector of an exact key, or nil.
func (v *View) Vector(key string) []float32 {
	entry, _ := v.Get(key)
	return entry.Vector
}

func (v *View) vocabulary() iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range v.Words() {
			if !yield(word) {
				return
			}
		}
	}
}

// CheckWidth refuses a vector that does not have the model's dimensions.
func (v *View) CheckWidth(vector []float32, span syntax.Span) error {
	if info := v.Info(); len(vector) != info.Dimensions {
		return errs.Because(store.ErrDimensions,
			errs.InvalidAt(span, "this vector has %d %s, but model %s has %d dimensions",
				len(vector), prose.Plural(len(vector), "number"), info.Name, info.Dimensions))
	}
	return nil
}

// Current returns the model in use.
func (c *Call) Current() (*View, error) { return c.View(c.inUse) }

// ViewOf returns the model that a statement names or, if it names none, the one in use.
func (c *Call) ViewOf(name syntax.Word) (*View, error) {
	v, err := c.View(c.NameOr(name))
	return v, errs.Blame(name.Span, err)
}

// View returns the latest state of a model.
func (c *Call) View(name string) (*View, error) {
	// Loading happens once. If it counted, a large model might never load under a time limit.
	resume := c.pauseTimer()
	defer resume()
	snapshot, err := c.store.Model(name).Snapshot(c.Ctx)
	if errors.Is(err, store.ErrNoModel) && name == Starter && c.HasStarter() {
		snapshot, err = c.installStarter()
	}
	if err != nil {
		c.Forget(name)
		return nil, c.SuggestModels(name, err)
	}
	if known := c.views[name]; known == nil || known.Snapshot != snapshot {
		c.views[name] = NewView(snapshot)
	}
	c.Step("read the model", name, 0)
	return c.views[name], nil
}
