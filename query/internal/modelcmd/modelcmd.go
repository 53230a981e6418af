// Package modelcmd holds the statements that load, change and look after models.
package modelcmd

import "github.com/cluedb/cluedb/query/internal/stmt"

// Group is what the package adds to the language.
var Group = stmt.Group{
	Chapters: []stmt.Chapter{
		{Title: "Models", Statements: []*stmt.Statement{
			&importStatement, &pullStatement, &showCatalogueStatement, &exportStatement,
			&useStatement, &showModelsStatement, &createStatement, &dropStatement,
		}},
		{Title: "Keys and values", Statements: []*stmt.Statement{
			&insertStatement, &getStatement, &deleteStatement,
		}},
		{Title: "Upkeep", Statements: []*stmt.Statement{
			&checkStatement, &reindexStatement, &compactStatement, &backupStatement, &restoreStatement,
		}},
	},
}
