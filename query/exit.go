package query

import "github.com/cluedb/cluedb/query/internal/stmt"

var exitStatement = stmt.Statement{
	Verb: "EXIT", Aliases: []string{"QUIT", ".EXIT", ".QUIT", `\Q`},
	Parse: stmt.Fixed(func(*stmt.Call) (*stmt.Result, error) { return &stmt.Result{Quit: true}, nil }),
	Help: stmt.Help{
		Summary:  "Leave the prompt, or end a script.",
		Syntax:   "EXIT | QUIT",
		Examples: []string{"EXIT"},
		Fields:   "No rows.",
	},
}
