// Package stmt is what statements are built from: their description, the clauses that they
// share, the [Call] that they run with, and the [Result] that they return.
package stmt

import "github.com/cluedb/cluedb/query/internal/syntax"

// A Group is all that one package adds to the language.
type Group struct {
	Chapters []Chapter
	Settings []Definition
	Topics   []Page
	Slots    []Slot
}

// A Slot offers what Tab can put in a kind of place that only one group knows, such as a card.
type Slot struct {
	Kind     syntax.Slot
	Complete func(*Call, *Completer)
}

// A Chapter is some statements under a title of HELP.
type Chapter struct {
	Title      string
	Statements []*Statement
}

// A Statement is one kind of statement.
type Statement struct {
	Verb    string
	Aliases []string
	// Shadows is a verb that starts this one, and whose statement can go on with the rest of it as
	// a word: RENAME model TO toy renames a card. That reading is tried if this one fails.
	Shadows string
	// Parse reads what follows the verb. If p has failed, the action is not run. What it
	// asks p for also drives completion.
	Parse func(p *syntax.Parser) Action
	// Explains and Plots say whether EXPLAIN and PLOT can wrap it.
	Explains, Plots bool
	Help            Help
}

// An Action runs a parsed statement.
type Action func(*Call) (*Result, error)

// Fixed is the parser of a statement that is only its verb.
func Fixed(run Action) func(*syntax.Parser) Action { return func(*syntax.Parser) Action { return run } }

// Help documents a statement or a topic, for HELP and docs/language.md alike. Its prose
// is Markdown that also reads well as plain text.
type Help struct {
	Summary  string
	Syntax   string
	About    string
	Examples []string // each runs as a test
	Fields   string   // of its JSON
}

// A Page is help under a name.
type Page struct {
	Name string
	Help
}

// A Play is a game that PLAY began, in which a person types moves rather than statements.
// Each move stands for a statement, so a script can play as well.
type Play interface {
	// Prompt says what is asked of the person, or nothing once the game is over.
	Prompt(c *Call) string
	// Statement returns what a line stands for, or false if it is no move. isVerb tells
	// the words that start statements.
	Statement(c *Call, line string, isVerb func(syntax.Token) bool) (string, bool)
	// Moves returns whole lines for Tab to offer.
	Moves(c *Call) []Completion
}

// QuoteMove writes what a player typed, in quotes or not, as one word of a statement.
func QuoteMove(typed string) string { return syntax.QuoteIfNeeded(syntax.Unquote(typed)) }
