package modelcmd

import (
	"errors"
	"fmt"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
)

var renameStatement = stmt.Statement{
	Verb: "RENAME MODEL", Shadows: "RENAME", Parse: parseRename,
	Help: stmt.Help{
		Summary:  "Give a model another name.",
		Syntax:   "RENAME MODEL [IF EXISTS] model TO name",
		About:    "The new name must be free. If the model was in use, it still is.",
		Examples: []string{"IMPORT 'vectors.txt' AS draft; RENAME MODEL draft TO final"},
		Fields:   "No rows. Summary: `model` (the new name), `renamed`.",
	},
}

// rename = [ "IF EXISTS" ] model "TO" name
func parseRename(p *syntax.Parser) stmt.Action {
	ifExists := acceptIf(p, "IF EXISTS")
	from := p.Word(syntax.ModelSlot)
	p.Require("TO")
	to := p.Word("a name")
	return stmt.Writing(func(c *stmt.Call, st *store.Store) (*stmt.Result, error) {
		err := st.Rename(c.Ctx, from.Text, to.Text)
		result := &stmt.Result{Summary: stmt.Named("model", to.Text, "renamed", err == nil)}
		switch {
		case ifExists && errors.Is(err, store.ErrNoModel):
			return result, nil
		case errors.Is(err, store.ErrNoModel):
			return nil, errs.Blame(from.Span, c.SuggestModels(from.Text, err))
		case err != nil:
			return nil, errs.Blame(to.Span, err)
		case c.Model() == from.Text:
			c.Use(to.Text)
		}
		c.Forget(from.Text)
		result.Message = fmt.Sprintf("Renamed %s to %s.", from.Text, to.Text)
		return result, nil
	})
}
