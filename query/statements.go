package query

import (
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/syntax"
)

// maxStatementBytes is the size of the longest statement.
const maxStatementBytes = 4 << 20

// A statement is one kind of statement. Its parser also drives completion.
type statement struct {
	verb    string
	aliases []string
	// parse reads what follows the verb. If p has failed, the action is not run.
	parse func(p *syntax.Parser) action
	// Whether EXPLAIN and PLOT can wrap it.
	explains, plots bool
	help            help
}

type action func(*call) (*Result, error)

type chapter struct {
	title      string
	statements []*statement
}

// chapters lists every statement, in the order of HELP. It is filled in at run
// time because some of the statements refer to it.
var chapters []chapter

func init() {
	chapters = []chapter{
		{"Clues", []*statement{&clueStatement, &guessStatement, &rateStatement, &associateStatement}},
		{"Codenames", codenamesStatements},
		{"Semantle", semantleStatements},
		{"Both games", []*statement{&undoStatement}},
		{"Words", []*statement{&nearStatement, &selectStatement, &similarityStatement, &clusterStatement}},
		{"Models", []*statement{
			&importStatement, &pullStatement, &showCatalogueStatement, &exportStatement,
			&useStatement, &showModelsStatement, &createStatement, &dropStatement,
		}},
		{"Keys and values", []*statement{&insertStatement, &getStatement, &deleteStatement}},
		{"Upkeep", []*statement{&checkStatement, &reindexStatement, &compactStatement, &backupStatement, &restoreStatement}},
		{"Measuring", []*statement{
			&evaluateSimilarityStatement, &evaluateAnalogiesStatement, &evaluateIndexStatement,
			&explainStatement, &plotStatement,
		}},
		{"The session", []*statement{&setStatement, &showSettingsStatement, &helpStatement, &exitStatement}},
	}
	for _, chapter := range chapters {
		for _, s := range chapter.statements {
			for _, verb := range append([]string{s.verb}, s.aliases...) {
				first, _, _ := strings.Cut(verb, " ")
				verbs, byVerb[verb], firstWords[first] = append(verbs, verb), s, true
			}
		}
	}
}

var (
	verbs      []string
	byVerb     = map[string]*statement{}
	firstWords = map[string]bool{}
)

func isVerb(t syntax.Token) bool { return t.Kind == syntax.Bare && firstWords[strings.ToUpper(t.Text)] }

func parse(text string) (action, error) {
	if len(text) > maxStatementBytes {
		return nil, errTooLong()
	}
	text, pasted, _ := cutPaste(text)
	p := syntax.NewParser(text)
	run := parseWhole(p)
	if err := p.Err(); err != nil {
		return nil, err
	}
	return func(c *call) (*Result, error) {
		c.pasted = pasted
		return run(c)
	}, nil
}

func errTooLong() *Error {
	return pastLimit("a statement has at most %d MiB; IMPORT takes vectors in bulk", maxStatementBytes>>20)
}

// whole = statement { ";" }
func parseWhole(p *syntax.Parser) action {
	i := p.AcceptOne(verbs...)
	if i < 0 {
		if p.Err() == nil && p.Peek().Kind != syntax.End {
			failAtStart(p)
		}
		p.Expect("a statement")
		p.Unexpected()
		return nil
	}
	run := byVerb[verbs[i]].parse(p)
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
		p.Unexpected(verbs...)
	default:
		p.Expect("the end of the statement")
		p.Unexpected()
	}
	return run
}

// tryParse returns a parser that has read what it could of text, to be asked how that went.
func tryParse(text string) *syntax.Parser {
	p := syntax.NewParser(text)
	parseWhole(p)
	return p
}

// parseInner parses a statement inside another, which takes only those that fit.
func parseInner(p *syntax.Parser, fits func(*statement) bool) (*statement, action) {
	fitting := slices.DeleteFunc(slices.Clone(verbs), func(verb string) bool { return !fits(byVerb[verb]) })
	inner := byVerb[fitting[p.RequireOne(fitting...)]]
	return inner, inner.parse(p)
}

// fixed is the parser of a statement that is only its verb.
func fixed(run action) func(*syntax.Parser) action { return func(*syntax.Parser) action { return run } }
