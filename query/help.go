package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/suggest"
	"github.com/cluedb/cluedb/query/internal/syntax"
)

func pagesOf(c stmt.Chapter) (all []stmt.Page) {
	for _, s := range c.Statements {
		all = append(all, stmt.Page{Name: s.Verb, Help: s.Help})
	}
	return all
}

func (l *language) pages() (all []stmt.Page) {
	for _, chapter := range l.Chapters {
		all = append(all, pagesOf(chapter)...)
	}
	return append(all, l.Topics...)
}

func (l *language) helpStatement() *stmt.Statement {
	return &stmt.Statement{
		Verb: "HELP", Aliases: []string{"?", ".HELP"}, Parse: l.parseHelp,
		Help: stmt.Help{
			Summary:  "List the statements, or explain one.",
			Syntax:   "HELP [statement | topic]",
			Examples: []string{"HELP", "HELP CLUE", "HELP WORDS"},
			Fields:   "Rows: `topic`, `summary`, and for a topic `text`.",
		},
	}
}

// help = { word }
func (l *language) parseHelp(p *syntax.Parser) stmt.Action {
	var names, words []string
	for _, page := range l.pages() {
		names = append(names, page.Name)
	}
	start := p.Peek().Start
	if p.Peek().Kind == syntax.End {
		p.AcceptOne(names...) // For completion.
	}
	for p.Peek().Kind == syntax.Bare || p.Peek().Kind == syntax.Quoted {
		words = append(words, strings.ToUpper(p.Next().Text))
	}
	asked, span := strings.Join(words, " "), p.Since(start)
	return func(*stmt.Call) (*stmt.Result, error) {
		if asked == "" {
			return l.overview(), nil
		}
		found := l.findPages(asked)
		if len(found) == 0 {
			err := errs.InvalidAt(span, "there is no help on %.60q; HELP lists the topics", asked)
			err.Suggestions = suggest.Among(asked, names)
			return nil, err
		}
		result := stmt.NewResult("topic", "summary", "text")
		var texts []string
		for _, page := range found {
			texts = append(texts, pageText(page))
			result.Add(page.Name, page.Summary, pageText(page))
		}
		result.Text = strings.Join(texts, "\n\n")
		return result, nil
	}
}

// findPages returns the pages that fit best: by name, by a word of the name, by
// a keyword of the syntax, or by a name that a topic defines.
func (l *language) findPages(asked string) []stmt.Page {
	if s := l.byVerb[asked]; s != nil {
		asked = s.Verb
	}
	hasWord := func(text string) bool {
		return slices.Contains(strings.FieldsFunc(text, func(r rune) bool { return r < 'A' || r > 'Z' }), asked)
	}
	definedIn := func(topic string) func(stmt.Page) bool {
		return func(p stmt.Page) bool { return p.Name == topic && mentions(p.About, strings.ToLower(asked)) }
	}
	for _, fits := range []func(stmt.Page) bool{
		func(p stmt.Page) bool { return p.Name == asked || strings.HasPrefix(asked, p.Name+" ") },
		func(p stmt.Page) bool { return hasWord(p.Name) },
		func(p stmt.Page) bool { return hasWord(p.Syntax) },
		definedIn("EXPRESSIONS"), definedIn("STRATEGIES"), definedIn("SETTINGS"),
	} {
		if found := slices.DeleteFunc(l.pages(), func(p stmt.Page) bool { return !fits(p) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// mentions reports whether a name appears in backquotes.
func mentions(markdown, name string) bool {
	return strings.Contains(markdown, "`"+name+"`") || strings.Contains(markdown, "`"+name+"(")
}

func (l *language) overview() *stmt.Result {
	result := stmt.NewResult("topic", "summary")
	var text strings.Builder
	list := func(name, summary string) {
		result.Add(name, summary)
		fmt.Fprintf(&text, "  %-20s %s\n", name, summary)
	}
	for _, chapter := range l.Chapters {
		text.WriteString(chapter.Title + "\n")
		for _, s := range chapter.Statements {
			list(s.Verb, s.Help.Summary)
		}
	}
	text.WriteString("Topics\n")
	for _, topic := range l.Topics {
		list(topic.Name, topic.Summary)
	}
	result.Text = text.String() + "\nHELP and a name, such as HELP CLUE, says more."
	return result
}

func pageText(p stmt.Page) string {
	parts := []string{p.Name + ": " + p.Summary}
	indent := func(lines string) string { return "  " + strings.ReplaceAll(lines, "\n", "\n  ") }
	if p.Syntax != "" {
		parts = append(parts, indent(p.Syntax))
	}
	if p.About != "" {
		parts = append(parts, wrap(p.About))
	}
	if len(p.Examples) > 0 {
		parts = append(parts, "Examples:\n"+indent(strings.Join(p.Examples, "\n")))
	}
	if p.Fields != "" {
		parts = append(parts, wrap("JSON: "+p.Fields))
	}
	return strings.Join(parts, "\n\n")
}

// wrap makes Markdown into lines for a terminal.
func wrap(markdown string) string {
	const width = 78
	var lines []string
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(markdown, "`", ""), "\n") {
		line, margin := "", ""
		if strings.HasPrefix(paragraph, "- ") {
			margin = "  "
		}
		for word := range strings.FieldsSeq(paragraph) {
			if len(line)+len(word) > width && line != "" {
				lines, line = append(lines, strings.TrimRight(line, " ")), margin
			}
			line += word + " "
		}
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return strings.Join(lines, "\n")
}
