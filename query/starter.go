package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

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
		snapshot, err := c.starterIn(c.store)
		if !errors.Is(err, store.ErrReadOnly) && !errors.Is(err, store.ErrDiskFull) {
			return snapshot, err
		}
		c.warn("%s cannot be installed, so it is loaded for this run only: %v", starterName, err)
		if c.spare, err = store.Open(store.Memory, store.Options{}); err != nil {
			return nil, err
		}
	}
	return c.starterIn(c.spare)
}

// starterIn returns a store's built-in model, which it installs if there is none.
func (c *call) starterIn(st *store.Store) (*store.Snapshot, error) {
	snapshot, err := st.Model(starterName).Snapshot(c.ctx)
	if !errors.Is(err, store.ErrNoModel) {
		return snapshot, err
	}
	if err := c.opts.Starter(c.ctx, st, false); err != nil {
		return nil, err
	}
	return st.Model(starterName).Snapshot(c.ctx)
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
	case im.member.Text != "" || im.language.Text != "":
		return nil, invalidAt(source.Span, "%s is built in and English, so it takes no MEMBER or LANGUAGE", starterName)
	case *im != importer{replace: im.replace}:
		return im.copyStarter(c)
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

// copyStarter imports the built-in model as it ships, whatever has become of the store's.
func (im *importer) copyStarter(c *call) (*Result, error) {
	scratch, err := store.Open(store.Memory, store.Options{})
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	snapshot, err := c.starterIn(scratch)
	if err != nil {
		return nil, err
	}
	next, stop := iter.Pull2(snapshot.All())
	defer stop()
	im.name.Text = cmp.Or(im.name.Text, starterName)
	imported, err := im.write(c, &copiedRows{next: next, left: cmp.Or(im.limit, snapshot.Len()), byFrequency: snapshot.Info().ByFrequency})
	if err != nil {
		return nil, err
	}
	return c.use("Installed", imported.Info), nil
}

// copiedRows is a source of the first rows of a model.
type copiedRows struct {
	next        func() (string, []float32, bool)
	left        int
	byFrequency bool
}

func (r *copiedRows) Read() (string, []float32, error) {
	word, vector, ok := r.next()
	if r.left--; !ok || r.left < 0 {
		return "", nil, io.EOF
	}
	return word, vector, nil
}

func (r *copiedRows) ByFrequency() bool { return r.byFrequency }
