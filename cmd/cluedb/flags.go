package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/cluedb/cluedb/query"
	"github.com/cluedb/cluedb/shell"
)

const usage = `cluedb searches word embeddings, and finds clues for word games.

Usage:
  cluedb [flags] [STATEMENTS]

With no statements it offers a prompt on a terminal, and otherwise runs the
script on standard input. The statement HELP describes the language.

Examples:
  cluedb 'CLUE FOR (drama, musical) AVOID (afternoon)'
  cluedb --format json 'NEAR king - man + woman LIMIT 3'
  cluedb -c "IMPORT 'vectors.txt' AS mine" -f queries.sql

Flags:
%s
The store is $CLUEDB_DIR by default, or else in your data folder.
Exit code: 0 on success, 1 if a statement failed, 2 for bad usage.
`

// A command is what the command line asks for.
type command struct {
	flags                     *pflag.FlagSet
	options                   shell.Options
	help, version, restricted bool
}

// noCap is how the options say that, as their zero stands for the default.
const noCap = -1

func newCommand() *command {
	c := &command{flags: pflag.NewFlagSet("cluedb", pflag.ContinueOnError)}
	f, o := c.flags, &c.options
	f.SetOutput(io.Discard)
	f.SortFlags = false
	f.FuncP("command", "c", "run these `STATEMENTS`; may be repeated", func(text string) error {
		o.Scripts = append(o.Scripts, shell.Script{Text: text})
		return nil
	})
	f.FuncP("file", "f", "run this `FILE` (- is stdin); may be repeated", func(file string) error {
		if file == "" {
			return errors.New("the file's name is empty")
		}
		o.Scripts = append(o.Scripts, shell.Script{File: file})
		return nil
	})
	f.BoolVarP(&o.Interactive, "interactive", "i", false, "then stay at the prompt, if there is a terminal")
	f.BoolVar(&o.KeepGoing, "keep-going", false, "go on after a statement fails")
	f.StringVar(&o.Dir, "db", "", "keep the store in `DIR`; :memory: keeps nothing")
	f.StringVar(&o.Session.Model, "model", "", "query the model `NAME`, not the built-in starter")
	f.StringVar(&o.Session.Game, "game", "", "keep games under this `NAME`")
	f.StringVar(&o.Session.Format, "format", "table", "use a `FORMAT`: "+strings.Join(query.Formats(), ", "))
	f.FuncP("param", "p", "give $name a value, as `NAME=TEXT` or NAME:=JSON; may be repeated", c.addParam)
	f.BoolVar(&c.restricted, "restricted", false, "refuse files, the network and changes to the store")
	f.Func("max-result", "cap a result's rows at `SIZE`, such as 1MiB; 0 is no cap", func(text string) error {
		size, err := humanize.ParseBytes(text)
		if err != nil {
			return errors.New("a size is like 500KB or 1MiB")
		}
		o.Session.MaxResultBytes = cmp.Or(int(min(size, math.MaxInt)), noCap)
		return nil
	})
	f.Func("timeout", "stop a statement after `TIME`, such as 5s; 0 is never", func(text string) error {
		limit, err := time.ParseDuration(text)
		if err != nil || limit < 0 {
			return errors.New("a time is like 500ms, 5s or 2m")
		}
		o.Session.Timeout = cmp.Or(limit, noCap)
		return nil
	})
	f.BoolVar(&c.version, "version", false, "show the version and the licences")
	f.BoolVarP(&c.help, "help", "h", false, "show this help")
	return c
}

// addParam never guesses a type: after "=" even 007 is text.
func (c *command) addParam(arg string) error {
	name, text, ok := strings.Cut(arg, "=")
	name, isJSON := strings.CutSuffix(strings.TrimPrefix(name, "$"), ":")
	if !ok || !paramName.MatchString(name) {
		return errors.New("a parameter is like word=ocean or n:=5, and its name has letters, digits and _")
	}
	var value any = text
	if isJSON {
		var (
			whole  int64
			vector []float64
			list   [][]float64
		)
		switch data := []byte(text); {
		case json.Unmarshal(data, &value) != nil:
			return fmt.Errorf("%.40s is not JSON; text needs only =", text)
		case value == nil:
		case json.Unmarshal(data, &whole) == nil:
			value = whole
		case json.Unmarshal(data, &vector) == nil:
			value = vector
		case json.Unmarshal(data, &list) == nil:
			value = list
		}
	}
	if c.options.Session.Params == nil {
		c.options.Session.Params = query.Params{}
	}
	c.options.Session.Params[name] = value
	return nil
}

var paramName = regexp.MustCompile(`^[\pL_][\pL\d_]*$`)

func (c *command) usage() string {
	var flags strings.Builder
	c.flags.VisitAll(func(f *pflag.Flag) {
		short := ""
		if f.Shorthand != "" {
			short = "-" + f.Shorthand + ","
		}
		// pflag's own listing would follow each switch with [=true|false].
		value, meaning := pflag.UnquoteUsage(f)
		if f.NoOptDefVal != "" {
			value = ""
		}
		fmt.Fprintf(&flags, "  %3s --%-19s %s\n", short, f.Name+" "+value, meaning)
	})
	return fmt.Sprintf(usage, &flags)
}

func (c *command) parse(args []string) (err error) {
	if err := c.flags.Parse(args); err != nil || c.help || c.version {
		return err
	}
	// An unset variable in a script must not send its statements to the default store.
	for _, name := range []string{"db", "model", "game"} {
		if flag := c.flags.Lookup(name); flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	o := &c.options
	o.Session.Format = strings.ToLower(o.Session.Format)
	if !slices.Contains(query.Formats(), o.Session.Format) {
		return fmt.Errorf("unknown format %q: use one of %s", o.Session.Format, strings.Join(query.Formats(), ", "))
	}
	if c.restricted {
		// Unlike below, nothing looks at whether the statement is a file's name: that would tell that it exists.
		o.Session = o.Session.Restricted()
	} else if first := c.flags.Arg(0); isPath(first) {
		return fmt.Errorf("%q is not a statement: -f runs a script, --db opens a store, and IMPORT loads vectors",
			first)
	}
	if c.flags.NArg() > 0 {
		o.Scripts = append(o.Scripts, shell.Script{Text: joinStatements(c.flags.Args())})
	}
	o.Dir = cmp.Or(o.Dir, os.Getenv("CLUEDB_DIR"))
	if o.Dir == "" {
		o.Dir, err = defaultDir(runtime.GOOS)
	}
	return err
}

// isPath reports whether an argument is a file or folder that no verb could be.
func isPath(arg string) bool {
	_, err := os.Stat(arg)
	return err == nil && strings.ContainsAny(arg, `./\`)
}

// joinStatements takes arguments without spaces for the words of one statement,
// as in cluedb NEAR king. Otherwise each is a line of a script.
func joinStatements(args []string) string {
	if strings.ContainsAny(args[0], " \t\n") {
		return strings.Join(args, "\n")
	}
	return strings.Join(args, " ")
}
