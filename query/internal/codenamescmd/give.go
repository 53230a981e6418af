package codenamescmd

import (
	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve/codenames"
)

var giveStatement = stmt.Statement{
	Verb: "GIVE", Parse: parseGive,
	Help: stmt.Help{
		Summary: "Say a clue, and have it rated.",
		Syntax:  "GIVE clue number|0|UNLIMITED [AS OPPONENT]",
		About: "It starts that team's turn. The clue is rated as `human` rates its own, for the team's likeliest " +
			"cards, with a warning if it is illegal or dangerous; `UNDO` takes it back. No later clue will be a form " +
			"of it. In a game against the computer, an illegal or unknown clue is refused.",
		Examples: []string{"BOARD FROM 'board.txt' AS RED", "GIVE theatre 2", "GIVE animal UNLIMITED AS OPPONENT"},
		Fields: "One row as for `CLUE`, or none without the key or for a word that the model lacks. " +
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
func parseGive(p *syntax.Parser) stmt.Action {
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
	return func(c *stmt.Call) (*stmt.Result, error) {
		b, err := runningBoard(c)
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
		if err := checkGiving(c, b, by, word, n); err != nil {
			return nil, err
		}
		illegal := b.Illegal(b.view.Space, word.Text)
		if illegal != "" && b.role() != "" {
			return nil, errs.InvalidAt(word.Span, "%q is not a legal clue: %s", word.Text, illegal)
		} else if illegal != "" {
			c.Warn("%q is an illegal clue: %s; UNDO takes it back", word.Text, illegal)
		}
		rating, err := rateOnBoard(c, b, by, word, n)
		if err != nil {
			return nil, err
		}
		from := len(b.saved.Moves)
		b.give(by, word.Text, n)
		state, err := finishMove(c, b, from, "GIVE "+saidAs(word.Text, n))
		if err != nil {
			return nil, err
		}
		rating.Summary, rating.Message, rating.Board = state.Summary, state.Message, state.Board
		rating.Note("illegal", stmt.UnlessEmpty(illegal))
		return rating, nil
	}
}

func checkGiving(c *stmt.Call, b *board, by codenames.Side, word syntax.Word, n int) error {
	switch {
	case b.role() == operativeRole:
		return errs.Invalid("you are the operative, and the computer gives the clues; REVEAL a card or PASS")
	case b.role() == spymasterRole && by != codenames.Team:
		return errs.Invalid("the computer gives the opponent's clues")
	case b.Solo && by != codenames.Team:
		return errNoOpponent()
	case n > maxBoardCards:
		return errs.Invalid("a clue cannot be for %d cards; UNLIMITED sets no bound", n)
	}
	if err := checkCardName(word); err != nil {
		return errs.InvalidAt(word.Span, "a clue is one word, of 1 to %d characters", maxCardLetters)
	}
	if left := b.Left(by); n > left && !b.saved.Keyless {
		c.Warn("the clue is for %s, but %s has only %d left", prose.Count(n, "card"), teamName(by), left)
	}
	// A language model may know a word that the vectors do not.
	if b.role() != "" && strategyOr(c, b.saved.Play.Partner) != "llm" && b.Illegal(b.view.Space, word.Text) == "" {
		if _, ok := b.view.Recognize(word.Text); !ok {
			return b.view.UnknownWords(word)
		}
	}
	return nil
}
