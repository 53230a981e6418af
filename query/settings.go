package query

import (
	"fmt"
	"slices"

	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
)

// Formats lists the values of the setting "format".
func Formats() []string { return []string{"table", "json", "csv", "tsv", "markdown"} }

var formatSetting = stmt.Choice("format", "how the command prints results", Formats()...)

func (l *language) setStatement() *stmt.Statement {
	return &stmt.Statement{
		Verb:  "SET",
		Parse: l.parseSet,
		Help: stmt.Help{
			Summary:  "Change a setting, for this session.",
			Syntax:   "SET name [= | TO] value|DEFAULT",
			About:    "`HELP SETTINGS` lists the names and their values.",
			Examples: []string{"SET engine scan", "SET effort = 300", "SET engine DEFAULT"},
			Fields:   "No rows. Summary: `name`, `value`.",
		},
	}
}

// set = name [ "=" | "TO" ] (value | "DEFAULT")
func (l *language) parseSet(p *syntax.Parser) stmt.Action {
	names := make([]string, len(l.Settings))
	for i, d := range l.Settings {
		names[i] = d.Name
	}
	typed := p.Peek()
	d := l.Settings[slices.Index(names, stmt.ParseChoice(p, "a setting", names))]
	if p.Err() != nil && (typed.Kind == syntax.Bare || typed.Kind == syntax.Quoted) && p.Err().Span == typed.Span {
		// The usual message would list every setting.
		p.Err().Message = fmt.Sprintf("there is no setting %.60q; SHOW SETTINGS lists them", typed.Text)
	}
	if p.Peek().Is("=") || p.Peek().Is("TO") {
		p.Next()
	}
	value := d.Initial
	if !p.Accept("DEFAULT") {
		value = d.Parse(p)
	}
	return func(c *stmt.Call) (*stmt.Result, error) {
		if d.Network && value != d.Initial && c.Host.NoNetwork {
			return nil, c.Host.CheckNetwork()
		}
		c.Settings[d.Name] = value
		return &stmt.Result{Summary: stmt.Named("name", d.Name, "value", value)}, nil
	}
}

func (l *language) showSettingsStatement() *stmt.Statement {
	return &stmt.Statement{
		Verb:  "SHOW SETTINGS",
		Parse: stmt.Fixed(l.showSettings),
		Help: stmt.Help{
			Summary:  "List the settings and their values.",
			Syntax:   "SHOW SETTINGS",
			Examples: []string{"SHOW SETTINGS"},
			Fields:   "Rows: `name`, `value`, `default`, `description`.",
		},
	}
}

func (l *language) showSettings(c *stmt.Call) (*stmt.Result, error) {
	result := stmt.NewResult("name", "value", "default", "description")
	for _, d := range l.Settings {
		result.Add(d.Name, c.Settings.Value(d), d.Initial, d.About)
	}
	return result, nil
}
