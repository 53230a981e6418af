package modelcmd

import (
	"slices"

	"github.com/cluedb/cluedb/query/internal/expr"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
)

var deleteStatement = stmt.Statement{
	Verb: "DELETE", Parse: parseDelete,
	Help: stmt.Help{
		Summary: "Remove words, by key or by a condition.",
		Syntax:  "DELETE [IF EXISTS] word, …\nDELETE [FROM model] WHERE condition",
		About: "Keys are exact. If one is missing, none is removed, unless `IF EXISTS`. A condition that nothing " +
			"passes is no error. The other words keep their ranks.",
		Examples: []string{
			"INSERT scratchword AS cat; DELETE scratchword", "DELETE IF EXISTS scratchword",
			"IMPORT 'films.csv' AS films KEY id; DELETE FROM films WHERE year < 2000",
		},
		Fields: "No rows. Summary: `model`, `deleted`.",
	},
}

// delete = [ "IF EXISTS" ] keys | [ "FROM" model ] "WHERE" expression
func parseDelete(p *syntax.Parser) stmt.Action {
	// "from" and "where" are keys too, when nothing but another key follows.
	first, second := p.Peek(), p.PeekSecond()
	isKey := second.Kind == syntax.End || second.Is(",") || second.Is(";") ||
		second.Start == first.End && !second.Is("(")
	if isKey || !first.Is("FROM") && !first.Is("WHERE") {
		ifExists := acceptIf(p, "IF EXISTS")
		keys := parseKeys(p)
		return stmt.Writing(func(c *stmt.Call, st *store.Store) (*stmt.Result, error) {
			return deleteKeys(c, st, keys, ifExists)
		})
	}
	var model syntax.Word
	if p.Accept("FROM") {
		model = p.Word(syntax.ModelSlot)
	}
	if !p.Accept("WHERE") {
		p.Lacks("DELETE FROM needs WHERE and a condition; WHERE true removes every word")
	}
	where := expr.Parse(p)
	p.RequireParams()
	return stmt.Writing(func(c *stmt.Call, st *store.Store) (*stmt.Result, error) {
		v, err := c.ViewOf(model)
		if err != nil {
			return nil, err
		}
		if v.Info().Words == 0 {
			return deleted(v, 0), nil // It may not have the condition's fields yet, as on a script's first run.
		}
		remove := func(b *store.Batch, rows []expr.Row) error {
			for _, row := range rows {
				b.Delete(row.Word)
			}
			return nil
		}
		count, err := changeWhere(c, st.Model(v.Info().Name), c.Scope(v), where, remove)
		return deleted(v, count), err
	})
}

func deleteKeys(c *stmt.Call, st *store.Store, words []syntax.Word, ifExists bool) (*stmt.Result, error) {
	required := words
	if ifExists {
		required = nil
	}
	v, err := modelWith(c, required)
	if err != nil {
		return nil, err
	}
	keys := slices.Compact(slices.Sorted(slices.Values(syntax.Texts(words))))
	err = st.Model(c.Model()).Update(c.Ctx, func(now *store.Snapshot, b *store.Batch) error {
		if ifExists {
			keys = slices.DeleteFunc(keys, func(key string) bool {
				_, exists := now.Get(key)
				return !exists
			})
		}
		for _, key := range keys {
			b.Delete(key)
		}
		return nil
	})
	return deleted(v, len(keys)), c.ExplainSpare(err)
}

func deleted(v *stmt.View, count int) *stmt.Result {
	summary := stmt.Named("model", v.Info().Name, "deleted", count)
	return &stmt.Result{Message: "Deleted " + prose.Count(count, "word") + ".", Summary: summary}
}
