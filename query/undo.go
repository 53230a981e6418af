package query

import (
	"fmt"

	"github.com/cluedb/cluedb/query/internal/saves"
	"github.com/cluedb/cluedb/query/internal/stmt"
)

var undoStatement = stmt.Statement{
	Verb: "UNDO", Parse: stmt.Fixed(undo),
	Help: stmt.Help{
		Summary: "Take back the last statement that changed a game.",
		Syntax:  "UNDO",
		About: fmt.Sprintf("A new board or game is taken back too, and so are the %d statements before. The prompt "+
			"keeps its games when it is left; a script keeps them only under `--game NAME`.", saves.UndoDepth-1),
		Examples: []string{"DEAL", "UNDO"},
		Fields:   "No rows. Summary: `game`, `undone`.",
	},
}

func undo(c *stmt.Call) (*stmt.Result, error) {
	step, err := c.Games.Undo()
	summary := stmt.Named("game", step.Game, "undone", step.What)
	return &stmt.Result{Message: "Took back " + step.What + ".", Summary: summary}, err
}
