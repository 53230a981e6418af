package query

import (
	"strings"

	"github.com/cluedb/cluedb/query/internal/codenamescmd"
	"github.com/cluedb/cluedb/query/internal/evalcmd"
	"github.com/cluedb/cluedb/query/internal/modelcmd"
	"github.com/cluedb/cluedb/query/internal/semantlecmd"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/query/internal/wordcmd"
)

// lang is the whole language. The order of its groups is that of HELP.
var lang = newLanguage()

func newLanguage() *language {
	l := &language{byVerb: map[string]*stmt.Statement{}, firstWords: map[string]bool{}}
	l.add(stmt.Group{
		Settings: []stmt.Definition{
			stmt.Engine.Definition, stmt.Effort.Definition, formatSetting.Definition, stmt.Lookup.Definition,
		},
		Topics: topics,
	})
	l.add(codenamescmd.Group)
	l.add(semantlecmd.Group)
	l.addChapter("Both games", &undoStatement)
	l.add(wordcmd.Group)
	l.add(modelcmd.Group)
	l.add(evalcmd.Group)
	l.addChapter("Measuring", l.explainStatement(), l.plotStatement())
	l.addChapter("The session", l.setStatement(), l.showSettingsStatement(), l.helpStatement(), &exitStatement)
	l.Topics = append(l.Topics, l.settingsTopic(), errorsTopic)
	return l
}

// A language is the sum of some groups.
type language struct {
	stmt.Group
	verbs      []string // with their aliases
	byVerb     map[string]*stmt.Statement
	firstWords map[string]bool // of the verbs
}

func (l *language) add(g stmt.Group) {
	for _, chapter := range g.Chapters {
		l.addChapter(chapter.Title, chapter.Statements...)
	}
	l.Settings, l.Topics = append(l.Settings, g.Settings...), append(l.Topics, g.Topics...)
	l.Slots = append(l.Slots, g.Slots...)
}

// addChapter continues the last chapter if that has the same title.
func (l *language) addChapter(title string, statements ...*stmt.Statement) {
	if len(l.Chapters) == 0 || l.Chapters[len(l.Chapters)-1].Title != title {
		l.Chapters = append(l.Chapters, stmt.Chapter{Title: title})
	}
	chapter := &l.Chapters[len(l.Chapters)-1]
	chapter.Statements = append(chapter.Statements, statements...)
	for _, s := range statements {
		for _, verb := range append([]string{s.Verb}, s.Aliases...) {
			first, _, _ := strings.Cut(verb, " ")
			l.verbs = append(l.verbs, verb)
			l.byVerb[verb], l.firstWords[first] = s, true
		}
	}
}

func (l *language) isVerb(t syntax.Token) bool {
	return t.Kind == syntax.Bare && l.firstWords[strings.ToUpper(t.Text)]
}
