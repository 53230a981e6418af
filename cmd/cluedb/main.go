// Command cluedb searches word embeddings in a small SQL-like language, at a
// prompt or from a script. Run cluedb --help for its flags.
package main

import (
	"fmt"
	"os"

	"github.com/cluedb/cluedb/shell"
	"github.com/cluedb/cluedb/store/starter"
)

const exitUsage = 2

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	cmd := newCommand()
	switch err := cmd.parse(args); {
	case err != nil:
		fmt.Fprintf(os.Stderr, "cluedb: %v\nRun cluedb --help for usage.\n", err)
		return exitUsage
	case cmd.help:
		fmt.Print(cmd.usage())
		return 0
	case cmd.version:
		fmt.Print(describeBuild())
		return 0
	}
	cmd.options.Version = buildVersion()
	cmd.options.Session.Starter = starter.Install
	return shell.Run(cmd.options)
}
