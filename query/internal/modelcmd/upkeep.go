package modelcmd

import (
	"errors"
	"fmt"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
)

var checkStatement = stmt.Statement{
	Verb: "CHECK", Parse: parseCheck,
	Help: stmt.Help{
		Summary:  "Verify every checksum and the graph, of all models or one.",
		Syntax:   "CHECK [model]",
		About:    "It reads everything from disk again. Damage fails the statement, with what to do about it.",
		Examples: []string{"CHECK"},
		Fields: "Rows: `name`, `status` (`ok`), `words`, `pending` (writes not yet compacted), " +
			"`reachable` (the share of the graph that its links lead to; null without an index).",
	},
}

// check = [ model ]
func parseCheck(p *syntax.Parser) stmt.Action {
	name := optionalModel(p)
	return func(c *stmt.Call) (*stmt.Result, error) {
		models := []store.Info{{Name: name.Text}}
		if name.End == 0 {
			var err error
			if models, err = c.ListModels(); err != nil {
				return nil, err
			}
		}
		result := stmt.NewResult("name", "status", "words", "pending", "reachable")
		var damage []string
		for _, model := range models {
			checked, err := c.CheckModel(model.Name)
			switch {
			case errors.Is(err, store.ErrCorrupt):
				damage = append(damage, err.Error())
			case err != nil:
				return nil, errs.Blame(name.Span, c.SuggestModels(model.Name, err))
			case checked.Indexed:
				result.Add(model.Name, "ok", checked.Words, checked.Pending, checked.Reachable)
			default:
				result.Add(model.Name, "ok", checked.Words, checked.Pending, nil)
			}
		}
		if len(damage) > 0 {
			return nil, &errs.Error{
				Code: errs.CodeCorrupt, Message: strings.Join(damage, ". And "), Err: store.ErrCorrupt,
			}
		}
		return result, nil
	}
}

var reindexStatement = stmt.Statement{
	Verb: "REINDEX",
	Parse: parseUpkeep("Reindexed", func(c *stmt.Call, m *store.Model) error {
		return m.Reindex(c.Ctx, c.Counter("indexing"))
	}),
	Help: stmt.Help{
		Summary:  "Build a model's graph afresh.",
		Syntax:   "REINDEX [model]",
		About:    "It is needed only after `NO INDEX`, or if `CHECK` asks for it: the graph follows every write.",
		Examples: []string{"IMPORT 'vectors.txt' AS plain NO INDEX; REINDEX"},
		Fields:   "No rows. Summary: `model`, `words`, `dimensions`.",
	},
}

var compactStatement = stmt.Statement{
	Verb:  "COMPACT",
	Parse: parseUpkeep("Compacted", func(c *stmt.Call, m *store.Model) error { return m.Compact(c.Ctx) }),
	Help: stmt.Help{
		Summary:  "Fold a model's recent writes into its rows, and free space.",
		Syntax:   "COMPACT [model]",
		About:    "It also happens by itself, as writes add up.",
		Examples: []string{"IMPORT 'vectors.txt' AS trimmed; DELETE cat; COMPACT"},
		Fields:   "No rows. Summary: `model`, `words`, `dimensions`.",
	},
}

// upkeep = [ model ]
func parseUpkeep(done string, work func(*stmt.Call, *store.Model) error) func(*syntax.Parser) stmt.Action {
	return func(p *syntax.Parser) stmt.Action {
		name := optionalModel(p)
		return stmt.Writing(func(c *stmt.Call, st *store.Store) (*stmt.Result, error) {
			v, err := c.ViewOf(name)
			if err != nil {
				return nil, err
			}
			if err := work(c, st.Model(v.Info().Name)); err != nil {
				return nil, err
			}
			c.Forget(v.Info().Name)
			return report(done, v.Info()), nil
		})
	}
}

var backupStatement = stmt.Statement{
	Verb: "BACKUP TO", Parse: parseBackup,
	Help: stmt.Help{
		Summary:  "Write all the models to one file.",
		Syntax:   "BACKUP TO 'file'",
		About:    "The store stays in use meanwhile. A file that is there is replaced only on success.",
		Examples: []string{"BACKUP TO 'models.backup'"},
		Fields:   "Rows as for `SHOW MODELS`. Summary: `file`.",
	},
}

var restoreStatement = stmt.Statement{
	Verb: "RESTORE FROM", Parse: parseRestore,
	Help: stmt.Help{
		Summary:  "Bring back the models of a backup.",
		Syntax:   "RESTORE FROM 'file'",
		About:    "They replace the models of the same names, all or none. Other models stay.",
		Examples: []string{"BACKUP TO 'models.backup'; RESTORE FROM 'models.backup'"},
		Fields:   "Rows as for `SHOW MODELS`. Summary: `file`.",
	},
}

// backup = file
func parseBackup(p *syntax.Parser) stmt.Action {
	file := p.Word(syntax.FileSlot)
	return func(c *stmt.Call) (*stmt.Result, error) {
		models, err := c.Backup(file)
		return archiveTable("Backed up %s to %s.", models, file), err
	}
}

// restore = file
func parseRestore(p *syntax.Parser) stmt.Action {
	file := p.Word(syntax.FileSlot)
	return stmt.Writing(func(c *stmt.Call, st *store.Store) (*stmt.Result, error) {
		models, err := c.Host.Restore(c.Ctx, st, file)
		return archiveTable("Restored %s from %s.", models, file), err
	})
}

func archiveTable(message string, models []store.Info, file syntax.Word) *stmt.Result {
	result := modelTable(models)
	result.Message = fmt.Sprintf(message, prose.Count(len(models), "model"), file.Text)
	result.Note("file", file.Text)
	return result
}

// optionalModel parses a model's name, if one is next.
func optionalModel(p *syntax.Parser) syntax.Word {
	if p.AtWord(syntax.ModelSlot) {
		return p.Word(syntax.ModelSlot)
	}
	return syntax.Word{}
}
