package modelcmd

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve/hashed"
	"github.com/cluedb/cluedb/store"
)

var useStatement = stmt.Statement{
	Verb: "USE", Parse: parseUse,
	Help: stmt.Help{
		Summary:  "Choose the model to query, for this session.",
		Syntax:   "USE model",
		Examples: []string{"USE starter"},
		Fields:   "No rows. Summary: `model`, `words`, `dimensions`.",
	},
}

// use = model
func parseUse(p *syntax.Parser) stmt.Action {
	name := p.Word(syntax.ModelSlot)
	return func(c *stmt.Call) (*stmt.Result, error) {
		v, err := c.ViewOf(name)
		if err != nil {
			return nil, err
		}
		return useModel(c, "Using", v.Info()), nil
	}
}

// useModel makes a model the one in use, and says so.
func useModel(c *stmt.Call, done string, info store.Info) *stmt.Result {
	c.Use(info.Name)
	return report(done, info)
}

// report says what was done to a model.
func report(done string, info store.Info) *stmt.Result {
	return &stmt.Result{
		Message: fmt.Sprintf("%s %s: %s, %s.",
			done, info.Name, prose.Count(info.Words, "word"), prose.Count(info.Dimensions, "dimension")),
		Summary: stmt.Named("model", info.Name, "words", info.Words, "dimensions", info.Dimensions),
	}
}

var showModelsStatement = stmt.Statement{
	Verb: "SHOW MODELS", Aliases: []string{"SHOW TABLES"}, Parse: stmt.Fixed(showModels),
	Help: stmt.Help{
		Summary:  "List the models in the store.",
		Syntax:   "SHOW MODELS",
		Examples: []string{"SHOW MODELS"},
		Fields: "Rows: `name`, `words`, `dimensions`, `indexed`, `by_frequency` (whether a lower rank means a " +
			"commoner word). Summary: `model`, the one in use.",
	},
}

func showModels(c *stmt.Call) (*stmt.Result, error) {
	models, err := c.ListModels()
	if err != nil {
		return nil, err
	}
	// A newcomer should see the model that is about to answer them.
	if len(models) == 0 && c.Model() == stmt.Starter && c.HasStarter() {
		v, err := c.Current()
		if err != nil {
			return nil, err
		}
		models = append(models, v.Info())
	}
	result := modelTable(models)
	if c.HasStarter() && !slices.ContainsFunc(models, func(m store.Info) bool { return m.Name == stmt.Starter }) {
		result.Message = "The built-in model, starter, is installed when it is first used."
	}
	result.Note("model", c.Model())
	return result, nil
}

func modelTable(models []store.Info) *stmt.Result {
	result := stmt.NewResult("name", "words", "dimensions", "indexed").WithDetails("by_frequency")
	for _, m := range models {
		result.Add(m.Name, m.Words, m.Dimensions, m.Indexed, m.ByFrequency)
	}
	return result
}

var createStatement = stmt.Statement{
	Verb: "CREATE MODEL", Parse: parseCreate,
	Help: stmt.Help{
		Summary: "Make an empty model or a hash model, and use it.",
		Syntax:  "CREATE MODEL name DIMENSIONS n\nCREATE MODEL name FROM HASH OF model [LIMIT n]",
		About: fmt.Sprintf("A hash model has another's words, or the first `LIMIT` of them, with %d dimensions that "+
			"come from the spelling alone. They mean nothing, which suits the Codenames strategy `cipher`. It has no "+
			"index, and takes 8 KB a word.", hashed.Dimensions),
		Examples: []string{"CREATE MODEL colours DIMENSIONS 3", "CREATE MODEL noise FROM HASH OF starter LIMIT 1000"},
		Fields:   "No rows. Summary: `model`, `words`, `dimensions`.",
	},
}

// create = name ("DIMENSIONS" count | "FROM HASH OF" model [ "LIMIT" count ])
func parseCreate(p *syntax.Parser) stmt.Action {
	name := p.Word("a name")
	if p.RequireOne("DIMENSIONS", "FROM HASH OF") == 1 {
		source, limit := p.Word(syntax.ModelSlot), syntax.NoMost
		p.Clauses(stmt.CountClause(p, "LIMIT", 1, &limit))
		return stmt.Writing(func(c *stmt.Call, st *store.Store) (*stmt.Result, error) {
			return createHashed(c, st, name, source, limit)
		})
	}
	dims := p.Int("DIMENSIONS", 1, store.MaxDimensions)
	return stmt.Writing(func(c *stmt.Call, st *store.Store) (*stmt.Result, error) {
		if _, err := st.Create(c.Ctx, name.Text, dims); err != nil {
			return nil, errs.Blame(name.Span, err)
		}
		return useModel(c, "Created", store.Info{Name: name.Text, Dimensions: dims}), nil
	})
}

var dropStatement = stmt.Statement{
	Verb: "DROP MODEL", Parse: parseDrop,
	Help: stmt.Help{
		Summary: "Delete a model and free its disk space.",
		Syntax:  "DROP MODEL [IF EXISTS] model",
		About: "If it was in use, `starter` is again. Dropping `starter` takes your changes to it; its next use " +
			"installs it afresh.",
		Examples: []string{"DROP MODEL IF EXISTS scratch"},
		Fields:   "No rows. Summary: `model`, `dropped`.",
	},
}

// drop = [ "IF EXISTS" ] model
func parseDrop(p *syntax.Parser) stmt.Action {
	ifExists := p.Peek().Is("IF") && p.PeekSecond().Is("EXISTS") && p.AcceptOne("IF EXISTS") == 0
	name := p.Word(syntax.ModelSlot)
	return stmt.Writing(func(c *stmt.Call, st *store.Store) (*stmt.Result, error) {
		err := st.Drop(c.Ctx, name.Text)
		result := &stmt.Result{Summary: stmt.Named("model", name.Text, "dropped", err == nil)}
		switch {
		case ifExists && errors.Is(err, store.ErrNoModel):
			return result, nil
		case err != nil:
			return nil, errs.Blame(name.Span, c.SuggestModels(name.Text, err))
		case c.Model() == name.Text:
			c.Use(stmt.Starter)
		}
		c.Forget(name.Text)
		result.Message = "Dropped " + name.Text + "."
		return result, nil
	})
}
