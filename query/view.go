package query

import (
	"errors"
	"iter"

	"github.com/cluedb/cluedb/query/internal/suggest"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// A view is a model as one statement sees it.
type view struct {
	*solve.Space
	snapshot *store.Snapshot
	// byInitial holds the words of each letter that Tab has asked for.
	byInitial map[rune][]string
}

// current returns the model in use.
func (c *call) current() (*view, error) { return c.view(c.model) }

// viewOf returns the model that a statement names or, if it names none, the one in use.
func (c *call) viewOf(name syntax.Word) (*view, error) {
	v, err := c.view(c.nameOr(name))
	return v, blame(name.Span, err)
}

func (c *call) nameOr(name syntax.Word) string {
	if name.End == 0 {
		return c.model
	}
	return name.Text
}

// view returns the latest state of a model.
func (c *call) view(name string) (*view, error) {
	snapshot, err := c.store.Model(name).Snapshot(c.ctx)
	if errors.Is(err, store.ErrNoModel) && name == starterName && c.opts.Starter != nil {
		snapshot, err = c.installStarter()
	}
	if err != nil {
		delete(c.views, name)
		return nil, c.suggestModels(name, err)
	}
	if known := c.views[name]; known == nil || known.snapshot != snapshot {
		c.views[name] = &view{Space: solve.NewSpace(snapshot), snapshot: snapshot, byInitial: map[rune][]string{}}
	}
	c.step("read the model", name, 0)
	return c.views[name], nil
}

// suggestModels adds what helps to a [store.ErrNoModel].
func (c *call) suggestModels(name string, err error) error {
	if !errors.Is(err, store.ErrNoModel) {
		return err
	}
	var names []string
	models, _ := c.store.Models(c.ctx) // Without them there are just no suggestions.
	for _, model := range models {
		names = append(names, model.Name)
	}
	if c.opts.Starter != nil && name != starterName {
		names = append(names, starterName)
	}
	e := Classify(err)
	e.Message, e.Suggestions = e.Message+"; SHOW MODELS lists them", suggest.Among(name, names)
	return e
}

func (v *view) vocabulary() iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range v.Words() {
			if !yield(word) {
				return
			}
		}
	}
}

func (v *view) vector(key string) []float32 {
	entry, _ := v.Get(key)
	return entry.Vector
}
