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

var showFieldsStatement = stmt.Statement{
	Verb: "SHOW FIELDS", Parse: parseShowFields,
	Help: stmt.Help{
		Summary:  "List a model's fields and their types.",
		Syntax:   "SHOW FIELDS [FROM model]",
		Examples: []string{"IMPORT 'films.csv' AS films KEY id; SHOW FIELDS"},
		Fields: "Rows: `name`, `type` (`text`, `number` or `boolean`). Summary: `model`, `exact_keys` (whether it " +
			"was imported with `KEY` or `TEXT`), `text_model` (the word model that embedded it, or null).",
	},
}

// show = [ "FROM" model ]
func parseShowFields(p *syntax.Parser) stmt.Action {
	var model syntax.Word
	p.Clauses(stmt.WordClause(p, "FROM", syntax.ModelSlot, &model))
	return func(c *stmt.Call) (*stmt.Result, error) {
		v, err := c.ViewOf(model)
		if err != nil {
			return nil, err
		}
		result, info := stmt.NewResult("name", "type"), v.Info()
		for _, column := range v.Snapshot.Columns() {
			result.Add(column.Name, column.Kind.String())
		}
		result.Note("model", info.Name, "exact_keys", info.ExactKeys, "text_model", stmt.UnlessEmpty(info.TextModel))
		return result, nil
	}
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
