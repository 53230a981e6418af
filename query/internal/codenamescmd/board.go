package codenamescmd

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cluedb/cluedb/query/internal/boardfile"
	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
)

const (
	maxBoardCards  = 100
	maxCardLetters = 100
)

var boardStatement = stmt.Statement{
	Verb: "BOARD", Parse: parseBoard,
	Help: stmt.Help{
		Summary: "Start a game with the cards on your table.",
		Syntax: "BOARD TEAM (card, …) [OPPONENT (…)] [NEUTRAL (…)] [ASSASSIN (…)] [AS RED|BLUE]\n" +
			"BOARD RED (…) BLUE (…) [NEUTRAL (…)] [ASSASSIN (…)] [AS RED|BLUE]\n" +
			"BOARD CARDS (card, …) [AS RED|BLUE]\nBOARD FROM 'file'|STDIN [AS RED|BLUE]",
		About: "`CARDS` is the operative's view, without the key. `AS` names your team's colour; of `RED` and `BLUE` " +
			"it is otherwise the one with more cards. A file holds labelled lines (`red: ship, opera`), a column for " +
			"each side, `word,side` rows, a bare grid, or JSON. A card that the model lacks stays on the board, with " +
			"a warning. " +
			fmt.Sprintf("A board has at most %d cards of %d characters.", maxBoardCards, maxCardLetters),
		Examples: []string{
			"BOARD TEAM (drama, musical, steel) OPPONENT (bear, baseball) NEUTRAL (money) ASSASSIN (afternoon)",
			"BOARD CARDS (drama, bear, ice cream, steel)", "BOARD FROM 'board.txt' AS BLUE",
		},
		Fields: boardFields + ".",
	},
}

// A layout is the cards of a new board, whose sides may still be colours.
type layout struct {
	cards  []boardfile.Card
	spans  []syntax.Span // of each card
	colour syntax.Word
}

// board = { (side | "CARDS") list | "FROM" input | "AS" colour }
func parseBoard(p *syntax.Parser) stmt.Action {
	var (
		l       layout
		file    stmt.Input
		sources = map[string]bool{}
		clauses []syntax.Clause
	)
	source := func(keyword, kind string, parse func()) {
		clauses = append(clauses, syntax.Clause{Keywords: keyword, Parse: func() {
			sources[kind] = true
			if len(sources) > 1 {
				p.FailAt(p.Peek().Span,
					"a board comes from lists for the sides, from CARDS or from a file, not from two of them")
			}
			parse()
		}})
	}
	list := func(side string) func() {
		return func() {
			for _, word := range stmt.ParseWords(p) {
				l.cards = append(l.cards, boardfile.Card{Word: word.Text, Side: side})
				l.spans = append(l.spans, word.Span)
			}
		}
	}
	for _, keyword := range boardSideKeywords {
		source(keyword, "key", list(strings.ToLower(keyword)))
	}
	source("CARDS", "cards", list(""))
	source("FROM", "file", func() { file = stmt.ParseInput(p) })
	p.Clauses(append(clauses, asClause(p, colourKeywords, &l.colour))...)
	if len(sources) == 0 {
		p.Unexpected()
	}
	return func(c *stmt.Call) (*stmt.Result, error) {
		v, err := c.Current()
		if err != nil {
			return nil, err
		}
		if sources["file"] {
			if err := l.read(c, v, file); err != nil {
				return nil, err
			}
		}
		saved, err := l.board(c)
		if err != nil {
			if sources["file"] {
				err = errs.InFile(file.Word, err)
			}
			return nil, err
		}
		return layOut(c, replayBoard(saved, v), "BOARD")
	}
}

func (l *layout) read(c *stmt.Call, v *stmt.View, file stmt.Input) error {
	text, err := c.ReadText(file)
	if err != nil {
		return err
	}
	read, err := boardfile.Read(text, func(phrase string) bool {
		_, fit, ok := v.Key(phrase)
		return ok && fit == solve.SameWord
	})
	if err != nil {
		return errs.InFile(file.Word, err)
	}
	if len(read.Skipped) > 0 {
		c.Warn("skipped %s, as no part of the board", strings.Join(prose.Quoted(read.Skipped), " and "))
	}
	if n := len(read.Cards); n > usualCards && n <= maxBoardCards && read.Cards[0].Side == "" {
		c.Warn("%s has %d cards, not the usual %d; if a column holds no cards, take it out", file.Text, n, usualCards)
	}
	l.cards, l.spans = read.Cards, make([]syntax.Span, len(read.Cards))
	return nil
}

