package query

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/suggest"
	"github.com/cluedb/cluedb/query/internal/syntax"
)

// foreignVerbs maps what people guess, or know from other databases, to what does that here.
var foreignVerbs = map[string]string{
	"DESCRIBE": "SHOW MODELS", "DESC": "SHOW MODELS", "LIST": "SHOW MODELS", ".TABLES": "SHOW MODELS", ".SCHEMA": "HELP EXPRESSIONS",
	"NEAREST": "NEAR", "SEARCH": "NEAR", "FIND": "NEAR", "UPDATE": "INSERT", "PUT": "INSERT", "VACUUM": "COMPACT",
	"LOAD": "IMPORT", "COPY": "IMPORT", ".IMPORT": "IMPORT", ".MODE": "SET format", "PRAGMA": "SET",
	"CODENAMES": "PLAY CODENAMES",
}

var keywordPattern = regexp.MustCompile(`\b[A-Z]{2,}\b`)

// isClause reports whether a word is a keyword within some statement's form.
func isClause(word string) bool {
	return slices.ContainsFunc(verbs, func(verb string) bool {
		return slices.Contains(keywordPattern.FindAllString(byVerb[verb].help.syntax, -1), strings.ToUpper(word))
	})
}

// failAtStart explains a first token that is no verb.
func failAtStart(p *syntax.Parser) {
	first, second := p.Peek(), p.PeekSecond()
	p.FailAt(first.Span, "%.60q does not start a statement; HELP lists them", first.Text)
	switch ours, foreign := foreignVerbs[strings.ToUpper(first.Text)]; {
	case foreign:
		p.Err().Suggestions = []string{ours}
	case first.IsNumber() && second.Kind == syntax.Bare:
		p.Err().Message += ". If this is a row of scores, they follow SEMANTLE PASTE, which a blank line ends"
	case first.Kind == syntax.Bare && second.Kind != syntax.End && !second.Is(";") && isClause(first.Text):
		p.Err().Message = fmt.Sprintf("%q can only continue a statement; ';' ends one, and so does Enter at the prompt "+
			"once it is complete, so give it whole, or break the line inside parentheses", first.Text)
	default:
		p.Err().Suggestions = suggest.Keywords(first.Text, verbs)
	}
}
