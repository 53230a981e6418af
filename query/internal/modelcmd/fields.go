package modelcmd

import (
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
)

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