func (l *layout) board(c *stmt.Call) (*savedBoard, error) {
	switch {
	case len(l.cards) == 0:
		return nil, errs.Invalid("a board needs at least one card")
	case len(l.cards) > maxBoardCards:
		return nil, errs.Limit("a board has at most %d cards, not %d; DEAL WORDS 'file' deals one from a longer list",
			maxBoardCards, len(l.cards))
	}
	hasKey := slices.ContainsFunc(l.cards, func(card boardfile.Card) bool { return card.Side != "" && !card.Revealed })
	lacksSide := slices.ContainsFunc(l.cards, func(card boardfile.Card) bool { return card.Side == "" })
	saved := &savedBoard{Keyless: lacksSide && !hasKey}
	var err error
	if saved.Colour, err = l.teamColour(c); err != nil {
		return nil, err
	}
	seen := map[string]boardfile.Card{}
	for i, card := range l.cards {
		if err := checkCardName(syntax.Word{Text: card.Word, Span: l.spans[i]}); err != nil {
			return nil, err
		}
		switch first, twice := seen[solve.Fold(card.Word)]; {
		case card.Side == "" && (!saved.Keyless || card.Revealed):
			return nil, errs.Invalid("%q has no side, while other cards have", card.Word)
		case twice && first.Side != card.Side:
			return nil, errs.InvalidAt(l.spans[i], "%q is in both %s and %s; a card has one side",
				card.Word, strings.ToUpper(first.Side), strings.ToUpper(card.Side))
		case twice:
			c.Warn("%q is listed twice, and counts once", card.Word)
			continue
		}
		seen[solve.Fold(card.Word)] = card
		if isColour(card.Side) {
			side, _ := saved.side(syntax.Word{Text: card.Side}) // The team's colour is known by now.
			card.Side = side.String()
		}
		saved.Cards = append(saved.Cards, savedCard{card.Word, card.Side})
		if card.Revealed {
			saved.Moves = append(saved.Moves,
				savedMove{Do: moveReveal, By: codenames.Team.String(), Card: len(saved.Cards)})
		}
	}
	if saved.lacksTeam() {
		return nil, errNoTeam()
	}
	return saved, nil
}

func checkCardName(word syntax.Word) error {
	switch {
	case strings.TrimSpace(word.Text) == "":
		return errs.InvalidAt(word.Span, "a card cannot be blank")
	case !utf8.ValidString(word.Text):
		return errs.InvalidAt(word.Span, "a card must be valid UTF-8, which %.60q is not", word.Text)
	case utf8.RuneCountInString(word.Text) > maxCardLetters:
		return errs.At(word.Span, errs.Limit("a card has at most %d characters: %.60q…", maxCardLetters, word.Text))
	}
	return nil
}

// teamColour returns the colour that AS names or else, where the cards have
// colours, that of the team that starts.
func (l *layout) teamColour(c *stmt.Call) (string, error) {
	counts, colour := map[string]int{}, ""
	for _, card := range l.cards {
		counts[card.Side]++
		if isColour(card.Side) && colour == "" {
			colour = card.Side
		}
	}
	switch {
	case colour != "" && counts[boardfile.Team]+counts[boardfile.Opponent] > 0:
		return "", errs.Invalid("name the teams as team and opponent, or as red and blue, but not both ways")
	case colour == "" || l.colour.Text != "":
		return l.colour.Text, nil
	case counts[otherColour(colour)] > counts[colour]:
		colour = otherColour(colour)
	}
	if counts[otherColour(colour)] > 0 {
		c.Warn("your team is taken to be %s; add AS %s if it is not", colour, strings.ToUpper(otherColour(colour)))
	}
	return colour, nil
}
