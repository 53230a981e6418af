package query

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
)

var checkStatement = statement{
	verb: "CHECK", parse: parseCheck,
	help: help{
		summary:  "Verify every checksum and the graph, of all models or one.",
		syntax:   "CHECK [model]",
		about:    "It reads everything from disk again. Damage fails the statement, with what to do about it.",
		examples: []string{"CHECK"},
		fields: "Rows: `name`, `status` (`ok`), `words`, `pending` (writes not yet compacted), " +
			"`reachable` (the share of the graph that its links lead to; null without an index).",
	},
}

// check = [ model ]
func parseCheck(p *syntax.Parser) action {
	name := optionalModel(p)
	return func(c *call) (*Result, error) {
		models := []store.Info{{Name: name.Text}}
		if name.End == 0 {
			var err error
			if models, err = c.store.Models(c.ctx); err != nil {
				return nil, err
			}
		}
		result := newResult("name", "status", "words", "pending", "reachable")
		var damage []string
		for _, model := range models {
			checked, err := c.store.Model(model.Name).Check(c.ctx)
			switch {
			case errors.Is(err, store.ErrCorrupt):
				damage = append(damage, err.Error())
			case err != nil:
				return nil, blame(name.Span, c.suggestModels(model.Name, err))
			case checked.Indexed:
				result.add(model.Name, "ok", checked.Words, checked.Pending, checked.Reachable)
			default:
				result.add(model.Name, "ok", checked.Words, checked.Pending, nil)
			}
		}
		if len(damage) > 0 {
			return nil, &Error{Code: CodeCorrupt, Message: strings.Join(damage, ". And "), Err: store.ErrCorrupt}
		}
		return result, nil
	}
}

var reindexStatement = statement{
	verb:  "REINDEX",
	parse: parseUpkeep("Reindexed", func(c *call, m *store.Model) error { return m.Reindex(c.ctx, c.counter("indexing")) }),
	help: help{
		summary:  "Build a model's graph afresh.",
		syntax:   "REINDEX [model]",
		about:    "It is needed only after `NO INDEX`, or if `CHECK` asks for it: the graph follows every write.",
		examples: []string{"IMPORT 'vectors.txt' AS plain NO INDEX; REINDEX"},
		fields:   "No rows. Summary: `model`, `words`, `dimensions`.",
	},
}

var compactStatement = statement{
	verb:  "COMPACT",
	parse: parseUpkeep("Compacted", func(c *call, m *store.Model) error { return m.Compact(c.ctx) }),
	help: help{
		summary:  "Fold a model's recent writes into its rows, and free space.",
		syntax:   "COMPACT [model]",
		about:    "It also happens by itself, as writes add up.",
		examples: []string{"IMPORT 'vectors.txt' AS trimmed; DELETE cat; COMPACT"},
		fields:   "No rows. Summary: `model`, `words`, `dimensions`.",
	},
}

// upkeep = [ model ]
func parseUpkeep(done string, work func(*call, *store.Model) error) func(*syntax.Parser) action {
	return func(p *syntax.Parser) action {
		name := optionalModel(p)
		return func(c *call) (*Result, error) {
			v, err := c.viewOf(name)
			if err != nil {
				return nil, err
			}
			if err := work(c, c.store.Model(v.Info().Name)); err != nil {
				return nil, err
			}
			delete(c.views, v.Info().Name)
			return report(done, v.Info()), nil
		}
	}
}

var backupStatement = statement{
	verb: "BACKUP TO", parse: parseArchive("Backed up %s to %s.", (*store.Store).Backup),
	help: help{
		summary:  "Write all the models to one file.",
		syntax:   "BACKUP TO 'file'",
		about:    "The store stays in use meanwhile. A file that is there is replaced only on success.",
		examples: []string{"BACKUP TO 'models.backup'"},
		fields:   "Rows as for `SHOW MODELS`. Summary: `file`.",
	},
}

var restoreStatement = statement{
	verb: "RESTORE FROM", parse: parseArchive("Restored %s from %s.", (*store.Store).Restore),
	help: help{
		summary:  "Bring back the models of a backup.",
		syntax:   "RESTORE FROM 'file'",
		about:    "They replace the models of the same names, all or none. Other models stay.",
		examples: []string{"BACKUP TO 'models.backup'; RESTORE FROM 'models.backup'"},
		fields:   "Rows as for `SHOW MODELS`. Summary: `file`.",
	},
}

// archive = file
func parseArchive(message string, move func(*store.Store, context.Context, string) ([]store.Info, error)) func(*syntax.Parser) action {
	return func(p *syntax.Parser) action {
		file := p.Word(syntax.FileSlot)
		return func(c *call) (*Result, error) {
			models, err := move(c.store, c.ctx, expandHome(file.Text))
			if err != nil {
				return nil, fileError(file, err)
			}
			result := modelTable(models)
			result.Message = fmt.Sprintf(message, counted(len(models), "model"), file.Text)
			result.note("file", file.Text)
			return result, nil
		}
	}
}
