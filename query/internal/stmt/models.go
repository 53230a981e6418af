package stmt

import (
	"errors"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/host"
	"github.com/cluedb/cluedb/query/internal/suggest"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
)

// Models is a session's access to its store. It knows the model in use, and hands the
// store itself only to a session that may write.
type Models struct {
	store    *store.Store
	noWrites bool
	install  Installer
	inUse    string
	views    map[string]*View
	// spare holds the built-in model when the store cannot take it.
	spare *store.Store
}

// NewModels starts with the named model in use. install may be nil.
func NewModels(st *store.Store, name string, install Installer, noWrites bool) *Models {
	return &Models{store: st, noWrites: noWrites, install: install, inUse: name, views: map[string]*View{}}
}

// Close releases what the session holds. The store stays open.
func (m *Models) Close() error {
	if m.spare != nil {
		return m.spare.Close()
	}
	return nil
}

// Model returns the name of the model in use.
func (m *Models) Model() string { return m.inUse }

// NameOr returns the model that a statement names or, if it names none, the one in use.
func (m *Models) NameOr(name syntax.Word) string {
	if name.End == 0 {
		return m.inUse
	}
	return name.Text
}

// Use makes a model the one in use.
func (m *Models) Use(name string) {
	if name != m.inUse {
		m.Forget(m.inUse)
	}
	m.inUse = name
}

// Forget drops the session's view of a model, so that its memory can be freed.
func (m *Models) Forget(name string) { delete(m.views, name) }

// Writing returns an action that may change the store. A restricted session refuses it
// before it has looked at anything.
func Writing(run func(*Call, *store.Store) (*Result, error)) Action {
	return func(c *Call) (*Result, error) {
		if c.noWrites {
			return nil, host.Refusal("change the store")
		}
		c.wrote = true
		return run(c, c.store)
	}
}

// Changed reports whether the statement, if it has succeeded, changed the store or a game.
func (c *Call) Changed() bool { return c.wrote || c.Games.Changed }

// ListModels describes the models in the store.
func (c *Call) ListModels() ([]store.Info, error) { return c.store.Models(c.Ctx) }

// CheckModel verifies a model on disk.
func (c *Call) CheckModel(name string) (store.CheckReport, error) {
	return c.store.Model(name).Check(c.Ctx)
}

// Backup writes all the models to a file.
func (c *Call) Backup(file syntax.Word) ([]store.Info, error) {
	return c.Host.Backup(c.Ctx, c.store, file)
}

// SuggestModels adds similar names to a [store.ErrNoModel], and returns other errors as they are.
func (c *Call) SuggestModels(name string, err error) error {
	if !errors.Is(err, store.ErrNoModel) {
		return err
	}
	var names []string
	models, _ := c.ListModels() // Without them there are just no suggestions.
	for _, model := range models {
		names = append(names, model.Name)
	}
	if c.HasStarter() && name != Starter {
		names = append(names, Starter)
	}
	e := errs.Classify(err)
	e.Message, e.Suggestions = e.Message+"; SHOW MODELS lists them", suggest.Among(name, names)
	return e
}
