package codenamescmd

import (
	"slices"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
)

// clueCards holds the clauses with which CLUE and RATE name their cards.
type clueCards struct {
	verb    string
	lists   [codenames.Assassin + 1][]syntax.Word // by side
	onBoard bool
	as      syntax.Word
}

// sideKeywords names the list of each side.
var sideKeywords = [...]string{
	codenames.Team: "FOR", codenames.Opponent: "AVOID", codenames.Neutral: "NEUTRAL", codenames.Assassin: "ASSASSIN",
}

func (q *clueCards) clauses(p *syntax.Parser) (clauses []syntax.Clause) {
	for side := codenames.Team; side <= codenames.Assassin; side++ {
		clauses = append(clauses, stmt.ListClause(p, sideKeywords[side], &q.lists[side]))
	}
	return append(clauses, stmt.FlagClause("ON BOARD", &q.onBoard), asClause(p, teamKeywords, &q.as))
}

// listed reports whether the statement names its targets.
func (q *clueCards) listed() bool { return q.lists[codenames.Team] != nil }

func (q *clueCards) usesBoard() bool { return !q.listed() || q.onBoard || q.as.Text != "" }

// lookUp returns a request for the listed cards, or for those of the game.
func (q *clueCards) lookUp(c *stmt.Call, v *stmt.View) (codenames.Request, error) {
	if q.listed() && len(q.lists[codenames.Team]) == 0 {
		return codenames.Request{}, errs.Invalid("FOR needs at least one card")
	}
	if q.usesBoard() {
		return q.requestOnBoard(c, v)
	}
	if c.Interactive {
		if b := peekAtBoard(c); b != nil && !b.over() {
			c.Warn("%s FOR ignores the game; ON BOARD avoids its cards too, and DROP BOARD puts it away", q.verb)
		}
	}
	cards, lacking, err := lookUpCards(c, v, q.lists[:], sideKeywords[:])
	return codenames.Request{Cards: cards, OtherCards: syntax.Texts(lacking)}, err
}

// requestOnBoard asks for a clue in the game, as the statement's lists change it.
func (q *clueCards) requestOnBoard(c *stmt.Call, v *stmt.View) (req codenames.Request, err error) {
	listed := q.listed()
	if saved, err := loadSaved(c); saved == nil && err == nil && !listed {
		return req, errs.Invalid("CLUE needs cards: name them with FOR (…), or lay out a board with BOARD or DEAL")
	}
	b, err := runningBoardIn(c, v)
	switch {
	case err != nil:
		return req, err
	case b.role() == operativeRole:
		return req, errs.Invalid("you are the operative, and a clue for the board would give the key away; GUESS " +
			"helps with the clue that you have")
	case b.saved.Keyless && !listed:
		return req, errs.Invalid("this board has no key; CLUE FOR (…) ON BOARD names the cards that are yours")
	}
	by, err := b.saved.side(q.as)
	if err != nil {
		return req, err
	}
	if b.Solo && by == codenames.Opponent {
		return req, errNoOpponent()
	}
	if err := checkLacking(c, b); err != nil {
		return req, err
	}
	req, _ = b.Request(by)
	if listed {
		if err := b.narrow(&req, by, q.lists[codenames.Team]); err != nil {
			return req, err
		}
	}
	lists := q.lists
	lists[codenames.Team] = nil
	avoided, lacking, err := lookUpCards(c, b.view, lists[:], sideKeywords[:])
	req.OtherCards = append(req.OtherCards, syntax.Texts(lacking)...)
	for _, card := range avoided {
		index := b.index(card.Typed)
		same := func(word string) bool { return index >= 0 && b.index(word) == index }
		if i := slices.IndexFunc(q.lists[codenames.Team], func(w syntax.Word) bool { return same(w.Text) }); i >= 0 {
			return req, errs.InvalidAt(q.lists[codenames.Team][i].Span,
				"%.60q is in both FOR and %s; a card has one side", card.Typed, sideKeywords[card.Side])
		}
		if i := slices.IndexFunc(req.Cards, func(c codenames.Card) bool { return same(c.Typed) }); i < 0 {
			req.Cards = append(req.Cards, card)
		} else if req.Cards[i].Side != codenames.Assassin {
			req.Cards[i].Side = card.Side
		}
	}
	return req, err
}

// narrow makes a request one for the given cards alone. The team's others do no
// harm if they are touched, so they are not avoided; they still rule out their forms.
func (b *board) narrow(req *codenames.Request, by codenames.Side, words []syntax.Word) error {
	indexes, err := b.find(words...)
	if err != nil {
		return err
	}
	for i, index := range indexes {
		switch card := b.Cards[index]; {
		case b.Revealed[index]:
			return errs.InvalidAt(words[i].Span, "%q is covered already", card.Typed)
		case card.Side != by && !b.saved.Keyless:
			return errs.InvalidAt(words[i].Span, "%q is %s, not %s", card.Typed, whose(card.Side), whose(by))
		case card.Vector == nil:
			return b.view.UnknownWords(words[i])
		}
	}
	wanted, all := stmt.Pick(b.words(), indexes), req.Cards
	req.Cards, req.Race, req.Left = nil, false, 0
	for _, card := range all {
		switch {
		case slices.Contains(wanted, card.Typed):
			card.Side = codenames.Team
		case card.Side == codenames.Team:
			req.OtherCards = append(req.OtherCards, card.Typed)
			continue
		case card.Side == codenames.Unknown:
			card.Side = codenames.Opponent
		}
		req.Cards = append(req.Cards, card)
	}
	return nil
}

// lookUpCards looks up a list of cards for each side, and makes sure that no card is on
// two. keywords names the lists, for messages. An unknown card is left out with a
// warning and returned as lacking, unless it is a target or an assassin.
func lookUpCards(
	c *stmt.Call, v *stmt.View, lists [][]syntax.Word, keywords []string,
) (cards []codenames.Card, lacking []syntax.Word, err error) {
	type identity struct{ spelling, key string }
	var needed []syntax.Word
	sides := map[identity]codenames.Side{}
	for i, list := range lists {
		side := codenames.Side(i)
		for _, word := range list {
			term, known := v.Recognize(word.Text)
			id := identity{spelling: solve.Fold(word.Text)}
			if known {
				id.key = term.Keys[0]
				if err := c.Accept(word, term); err != nil {
					return nil, nil, err
				}
			}
			first, seen := sides[id]
			sides[id] = side
			switch {
			case seen && first != side:
				return nil, nil, errs.InvalidAt(word.Span, "%.60q is in both %s and %s; a card has one side",
					word.Text, keywords[first], keywords[side])
			case seen:
				c.Warn("%q is listed twice, and counts once", word.Text)
			case known:
				cards = append(cards, codenames.Card{Term: term, Side: side})
			case side == codenames.Team, side == codenames.Assassin:
				needed = append(needed, word)
			default:
				lacking = append(lacking, word)
			}
		}
	}
	if len(needed) > 0 {
		return nil, nil, v.UnknownWords(append(needed, lacking...)...)
	}
	if len(lacking) > 0 {
		c.Warn("%s; such a card is left out", withSuggestions(v.UnknownWords(lacking...), len(lacking)))
	}
	return cards, lacking, nil
}

func termsOf(cards []codenames.Card) []solve.Term {
	terms := make([]solve.Term, len(cards))
	for i, card := range cards {
		terms[i] = card.Term
	}
	return terms
}

func countSide(cards []codenames.Card, side codenames.Side) (n int) {
	for _, card := range cards {
		if card.Side == side {
			n++
		}
	}
	return n
}
