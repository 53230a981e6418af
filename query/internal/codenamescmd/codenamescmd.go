// Package codenamescmd holds the statements for clues and for games of Codenames. They read and
// word things; the rules and the strategies are in solve/codenames.
package codenamescmd

import (
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
)

// Group is what the package adds to the language.
var Group = stmt.Group{
	Chapters: []stmt.Chapter{
		{Title: "Clues", Statements: []*stmt.Statement{
			&clueStatement, &guessStatement, &rateStatement, &associateStatement,
		}},
		{Title: "Codenames", Statements: []*stmt.Statement{
			&boardStatement, &dealStatement, &showBoardStatement, &giveStatement, &revealStatement, &passStatement,
			&moveStatement, &renameStatement, &dropBoardStatement, &playCodenamesStatement,
			&simulateCodenamesStatement, &evaluateGuessesStatement,
		}},
	},
	Settings: []stmt.Definition{
		strategySetting.Definition, riskSetting.Definition,
		naiveFrequencySetting.Definition, naiveTargetSetting.Definition, naiveAssassinSetting.Definition,
		naiveOpponentSetting.Definition, naiveNeutralSetting.Definition, naiveNeighboursSetting.Definition,
		centroidNeighboursSetting.Definition, centroidSeedSetting.Definition, centroidCluesSetting.Definition,
		clusterWordsSetting.Definition, cipherWordsSetting.Definition,
		llmURLSetting.Definition, llmModelSetting.Definition,
		llmTimeoutSetting.Definition, llmAttemptsSetting.Definition,
	},
	Topics: []stmt.Page{{Name: "STRATEGIES", Help: strategiesTopic}},
	Slots:  []stmt.Slot{{Kind: syntax.CardSlot, Complete: completeCards}},
}
