package query

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/suggest"
	"github.com/cluedb/cluedb/query/internal/syntax"
)

// maxStatementBytes is the size of the longest statement.
const maxStatementBytes = 4 << 20

func (l *language) parse(text string, params Params) (stmt.Action, error) {
	if len(text) > maxStatementBytes {
		return nil, errTooLong()
	}
	text, pasted, _ := l.cutPaste(text)
	run, p := l.parseWhole(text, params)
	if err := p.Err(); err != nil {
		return nil, err
	}
	return func(c *stmt.Call) (*stmt.Result, error) {
		c.Pasted = pasted
		return run(c)
	}, nil
}

func errTooLong() *Error {
	return errs.Limit("a statement has at most %d MiB; IMPORT takes vectors in bulk", maxStatementBytes>>20)
}

// parseWhole returns a statement's action, and a parser to ask how that went.
func (l *language) parseWhole(text string, params Params) (stmt.Action, *syntax.Parser) {
	p := syntax.NewParserWith(text, syntax.Params(params))
	run, statement := l.parseAs(p, l.verbs)
	if statement == nil || statement.Shadows == "" {
		return run, p
	}
	other := syntax.NewParserWith(text, syntax.Params(params))
	runOther, _ := l.parseAs(other, []string{statement.Shadows})
	switch {
	case other.Err() != nil:
		return run, p
	case p.Err() != nil:
		return runOther, other
	}
	return func(c *stmt.Call) (*stmt.Result, error) {
		result, err := run(c)
		if err == nil {
			return result, nil
		}
		if result, err := runOther(c); err == nil {
			return result, nil
		}
		return nil, err
	}, p
}

// whole = statement { ";" }
func (l *language) parseAs(p *syntax.Parser, verbs []string) (stmt.Action, *stmt.Statement) {
	i := p.AcceptOne(verbs...)
	if i < 0 {
		if p.Err() == nil && p.Peek().Kind != syntax.End {
			l.failAtStart(p)
		}
		p.Expect("a statement")
		p.Unexpected()
		return nil, nil
	}
	statement := l.byVerb[verbs[i]]
	run := statement.Parse(p)
	ended := false
	for p.Peek().Is(";") {
		p.Next()
		ended = true
	}
	switch {
	case p.Peek().Kind == syntax.End:
	case ended:
		p.FailAt(p.Peek().Span, "only one statement can run at a time")
	case p.StartsLine():
		p.Expect("the end of the statement")
		p.Unexpected(l.verbs...)
	default:
		p.Expect("the end of the statement")
		p.Unexpected()
	}
	return run, statement
}

// tryParse returns a parser that has read what it could of text, to be asked how that went.
func (l *language) tryParse(text string) *syntax.Parser {
	_, p := l.parseWhole(text, nil)
	return p
}

// parseInner parses a statement inside another, which takes only those that fit.
func (l *language) parseInner(p *syntax.Parser, fits func(*stmt.Statement) bool) (*stmt.Statement, stmt.Action) {
	fitting := slices.DeleteFunc(slices.Clone(l.verbs), func(verb string) bool { return !fits(l.byVerb[verb]) })
	inner := l.byVerb[fitting[p.RequireOne(fitting...)]]
	return inner, inner.Parse(p)
}

// foreignVerbs maps what people guess, or know from other databases, to what does that here.
var foreignVerbs = map[string]string{
	"DESCRIBE": "SHOW MODELS", "DESC": "SHOW MODELS", "LIST": "SHOW MODELS",
	".TABLES": "SHOW MODELS", ".SCHEMA": "HELP EXPRESSIONS",
	"NEAREST": "NEAR", "SEARCH": "NEAR", "FIND": "NEAR", "PUT": "INSERT", "VACUUM": "COMPACT",
	"LOAD": "IMPORT", "COPY": "IMPORT", ".IMPORT": "IMPORT", ".MODE": "SET format", "PRAGMA": "SET",
	"CODENAMES": "PLAY CODENAMES",
}

var keywordPattern = regexp.MustCompile(`\b[A-Z]{2,}\b`)

// isClause reports whether a word is a keyword within some statement's form.
func (l *language) isClause(word string) bool {
	return slices.ContainsFunc(l.verbs, func(verb string) bool {
		return slices.Contains(keywordPattern.FindAllString(l.byVerb[verb].Help.Syntax, -1), strings.ToUpper(word))
	})
}

// failAtStart explains a first token that is no verb.
func (l *language) failAtStart(p *syntax.Parser) {
	first, second := p.Peek(), p.PeekSecond()
	p.FailAt(first.Span, "%.60q does not start a statement; HELP lists them", first.Text)
	switch ours, foreign := foreignVerbs[strings.ToUpper(first.Text)]; {
	case foreign:
		p.Err().Suggestions = []string{ours}
	case first.IsNumber() && second.Kind == syntax.Bare:
		p.Err().Message += ". If this is a row of scores, they follow SEMANTLE PASTE, which a blank line ends"
	case first.Kind == syntax.Bare && second.Kind != syntax.End && !second.Is(";") && l.isClause(first.Text):
		p.Err().Message = fmt.Sprintf("%q can only continue a statement; ';' ends one, and so does Enter at the "+
			"prompt once it is complete, so give it whole, or break the line inside parentheses", first.Text)
	default:
		p.Err().Suggestions = suggest.Keywords(first.Text, l.verbs)
	}
}
