package modelcmd

import (
	"slices"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve/hashed"
	"github.com/cluedb/cluedb/store"
)

func createHashed(c *stmt.Call, st *store.Store, name, of syntax.Word, limit int) (*stmt.Result, error) {
	v, err := c.ViewOf(of)
	if err != nil {
		return nil, err
	}
	if v.Info().Words == 0 {
		return nil, errs.InvalidAt(of.Span, "model %s has no words to hash", of.Text)
	}
	var words []string
	for word := range v.Words() {
		words = append(words, word)
		if len(words) == limit {
			break
		}
	}
	rows := &hashedRows{
		Source: hashed.Source(slices.Values(words)), byFrequency: v.Info().ByFrequency,
		total: len(words), progress: c.Counter("hashing"),
	}
	// Random vectors have no neighbourhoods for a graph to follow.
	imported, err := st.Import(c.Ctx, name.Text, rows, store.ImportOptions{NoIndex: true})
	if err != nil {
		return nil, errs.Blame(name.Span, err)
	}
	return useModel(c, "Created", imported.Info), nil
}

// hashedRows reports its progress, and whether its words are in order of frequency.
type hashedRows struct {
	store.Source
	byFrequency bool
	done, total int
	progress    func(done, total int)
}

func (r *hashedRows) Read() (string, []float32, error) {
	r.done = min(r.done+1, r.total)
	r.progress(r.done, r.total)
	return r.Source.Read()
}

func (r *hashedRows) ByFrequency() bool { return r.byFrequency }
