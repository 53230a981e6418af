package modelcmd

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve/hashed"
	"github.com/cluedb/cluedb/store"
)

var createStatement = stmt.Statement{
	Verb: "CREATE MODEL", Parse: parseCreate,
	Help: stmt.Help{
		Summary: "Make an empty model or a hash model, and use it.",
		Syntax: "CREATE MODEL [IF NOT EXISTS] name DIMENSIONS n\n" +
			"CREATE MODEL [IF NOT EXISTS] name FROM HASH OF model [LIMIT n]",
		About: fmt.Sprintf("A hash model has another's words, or the first `LIMIT` of them, with %d dimensions that "+
			"come from the spelling alone. They mean nothing, which suits the Codenames strategy `cipher`. It has no "+
			"index, and takes 8 KB a word. `IF NOT EXISTS` uses a model that is there, if it has the same dimensions.",
			hashed.Dimensions),
		Examples: []string{"CREATE MODEL colours DIMENSIONS 3", "CREATE MODEL noise FROM HASH OF starter LIMIT 1000"},
		Fields:   "No rows. Summary: `model`, `words`, `dimensions`, and `existed` if `IF NOT EXISTS` found it.",
	},
}

// create = [ "IF NOT EXISTS" ] name ("DIMENSIONS" count | "FROM HASH OF" model [ "LIMIT" count ])
func parseCreate(p *syntax.Parser) stmt.Action {
	ifNew := acceptIf(p, "IF NOT EXISTS")
	name := p.Word("a name")
	var source syntax.Word
	dims, limit := hashed.Dimensions, syntax.NoMost
	if p.RequireOne("DIMENSIONS", "FROM HASH OF") == 1 {
		source = p.Word(syntax.ModelSlot)
		p.Clauses(stmt.CountClause(p, "LIMIT", 1, &limit))
	} else {
		dims = p.Int("DIMENSIONS", 1, store.MaxDimensions)
	}
	return stmt.Writing(func(c *stmt.Call, st *store.Store) (result *stmt.Result, err error) {
		if source.End > 0 {
			result, err = createHashed(c, st, name, source, limit)
		} else if _, err = st.Create(c.Ctx, name.Text, dims); err == nil {
			result = useModel(c, "Created", store.Info{Name: name.Text, Dimensions: dims})
		}
		if !ifNew || !errors.Is(err, store.ErrModelExists) {
			return result, errs.Blame(name.Span, err)
		}
		if _, err := st.OpenOrCreate(c.Ctx, name.Text, dims); err != nil {
			return nil, errs.Blame(name.Span, err)
		}
		return useExisting(c, name.Text)
	})
}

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
