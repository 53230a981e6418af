// Package modelcmd holds the statements that load, change and look after models.
package modelcmd

import "github.com/cluedb/cluedb/query/internal/stmt"

// Group is what the package adds to the language.
var Group = stmt.Group{
	Chapters: []stmt.Chapter{
		{Title: "Models", Statements: []*stmt.Statement{
			&importStatement, &pullStatement, &showCatalogueStatement, &exportStatement,
			&useStatement, &showModelsStatement, &showFieldsStatement,
			&createStatement, &renameStatement, &dropStatement,
		}},
		{Title: "Keys and values", Statements: []*stmt.Statement{
			&insertStatement, &getStatement, &updateStatement, &deleteStatement,
		}},
		{Title: "Upkeep", Statements: []*stmt.Statement{
			&checkStatement, &reindexStatement, &compactStatement, &backupStatement, &restoreStatement,
		}},
	},
}
