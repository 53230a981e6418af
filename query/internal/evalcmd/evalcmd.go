// Package evalcmd holds the statements that measure a model and its index.
package evalcmd

import "github.com/cluedb/cluedb/query/internal/stmt"

// Group is what the package adds to the language.
var Group = stmt.Group{
	Chapters: []stmt.Chapter{
		{Title: "Measuring", Statements: []*stmt.Statement{
			&evaluateSimilarityStatement, &evaluateAnalogiesStatement, &evaluateIndexStatement,
		}},
	},
}
