// Package wordcmd holds the statements that search and compare the words of a model.
package wordcmd

import "github.com/cluedb/cluedb/query/internal/stmt"

// Group is what the package adds to the language.
var Group = stmt.Group{
	Chapters: []stmt.Chapter{
		{Title: "Words", Statements: []*stmt.Statement{
			&nearStatement, &selectStatement, &similarityStatement, &clusterStatement,
		}},
	},
}
