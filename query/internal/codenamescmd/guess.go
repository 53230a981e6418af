package codenamescmd

import (
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
)

var guessStatement = stmt.Statement{
	Verb: "GUESS", Parse: parseGuess,
	Help: stmt.Help{
		Summary: "Rank cards for a clue, as a guesser would.",
		Syntax:  "GUESS [clue [number|UNLIMITED]] [FROM (card, …)] [AS OPPONENT] [USING strategy]",
		About: "Without `FROM` the cards are those left on the board, and without a clue it is the one last given. " +
			"The guesser never sees the key. `human` remembers the team's unfinished clues for its extra guess. On a " +
			"board without the key, `GUESS` also notes the clue as given, in place of one that it noted and no card " +
			"has been touched for. A card that the model lacks is left out, with a warning.",
		Examples: []string{
			"GUESS theatre 2 FROM (drama, afternoon, musical, steel)",
			"BOARD CARDS (drama, afternoon, musical, steel)", "GUESS theatre 2", "REVEAL drama AS TEAM", "GUESS",
		},
		Fields: "Rows, one for every card, best first: `word`, `similarity` (null if the model lacks the card or the " +
			"clue), `probability` (of being picked first), `pick` (whether to touch it this turn), `reason` (what " +
			"links it to the clue, from `human`; or null). Summary: `clue`, `n` (-1 is unlimited), `strategy`, " +
			"`unfinished` (earlier clue → its cards still to find).",
	},
}

type guess struct {
	clue     syntax.Word // empty for the game's
	n        *int
	from     []syntax.Word
	as       syntax.Word
	strategy string
}

// guess = [ word [ number ] ] { "FROM" list | "AS" team | "USING" strategy }
func parseGuess(p *syntax.Parser) stmt.Action {
	q := new(guess)
	first, second := p.Peek(), p.PeekSecond()
	// Any word can be the clue, so a clause is known by its second token.
	startsClause := first.Is("FROM") && second.Is("(") ||
		first.Is("USING") && slices.ContainsFunc(strategyNames, second.Is) ||
		first.Is("AS") && slices.ContainsFunc(teamKeywords, second.Is)
	if !startsClause && p.AtWord(syntax.WordSlot) {
		q.clue = p.Word(syntax.WordSlot)
		p.Expect("a number")
		if p.Peek().IsNumber() || p.Peek().Is("-") || p.Peek().Is("UNLIMITED") {
			q.n = new(parseClueNumber(p))
		}
	}
	p.Clauses(stmt.ListClause(p, "FROM", &q.from), asClause(p, teamKeywords, &q.as),
		strategyClause(p, "USING", &q.strategy))
	return func(c *stmt.Call) (*stmt.Result, error) {
		if q.from != nil {
			return q.fromList(c)
		}
		return q.onBoard(c)
	}
}

func (q *guess) number() int {
	if q.n == nil {
		return 1
	}
	return *q.n
}

func (q *guess) fromList(c *stmt.Call) (*stmt.Result, error) {
	v, err := c.Current()
	switch {
	case err != nil:
		return nil, err
	case q.clue.End == 0:
		return nil, errs.Invalid("GUESS needs a clue before FROM, as in GUESS ocean 2 FROM (ship, bank, whale)")
	case q.as.Text != "":
		return nil, errs.InvalidAt(q.as.Span, "with FROM there are no teams, so leave AS out")
	case len(q.from) == 0:
		return nil, errs.Invalid("FROM needs at least one card")
	}
	clue, err := resolveClue(c, v, q.clue)
	if err != nil {
		return nil, err
	}
	cards, lacking, err := lookUpCards(c, v, [][]syntax.Word{q.from}, nil)
	switch {
	case err != nil:
		return nil, err
	case clue.Vector == nil && strategyOr(c, q.strategy) != "llm":
		return nil, v.UnknownWords(append([]syntax.Word{q.clue}, lacking...)...)
	case len(cards) == 0:
		return nil, v.UnknownWords(lacking...)
	}
	return q.rank(c, v, codenames.Turn{Clue: clue, N: q.number(), Cards: termsOf(cards)}, q.number(), lacking)
}

