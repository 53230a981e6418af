package codenamescmd

import (
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
)

// lacking returns the cards in play that the model has no vector for.
func (b *board) lacking() (words []syntax.Word) {
	for i, card := range b.Cards {
		if card.Vector == nil && !b.Revealed[i] {
			words = append(words, syntax.Word{Text: card.Typed})
		}
	}
	return words
}

// checkLacking only warns of cards that the model lacks, since people can play on with
// them. It fails if it lacks all of them, or if the computer has to play.
func checkLacking(c *stmt.Call, b *board) error {
	lacking := b.lacking()
	if len(lacking) == 0 {
		return nil
	}
	e := b.view.UnknownWords(lacking...)
	switch {
	case b.saved.Play != nil && b.saved.Play.Model != c.Model():
		e.Message = e.Message + "; USE " + syntax.QuoteName(b.saved.Play.Model) + " to go on with this game"
		e.Suggestions = nil
		return e
	case b.saved.Play != nil, len(lacking) == b.inPlay():
		return e
	}
	c.Warn("%s; clues and guesses are blind to such a card until RENAME mends it", withSuggestions(e, len(lacking)))
	for i, card := range b.Cards {
		if card.Vector == nil && b.visibleSide(i) == codenames.Assassin.String() {
			c.Warn("%q is the assassin, so check each clue against it yourself", card.Typed)
		}
	}
	return nil
}

// withSuggestions turns an unknown-word error into the text of a warning, with its
// suggestions. A message about several words holds them already.
func withSuggestions(e *errs.Error, words int) string {
	if words == 1 && len(e.Suggestions) > 0 {
		return e.Message + " (" + syntax.Either(e.Suggestions) + "?)"
	}
	return e.Message
}

// checkNewCards is checkLacking for a board with new cards. It also warns of those that the model
// knows only in another form.
func checkNewCards(c *stmt.Call, b *board, cards ...string) error {
	for _, card := range cards {
		if term, ok := b.view.Recognize(card); ok {
			if err := c.Accept(syntax.Word{Text: card}, term); err != nil {
				return err
			}
		}
	}
	return checkLacking(c, b)
}

// inPlay counts the cards that are not covered.
func (b *board) inPlay() (n int) {
	for _, revealed := range b.Revealed {
		if !revealed {
			n++
		}
	}
	return n
}

// resolveClue looks a clue up. Unlike other words it may have its spelling corrected, or have no vector.
func resolveClue(c *stmt.Call, v *stmt.View, word syntax.Word) (solve.Term, error) {
	if term, ok := v.Recognize(word.Text); ok {
		return term, c.Accept(word, term)
	}
	term, ok := codenames.ResolveClue(v.Space, word.Text)
	if ok {
		c.Warn("%q is not in the model; reading it as %s", word.Text, strings.Join(prose.Quoted(term.Keys), " and "))
	}
	return term, nil
}
