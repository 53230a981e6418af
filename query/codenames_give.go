package query

import (
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
)

var giveStatement = statement{
	verb: "GIVE", parse: parseGive,
	help: help{
		summary: "Say a clue, and have it rated.",
		syntax:  "GIVE clue number|0|UNLIMITED [AS OPPONENT]",
		about: "It starts that team's turn. The clue is rated as `human` rates its own, for the team's likeliest cards, with a warning " +
			"if it is illegal or dangerous; `UNDO` takes it back. No later clue will be a form of it. In a game against the computer, " +
			"an illegal or unknown clue is refused.",
		examples: []string{"BOARD FROM 'board.txt' AS RED", "GIVE theatre 2", "GIVE animal UNLIMITED AS OPPONENT"},
		fields: "One row as for `CLUE`, or none without the key or for a word that the model lacks. " +
			"Summary: that of `REVEAL`, and `illegal` (the reason, or null).",
	},
}

// number = count | "UNLIMITED"
func parseClueNumber(p *syntax.Parser) int {
	if p.Accept("UNLIMITED") {
		return codenames.Unlimited
	}
	return p.Int("the clue's number", 0, syntax.NoMost)
}

// give = word number [ "AS" team ]
func parseGive(p *syntax.Parser) action {
	word := p.Word(syntax.WordSlot)
	named, next := p.Err() == nil, p.Peek()
	n := parseClueNumber(p)
	switch err := p.Err(); {
	case err == nil || !named:
	case next.Kind == syntax.End:
		err.Message = "a clue needs its number, as in: ocean 2"
	case next.Kind == syntax.Bare && !next.IsNumber():
		err.Message = "a clue is one word and a number or UNLIMITED, as in: ocean 2"
	}
	var as syntax.Word
	p.Clauses(asClause(p, teamKeywords, &as))
	return func(c *call) (*Result, error) {
		b, err := c.runningBoard()
		if err != nil {
			return nil, err
		}
		by, err := b.saved.side(as)
		if err != nil {
			return nil, err
		}
		if last, ok := b.untouchedClue(by); ok && last.Do == moveHear {
			b = b.withoutLastMove()
		}
		if err := c.checkGiving(b, by, word, n); err != nil {
			return nil, err
		}
		illegal := b.illegal(word.Text)
		if illegal != "" && b.role() != "" {
			return nil, invalidAt(word.Span, "%q is not a legal clue: %s", word.Text, illegal)
		} else if illegal != "" {
			c.warn("%q is an illegal clue: %s; UNDO takes it back", word.Text, illegal)
		}
		rating, err := c.rate(b, by, word, n)
		if err != nil {
			return nil, err
		}
		from := len(b.saved.Moves)
		b.give(by, word.Text, n)
		state, err := c.finishMove(b, from, "GIVE "+saidAs(word.Text, n))
		if err != nil {
			return nil, err
		}
		rating.Summary, rating.Message, rating.Board = state.Summary, state.Message, state.Board
		rating.note("illegal", unlessEmpty(illegal))
		return rating, nil
	}
}

func (c *call) checkGiving(b *board, by codenames.Side, word syntax.Word, n int) error {
	switch {
	case b.role() == operativeRole:
		return invalid("you are the operative, and the computer gives the clues; REVEAL a card or PASS")
	case b.role() == spymasterRole && by != codenames.Team:
		return invalid("the computer gives the opponent's clues")
	case b.Solo && by != codenames.Team:
		return errNoOpponent()
	case n > maxBoardCards:
		return invalid("a clue cannot be for %d cards; UNLIMITED sets no bound", n)
	}
	if err := checkCardName(word); err != nil {
		return invalidAt(word.Span, "a clue is one word, of 1 to %d characters", maxCardLetters)
	}
	if left := b.Left(by); n > left && !b.saved.Keyless {
		c.warn("the clue is for %s, but %s has only %d left", counted(n, "card"), teamName(by), left)
	}
	// A language model may know a word that the vectors do not.
	if b.role() != "" && c.strategyOr(b.saved.Play.Partner) != "llm" && b.illegal(word.Text) == "" {
		if _, ok := b.view.Recognize(word.Text); !ok {
			return b.view.unknownWords(word)
		}
	}
	return nil
}

// illegal says why a word may not be the clue now, if it may not.
func (b *board) illegal(word string) string {
	var (
		visible []solve.Term
		given   []string
	)
	for i, card := range b.Cards {
		if !b.Revealed[i] {
			visible = append(visible, card.Term)
		}
	}
	for _, clue := range b.Given {
		given = append(given, clue.Clue.Typed)
	}
	return codenames.Illegal(b.view.Space, word, visible, given)
}
