package codenamescmd

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
)

var rateStatement = stmt.Statement{
	Verb: "RATE", Parse: parseRate,
	Help: stmt.Help{
		Summary: "Rate a clue of your own for some cards.",
		Syntax:  "RATE clue FOR (card, …) [AVOID (…)] [NEUTRAL (…)] [ASSASSIN (…)] [ON BOARD] [AS OPPONENT]",
		About: "The clue is rated as `human` rates its own, for all the cards after `FOR`, with a warning if it is " +
			"illegal or dangerous. The lists and `ON BOARD` are those of `CLUE`. Unlike `GIVE`, it starts no turn.",
		Examples: []string{
			"RATE stage FOR (drama, musical) AVOID (afternoon)",
			"BOARD FROM 'board.txt' AS RED", "RATE theatre FOR (drama, musical) ON BOARD",
		},
		Fields: "One row as for `CLUE`. Summary: `model`, `strategy`, `illegal` (the reason, or null).",
	},
}

// rate = word { ("FOR" | "AVOID" | "NEUTRAL" | "ASSASSIN") list | "ON BOARD" | "AS" team }
func parseRate(p *syntax.Parser) stmt.Action {
	const example = "as in RATE ocean FOR (whale, ship)"
	if p.Peek().Is("FOR") && p.PeekSecond().Is("(") {
		p.FailAt(p.Peek().Span, "RATE needs a clue before FOR, "+example)
	}
	word, q := p.Words(syntax.WordSlot, endsClue), &clueCards{verb: "RATE"}
	if p.Peek().IsNumber() {
		p.FailAt(p.Peek().Span, "RATE takes the cards in place of a number, "+example)
	}
	p.Clauses(q.clauses(p)...)
	if !q.listed() {
		p.Require("FOR")
	}
	return func(c *stmt.Call) (*stmt.Result, error) { return rateFor(c, word, q) }
}

func endsClue(t syntax.Token) bool {
	return t.IsNumber() || t.Is("ON") || t.Is("AS") || slices.ContainsFunc(sideKeywords[codenames.Team:], t.Is)
}

func rateFor(c *stmt.Call, word syntax.Word, q *clueCards) (*stmt.Result, error) {
	v, err := c.Current()
	if err != nil {
		return nil, err
	}
	req, err := q.lookUp(c, v)
	if err != nil {
		return nil, err
	}
	n := countSide(req.Cards, codenames.Team)
	if n > codenames.MaxTargets {
		return nil, errs.Limit("a clue is for at most %d cards", codenames.MaxTargets)
	}
	term, err := resolveClue(c, v, word)
	if err != nil {
		return nil, err
	}
	if term.Vector == nil {
		return nil, v.UnknownWords(word)
	}
	var listed []solve.Term // with those that the model lacks
	for _, card := range slices.Concat(q.lists[:]...) {
		listed = append(listed, solve.Term{Typed: card.Text})
	}
	illegal, by := codenames.Illegal(v.Space, word.Text, listed, nil), codenames.Team
	if term.Fit == solve.Respelled {
		illegal = cmp.Or(illegal, codenames.Illegal(v.Space, term.Keys[0], listed, nil))
	}
	if q.usesBoard() {
		b, err := loadBoard(c, v)
		if err != nil {
			return nil, err
		}
		by, _ = b.saved.side(q.as) // The look-up has checked it.
		illegal = cmp.Or(illegal, b.Illegal(b.view.Space, word.Text))
	}
	if illegal != "" {
		c.Warn("%q is an illegal clue: %s", word.Text, illegal)
	}
	result, err := rateClue(c, v, req, term, n, by)
	if err != nil {
		return nil, err
	}
	result.Note("model", c.Model(), "strategy", "human", "illegal", stmt.UnlessEmpty(illegal))
	return result, nil
}

// rateOnBoard returns a table of the clue, which is empty if there is nothing to judge by.
func rateOnBoard(c *stmt.Call, b *board, by codenames.Side, word syntax.Word, n int) (*stmt.Result, error) {
	unrated := clueTable(nil, nil, true)
	unrated.Brief = &stmt.Result{}
	term, err := resolveClue(c, b.view, word)
	if err != nil {
		return nil, err
	}
	if term.Vector == nil {
		c.Warn("%q is not in model %s, so it cannot be rated or guessed at", word.Text, c.Model())
	}
	if term.Vector == nil || b.saved.Keyless {
		return unrated, nil
	}
	if err := checkLacking(c, b); err != nil {
		return nil, err
	}
	req, _ := b.Request(by)
	if countSide(req.Cards, codenames.Team) == 0 {
		return unrated, nil
	}
	return rateClue(c, b.view, req, term, n, by)
}

// rateClue returns a table of a person's clue, and warns if it is a bad one. The request's
// sides are as the team that gives it sees them.
func rateClue(
	c *stmt.Call, v *stmt.View, req codenames.Request, word solve.Term, n int, by codenames.Side,
) (*stmt.Result, error) {
	clue, err := newHuman(c).Rate(v.Space, req, word, n)
	if err != nil {
		return nil, err
	}
	if danger := dangerOf(req.Cards, by, clue); danger != "" {
		c.Warn("%s is dangerous: %s", saidAs(word.Typed, n), danger)
	} else if len(clue.Targets) > 0 && isLongShot(clue) {
		c.Warn("%s is a long shot", saidAs(word.Typed, n))
	}
	return clueTable(req.Cards, []codenames.Clue{clue}, true), nil
}

// dangerOf names the worst card that a guesser may well prefer to a target, with its side
// as the board has it.
func dangerOf(cards []codenames.Card, by codenames.Side, clue codenames.Clue) string {
	miss, odds := likeliestMiss(cards, clue), clue.Probabilities
	if len(clue.Targets) == 0 || miss < 0 {
		return ""
	}
	weakest := slices.MinFunc(clue.Targets, func(a, b int) int { return cmp.Compare(odds[a], odds[b]) })
	compare := func(card int, how string) string {
		side := cards[card].Side
		if by == codenames.Opponent {
			side = side.Other()
		}
		return fmt.Sprintf("%s (%s) is %s %s", cards[card].Typed, side, how, cards[weakest].Typed)
	}
	assassin := likeliestCard(clue, func(card int) bool { return cards[card].Side == codenames.Assassin })
	switch {
	case assassin >= 0 && odds[assassin] >= odds[weakest]:
		return compare(assassin, "a likelier pick than")
	case odds[miss] >= odds[weakest]:
		return compare(miss, "a likelier pick than")
	// The assassin loses the game, so a smaller chance is worth a warning.
	case assassin >= 0 && odds[assassin] >= odds[weakest]/3:
		return compare(assassin, "nearly as likely a pick as")
	}
	return ""
}
