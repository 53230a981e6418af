// Package semantlecmd holds the statements that advise on a game of Semantle, and that play one.
package semantlecmd

import "github.com/cluedb/cluedb/query/internal/stmt"

// Group is what the package adds to the language.
var Group = stmt.Group{
	Chapters: []stmt.Chapter{
		{Title: "Semantle", Statements: []*stmt.Statement{
			&semantleStatement, &newSemantleStatement, &scoreStatement, &skipStatement, &suggestStatement,
			&hintStatement, &showGuessesStatement, &playSemantleStatement, &tryStatement, &agentStatement,
			&resignStatement, &simulateSemantleStatement,
		}},
	},
	Settings: []stmt.Definition{
		presetSetting.Definition, toleranceSetting.Definition, noiseSetting.Definition, recallSetting.Definition,
	},
}
