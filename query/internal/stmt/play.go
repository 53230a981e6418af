package stmt

import "github.com/cluedb/cluedb/query/internal/syntax"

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