func (q *guess) onBoard(c *stmt.Call) (*stmt.Result, error) {
	if saved, err := loadSaved(c); saved == nil && err == nil {
		return nil, errs.Invalid("GUESS needs cards: name them with FROM (…), or lay out a board with BOARD or DEAL")
	}
	b, err := runningBoard(c)
	if err != nil {
		return nil, err
	}
	if err := checkLacking(c, b); err != nil {
		return nil, err
	}
	b, noted, err := q.withClue(b)
	if err != nil {
		return nil, err
	}
	current, _ := b.Current()
	word := syntax.Word{Text: current.Clue.Typed, Span: q.clue.Span}
	turn, _, _ := b.Turn()
	if turn.Clue, err = resolveClue(c, b.view, word); err != nil {
		return nil, err
	}
	if turn.Clue.Vector == nil && strategyOr(c, q.strategy) != "llm" {
		return nil, b.view.UnknownWords(word)
	}
	result, err := q.rank(c, b.view, turn, current.N, b.lacking())
	if err != nil {
		return nil, err
	}
	if noted {
		result.Message += "\n" + b.standing()
		err = codenamesGame.Amend(c.Games, b.saved)
	}
	return result, err
}

// withClue returns the game with the statement's clue being guessed, and whether
// to keep it so. With the key, a clue that was not given is only a trial.
func (q *guess) withClue(b *board) (_ *board, keep bool, err error) {
	by, err := b.saved.side(q.as)
	current, guessing := b.Current()
	switch {
	case err != nil:
		return nil, false, err
	case q.clue.End == 0 && !guessing:
		return nil, false, errs.Invalid("no clue is being guessed; name one, as in GUESS ocean 2")
	case q.clue.End == 0, guessing && solve.Fold(q.clue.Text) == solve.Fold(current.Clue.Typed) &&
		(q.n == nil || *q.n == current.N) && (q.as.Text == "" || by == current.By):
		return b, false, nil
	}
	keep = b.saved.Keyless && q.number() <= maxBoardCards && checkCardName(q.clue) == nil
	if last, ok := b.untouchedClue(by); ok {
		b, keep = b.withoutLastMove(), keep && last.Do == moveHear
	}
	b.move(savedMove{Do: moveHear, By: by.String(), Clue: q.clue.Text, N: q.number()})
	return b, keep, nil
}

// rank answers for a clue whose number was said as n. The lacking cards come last.
func (q *guess) rank(
	c *stmt.Call, v *stmt.View, turn codenames.Turn, n int, lacking []syntax.Word,
) (*stmt.Result, error) {
	guesser, err := newStrategy(c, q.strategy)
	if err != nil {
		return nil, err
	}
	if turn.N > len(turn.Cards) {
		c.Warn("the clue is for %d cards, but there %s", turn.N, prose.AreOnly(len(turn.Cards)))
	}
	guesses, err := guesser.Guess(c.Ctx, v.Space, turn)
	if err != nil {
		return nil, err
	}
	result := stmt.NewResult("word", "similarity", "probability", "pick", "reason")
	for _, g := range guesses {
		var similarity any
		if turn.Clue.Vector != nil {
			similarity = g.Similarity
		}
		result.Add(turn.Cards[g.Card].Typed, similarity, g.Probability, g.Pick, stmt.UnlessEmpty(g.Reason))
	}
	for _, card := range lacking {
		result.Add(card.Text, nil, 0.0, false, nil)
	}
	// A whole board's rows push the first ones off a small screen.
	result.Message = "Touch no card."
	if picks := picksOf(guesses); len(picks) > 0 {
		var words []string
		for _, card := range picks {
			words = append(words, turn.Cards[card].Typed)
		}
		result.Message = "Touch " + strings.Join(words, ", then ") + "."
	}
	unfinished, earlier := stmt.Fields{}, []string{}
	for _, u := range turn.Unfinished {
		unfinished = append(unfinished, stmt.Field{Name: u.Clue.Typed, Value: u.Left})
		earlier = append(earlier, u.Clue.Typed+" ("+prose.Count(u.Left, "card")+")")
	}
	if len(earlier) > 0 {
		result.Message += " Unfinished clues: " + strings.Join(earlier, ", ") + "."
	}
	result.Note("clue", turn.Clue.Typed, "n", n, "strategy", strategyOr(c, q.strategy), "unfinished", unfinished)
	return result, nil
}

func picksOf(guesses []codenames.Guess) (cards []int) {
	for _, guess := range guesses {
		if guess.Pick {
			cards = append(cards, guess.Card)
		}
	}
	return cards
}
