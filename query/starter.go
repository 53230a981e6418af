package query

import (
	"context"
	"errors"
	"fmt"

	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
)

// starterName is the model that a session uses by default.
const starterName = "starter"

// An Installer puts the built-in model into a store, as starter.Install does.
type Installer func(ctx context.Context, s *store.Store, replace bool) error

// installStarter falls back on a store in memory if the session's cannot be written.
func (c *call) installStarter() (*store.Snapshot, error) {
	if c.spare == nil {
		err := c.opts.Starter(c.ctx, c.store, false)
		if !errors.Is(err, store.ErrReadOnly) && !errors.Is(err, store.ErrDiskFull) {
			if err != nil {
				return nil, err
			}
			return c.store.Model(starterName).Snapshot(c.ctx)
		}
		c.warn("%s cannot be installed, so it is loaded for this run only: %v", starterName, err)
		if c.spare, err = store.Open(store.Memory, store.Options{}); err != nil {
			return nil, err
		}
	}
	snapshot, err := c.spare.Model(starterName).Snapshot(c.ctx)
	if errors.Is(err, store.ErrNoModel) {
		if err = c.opts.Starter(c.ctx, c.spare, false); err == nil {
			return c.spare.Model(starterName).Snapshot(c.ctx)
		}
	}
	return snapshot, err
}

// explainSpare corrects the error from writing to a built-in model that the store
// could not take.
func (c *call) explainSpare(err error) error {
	if c.spare != nil && c.model == starterName && errors.Is(err, store.ErrNoModel) {
		return fmt.Errorf("%w: %s could not be installed in it", store.ErrReadOnly, starterName)
	}
	return err
}

func (im *importer) pullStarter(c *call, source syntax.Word) (*Result, error) {
	switch {
	case c.opts.Starter == nil:
		return nil, invalidAt(source.Span, "this program was built without the model %s", starterName)
	case *im != importer{replace: im.replace}:
		return nil, invalidAt(source.Span, "PULL %s takes no clauses; for a copy, EXPORT it and IMPORT that", starterName)
	}
	if err := c.opts.Starter(c.ctx, c.store, true); err != nil {
		return nil, err
	}
	v, err := c.view(starterName)
	if err != nil {
		return nil, err
	}
	return c.use("Installed", v.Info()), nil
}
