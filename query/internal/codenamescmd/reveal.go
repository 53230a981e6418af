package codenamescmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve/codenames"
)

const moveFields = boardFields +
	", and in the summary `revealed`: card → side, for those that this statement covered, in order"

var revealStatement = stmt.Statement{
	Verb: "REVEAL", Parse: parseReveal,
	Help: stmt.Help{
		Summary: "Cover the cards that were touched.",
		Syntax:  "REVEAL card, … [AS TEAM|OPPONENT|NEUTRAL|ASSASSIN|RED|BLUE]",
		About: "It works in either team's turn. After a clue, each card counts as a guess, and a wrong or last one " +
			"ends the turn. Without the key, `AS` says what the cards turned out to be; with it, `AS` corrects the " +
			"key.",
		Examples: []string{
			"BOARD FROM 'board.txt' AS RED", "REVEAL drama, musical",
			"BOARD CARDS (drama, bear, ice cream)", "REVEAL ice cream AS NEUTRAL",
		},
		Fields: moveFields + ".",
	},
}

// reveal = (list | card { "," card }) [ "AS" side ]
func parseReveal(p *syntax.Parser) stmt.Action {
	var (
		words []syntax.Word
		as    syntax.Word
	)
	if p.Peek().Is("(") {
		words = p.List(syntax.CardSlot)
	} else {
		for more := true; more; more = p.Accept(",") {
			words = append(words, parseCard(p, syntax.CardSlot, "AS"))
		}
	}
	if len(words) > maxBoardCards {
		p.TooLarge("a board has at most %d cards", maxBoardCards)
	}
	p.Clauses(asClause(p, boardSideKeywords, &as))
	return func(c *stmt.Call) (*stmt.Result, error) {
		b, err := runningBoard(c)
		if err != nil {
			return nil, err
		}
		indexes, err := b.toReveal(b.separate(words), as)
		if err != nil {
			return nil, err
		}
		if as.Text != "" {
			if b, err = withSides(c, b, indexes, as); err != nil {
				return nil, err
			}
		}
		from, news := len(b.saved.Moves), []string{}
		for i, index := range indexes {
			if _, guessing := b.Current(); b.over() || !guessing && b.role() != "" {
				c.Warn("that ended the turn, so this was not touched: %s",
					strings.Join(prose.Quoted(stmt.Pick(b.words(), indexes[i:])), ", "))
				indexes = indexes[:i]
				break
			}
			b.reveal(index)
			news = append(news, fmt.Sprintf("%s is %s.", b.Cards[index].Typed, whose(b.Cards[index].Side)))
		}
		return finishMove(c, b, from, "REVEAL "+strings.Join(stmt.Pick(b.words(), indexes), ", "),
			strings.Join(news, " "))
	}
}

// toReveal returns the indexes of the cards, if the person may reveal them so.
func (b *board) toReveal(words []syntax.Word, as syntax.Word) ([]int, error) {
	indexes, err := b.find(words...)
	switch {
	case b.role() == spymasterRole:
		return nil, errs.Invalid("you are the spymaster, and your operative touches the cards; GIVE a clue")
	case b.role() == operativeRole && as.Text != "":
		return nil, errs.InvalidAt(as.Span, "the computer holds the key, so leave AS out")
	case err != nil:
		return nil, err
	case len(indexes) == 0:
		return nil, errs.Invalid("REVEAL needs at least one card")
	}
	for i, index := range indexes {
		switch card := b.Cards[index]; {
		case b.Revealed[index]:
			return nil, errs.InvalidAt(words[i].Span, "%q is covered already: it is %s", card.Typed, whose(card.Side))
		case slices.Contains(indexes[:i], index):
			return nil, errs.InvalidAt(words[i].Span, "%q is listed twice", card.Typed)
		}
	}
	if b.saved.Keyless && as.Text == "" {
		return nil, errs.Invalid(
			"this board has no key, so say what it turned out to be: add AS TEAM, OPPONENT, NEUTRAL or ASSASSIN")
	}
	return indexes, nil
}

// withSides returns the game with some cards on the side that they turned out to be.
func withSides(c *stmt.Call, b *board, indexes []int, as syntax.Word) (*board, error) {
	side, err := b.saved.side(as)
	if err != nil {
		return nil, err
	}
	for _, index := range indexes {
		if card := b.Cards[index]; card.Side != side && card.Side != codenames.Unknown {
			c.Warn("the key had %q as %s; it is now %s", card.Typed, whose(card.Side), whose(side))
		}
		b.saved.Cards[index].Side = side.String()
	}
	if b.saved.lacksTeam() {
		return nil, errNoTeam()
	}
	corrected := replayBoard(b.saved, b.view)
	if corrected.over() {
		return nil, errs.InvalidAt(as.Span, "with this key the game would be over already; MOVE corrects a key")
	}
	return corrected, nil
}

// finishMove lets the computer reply, keeps the game, and tells what happened from the given move on.
func finishMove(c *stmt.Call, b *board, from int, what string, news ...string) (*stmt.Result, error) {
	replies, err := computerReplies(c, b)
	if err != nil {
		return nil, err
	}
	result := b.told(news...)
	if len(replies) > 0 || b.over() && b.role() != "" {
		result = b.drawn(append(news, replies...)...)
	}
	if b.over() && b.role() == operativeRole && b.saved.Seed != nil {
		result.Message += fmt.Sprintf("\nThe seed was %d, with which DEAL lays these cards out again.", *b.saved.Seed)
	}
	result.Note("revealed", b.revealedSince(from))
	return result, codenamesGame.Save(c.Games, b.saved, what)
}

var passStatement = stmt.Statement{
	Verb: "PASS", Parse: stmt.Fixed(passTurn),
	Help: stmt.Help{
		Summary:  "End the turn.",
		Syntax:   "PASS",
		Examples: []string{"DEAL", "PASS"},
		Fields:   moveFields + ".",
	},
}

func passTurn(c *stmt.Call) (*stmt.Result, error) {
	b, err := runningBoard(c)
	if err != nil {
		return nil, err
	}
	from, news := len(b.saved.Moves), prose.Capitalise(whose(b.Playing))+" turn is over."
	b.pass()
	return finishMove(c, b, from, "PASS", news)
}
