package query

import (
	"fmt"
	"slices"

	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
)

// Formats lists the values of the setting "format".
func Formats() []string { return []string{"table", "json", "csv", "tsv", "markdown"} }

var (
	engineSetting = defineChoice("engine", "how to search; auto picks by estimated cost",
		string(store.Auto), string(store.Scan), string(store.HNSW), string(store.Coder))
	effortSetting = defineCount("effort", "how widely a graph is searched: more finds more, more slowly; 0 is automatic", 0, bounds[int]{0, 100_000})
	formatSetting = defineChoice("format", "how the command prints results", Formats()...)
)

// settings lists every setting, in the order of SHOW SETTINGS.
var settings = slices.Concat(
	[]definition{engineSetting.definition, effortSetting.definition, formatSetting.definition},
	codenamesSettings, semantleSettings,
)

var setStatement = statement{
	verb:  "SET",
	parse: parseSet,
	help: help{
		summary:  "Change a setting, for this session.",
		syntax:   "SET name [= | TO] value|DEFAULT",
		about:    "`HELP SETTINGS` lists the names and their values.",
		examples: []string{"SET engine scan", "SET effort = 300", "SET engine DEFAULT"},
		fields:   "No rows. Summary: `name`, `value`.",
	},
}

// set = name [ "=" | "TO" ] (value | "DEFAULT")
func parseSet(p *syntax.Parser) action {
	names := make([]string, len(settings))
	for i, d := range settings {
		names[i] = d.name
	}
	typed := p.Peek()
	d := settings[slices.Index(names, parseChoice(p, "a setting", names))]
	if p.Err() != nil && (typed.Kind == syntax.Bare || typed.Kind == syntax.Quoted) && p.Err().Span == typed.Span {
		p.Err().Message = fmt.Sprintf("there is no setting %.60q; SHOW SETTINGS lists them", typed.Text) // They are too many to list.
	}
	if p.Peek().Is("=") || p.Peek().Is("TO") {
		p.Next()
	}
	value := d.initial
	if !p.Accept("DEFAULT") {
		value = d.parse(p)
	}
	return func(c *call) (*Result, error) {
		c.settings[d.name] = value
		return &Result{Summary: Fields{{"name", d.name}, {"value", value}}}, nil
	}
}

var showSettingsStatement = statement{
	verb:  "SHOW SETTINGS",
	parse: fixed(showSettings),
	help: help{
		summary:  "List the settings and their values.",
		syntax:   "SHOW SETTINGS",
		examples: []string{"SHOW SETTINGS"},
		fields:   "Rows: `name`, `value`, `default`, `description`.",
	},
}

func showSettings(c *call) (*Result, error) {
	result := newResult("name", "value", "default", "description")
	for _, d := range settings {
		result.add(d.name, c.value(d), d.initial, d.about)
	}
	return result, nil
}

// searchOptions returns the options that the settings and an EXACT clause ask for.
func (s *Session) searchOptions(exact bool) store.SearchOptions {
	opts := store.SearchOptions{Engine: store.Engine(engineSetting.in(s)), Effort: effortSetting.in(s)}
	if exact {
		opts.Engine = store.Scan
	}
	return opts
}
