package modelcmd

import (
	"cmp"
	"io"
	"iter"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
)

func (im *importer) pullStarter(c *stmt.Call, st *store.Store, source syntax.Word) (*stmt.Result, error) {
	switch {
	case !c.HasStarter():
		return nil, errs.InvalidAt(source.Span, "this program was built without the model %s", stmt.Starter)
	case im.member.Text != "" || im.language.Text != "":
		return nil, errs.InvalidAt(source.Span,
			"%s is built in and English, so it takes no MEMBER or LANGUAGE", stmt.Starter)
	case im.key.Text != "" || im.text.Text != "" || im.vector != nil || im.fields != nil:
		return nil, errs.InvalidAt(source.Span, "%s has no columns to choose from", stmt.Starter)
	case *im == importer{ifNew: true}:
		return useExisting(c, stmt.Starter)
	case *im != importer{replace: im.replace}:
		return im.copyStarter(c, st)
	}
	snapshot, err := c.StarterIn(st, true)
	if err != nil {
		return nil, err
	}
	c.Forget(stmt.Starter)
	return useModel(c, "Installed", snapshot.Info()), nil
}

// copyStarter imports the built-in model as it ships, whatever has become of the store's.
func (im *importer) copyStarter(c *stmt.Call, st *store.Store) (*stmt.Result, error) {
	scratch, err := store.Open(store.Memory, store.Options{})
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	snapshot, err := c.StarterIn(scratch, false)
	if err != nil {
		return nil, err
	}
	next, stop := iter.Pull2(snapshot.All())
	defer stop()
	im.name.Text = cmp.Or(im.name.Text, stmt.Starter)
	rows := &copiedRows{next, cmp.Or(im.limit, snapshot.Len()), snapshot.Info().ByFrequency}
	imported, err := im.write(c, st, rows)
	if err != nil {
		return nil, err
	}
	return useModel(c, "Installed", imported.Info), nil
}

// copiedRows is a source of the first rows of a model.
type copiedRows struct {
	next        func() (string, []float32, bool)
	left        int
	byFrequency bool
}

func (r *copiedRows) Read() (string, []float32, error) {
	word, vector, ok := r.next()
	r.left--
	if !ok || r.left < 0 {
		return "", nil, io.EOF
	}
	return word, vector, nil
}

func (r *copiedRows) ByFrequency() bool { return r.byFrequency }
