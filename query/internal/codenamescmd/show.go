package codenamescmd

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/solve/codenames"
)

const boardFields = "As for `SHOW BOARD`"

var showBoardStatement = stmt.Statement{
	Verb: "SHOW BOARD", Parse: stmt.Fixed(showBoard),
	Help: stmt.Help{
		Summary:  "Draw the board, and say whose turn it is.",
		Syntax:   "SHOW BOARD",
		About:    "Each card has its side below it, unless you play without the key. A covered card is shaded.",
		Examples: []string{"DEAL", "SHOW BOARD"},
		Fields: "Rows: `word`, `side` (`team`, `opponent`, `neutral` or `assassin`; null if hidden), `revealed`. " +
			"Summary, each null where it does not apply: `turn` and `winner` (`team` or `opponent`), `team_left`, " +
			"`opponent_left`, the clue being guessed as `clue`, `n` (-1 is unlimited) and `guesses_left`, `colour` " +
			"(the team's), `role` (in a game against the computer), `seed` (of a dealt board; an operative gets it " +
			"when the game is over).",
	},
}

func showBoard(c *stmt.Call) (*stmt.Result, error) {
	b, err := loadBoard(c, nil)
	if err != nil {
		return nil, err
	}
	return b.drawn(b.clueHistory()...), nil
}

// told returns the state of the game. Programs get every card, and a person only the news and the score.
func (b *board) told(news ...string) *stmt.Result {
	result := stmt.NewResult("word", "side", "revealed")
	for i, card := range b.Cards {
		result.Add(card.Typed, stmt.UnlessEmpty(b.visibleSide(i)), b.Revealed[i])
	}
	result.Brief, result.Summary = &stmt.Result{}, b.summary()
	result.Message = strings.Join(append(slices.Clone(news), b.standing()), "\n")
	return result
}

// drawn is [board.told], and also shows a person the grid.
func (b *board) drawn(news ...string) *stmt.Result {
	result := b.told(news...)
	result.Brief, result.Board = nil, b.grid()
	return result
}

func (b *board) grid() []stmt.BoardCard {
	cards := make([]stmt.BoardCard, len(b.Cards))
	for i, card := range b.Cards {
		side := b.visibleSide(i)
		cards[i] = stmt.BoardCard{Word: card.Typed, Side: side, Colour: b.saved.colourOf(side), Revealed: b.Revealed[i]}
	}
	return cards
}

func (b *board) summary() stmt.Fields {
	var turn, winner, teamLeft, opponentLeft, clue, n, guesses, seed any
	if b.over() {
		winner = b.Winner().String()
	} else {
		turn = b.Playing.String()
	}
	if !b.saved.Keyless {
		teamLeft, opponentLeft = b.Left(codenames.Team), b.Left(codenames.Opponent)
	}
	if current, ok := b.Current(); ok && !b.over() {
		clue, n = current.Clue.Typed, current.N
		if current.N > 0 {
			guesses = current.GuessesLeft()
		}
	}
	// With the seed, an operative could deal the board again and see the key.
	if b.saved.Seed != nil && (b.role() != operativeRole || b.over()) {
		seed = *b.saved.Seed
	}
	return stmt.Named(
		"turn", turn, "winner", winner, "team_left", teamLeft, "opponent_left", opponentLeft,
		"clue", clue, "n", n, "guesses_left", guesses,
		"colour", stmt.UnlessEmpty(b.saved.Colour), "role", stmt.UnlessEmpty(b.role()), "seed", seed,
	)
}

// saidAs writes a clue as a spymaster says it.
func saidAs(word string, n int) string {
	if n == codenames.Unlimited {
		return word + " unlimited"
	}
	return word + " " + strconv.Itoa(n)
}

// progressOf writes a clue that is being guessed.
func progressOf(clue codenames.Given) string {
	said := saidAs(clue.Clue.Typed, clue.N)
	switch left := clue.GuessesLeft(); {
	case clue.N <= 0 || len(clue.Touched) == 0:
		return said
	case left == 1:
		return said + ", one extra guess left"
	default:
		return fmt.Sprintf("%s, %d to find", said, left-1)
	}
}

// standing says whose turn it is and what is left, or who has won.
func (b *board) standing() string {
	if b.over() {
		return prose.Capitalise(b.ending()) + "."
	}
	turn := prose.Capitalise(teamName(b.Playing)) + " is to play."
	if current, ok := b.Current(); ok {
		turn = fmt.Sprintf("%s is guessing %s.", prose.Capitalise(teamName(b.Playing)), progressOf(current))
	}
	switch {
	case b.saved.Keyless:
		return fmt.Sprintf("%s Found: yours %d, theirs %d.",
			turn, countSide(b.Cards, codenames.Team), countSide(b.Cards, codenames.Opponent))
	case b.Solo:
		return fmt.Sprintf("%s Left: %d.", turn, b.Left(codenames.Team))
	}
	return fmt.Sprintf("%s Left: yours %d, theirs %d.", turn, b.Left(codenames.Team), b.Left(codenames.Opponent))
}

func (b *board) ending() string {
	if loser := b.TouchedAssassin(); loser != codenames.Unknown {
		return fmt.Sprintf("the assassin was touched in %s turn, so %s wins", whose(loser), teamName(b.Winner()))
	}
	return teamName(b.Winner()) + " wins, with all its cards found"
}

// clueHistory lists each team's clues so far.
func (b *board) clueHistory() (lines []string) {
	for _, side := range []codenames.Side{codenames.Team, codenames.Opponent} {
		var clues []string
		for _, given := range b.Given {
			if given.By == side {
				clues = append(clues, saidAs(given.Clue.Typed, given.N))
			}
		}
		if len(clues) > 0 {
			lines = append(lines,
				fmt.Sprintf("%s clues: %s.", prose.Capitalise(whose(side)), strings.Join(clues, ", ")))
		}
	}
	return lines
}

// revealedSince returns the cards that the moves from the given one on have covered, with their sides.
func (b *board) revealedSince(move int) stmt.Fields {
	cards := stmt.Fields{}
	for _, m := range b.saved.Moves[move:] {
		if m.Do == moveReveal {
			cards = append(cards, stmt.Field{Name: b.Cards[m.Card-1].Typed, Value: b.visibleSide(m.Card - 1)})
		}
	}
	return cards
}
