package modelcmd

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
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

// useExisting answers a statement with IF NOT EXISTS whose model is there.
func useExisting(c *stmt.Call, name string) (*stmt.Result, error) {
	v, err := c.View(name)
	if err != nil {
		return nil, err
	}
	result := useModel(c, "Using the existing", v.Info())
	result.Note("existed", true)
	return result, nil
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
	ifExists := acceptIf(p, "IF EXISTS")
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
		if name.Text != stmt.Starter { // That installs itself again.
			warnOfDependents(c, name.Text)
		}
		result.Message = "Dropped " + name.Text + "."
		return result, nil
	})
}
