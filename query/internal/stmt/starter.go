package stmt

import (
	"context"
	"errors"
	"fmt"

	"github.com/cluedb/cluedb/store"
)

// Starter is the name of the built-in model.
const Starter = "starter"

// An Installer puts the built-in model into a store, as starter.Install does.
type Installer = func(ctx context.Context, s *store.Store, replace bool) error

// HasStarter reports whether the program was built with the model [Starter].
func (m *Models) HasStarter() bool { return m.install != nil }

// StarterIn returns a store's built-in model. It installs it if there is none, or if told to replace it.
func (c *Call) StarterIn(st *store.Store, replace bool) (*store.Snapshot, error) {
	if !replace {
		snapshot, err := st.Model(Starter).Snapshot(c.Ctx)
		if !errors.Is(err, store.ErrNoModel) {
			return snapshot, err
		}
	}
	if err := c.install(c.Ctx, st, replace); err != nil {
		return nil, err
	}
	return st.Model(Starter).Snapshot(c.Ctx)
}

// installStarter falls back on a store in memory if the session's cannot be written.
func (c *Call) installStarter() (*store.Snapshot, error) {
	if c.spare == nil {
		snapshot, err := c.StarterIn(c.store, false)
		if !errors.Is(err, store.ErrReadOnly) && !errors.Is(err, store.ErrDiskFull) {
			return snapshot, err
		}
		c.Warn("%s cannot be installed, so it is loaded for this run only: %v", Starter, err)
		c.spare, err = store.Open(store.Memory, store.Options{})
		if err != nil {
			return nil, err
		}
	}
	return c.StarterIn(c.spare, false)
}

// ExplainSpare corrects the error from writing to a built-in model that is only in memory,
// which the store reports as missing.
func (m *Models) ExplainSpare(err error) error {
	if m.spare != nil && m.inUse == Starter && errors.Is(err, store.ErrNoModel) {
		return fmt.Errorf("%w: %s could not be installed in it", store.ErrReadOnly, Starter)
	}
	return err
}
