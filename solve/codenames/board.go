// Package codenames gives and guesses clues in the game of Codenames.
//
// Look up [Cards] or [Deal] them, then send a [Request] to a [Spymaster] or a [Turn]
// to a [Guesser]. [Human] is both, and the one to use with people; [Naive],
// [Centroid], [Cluster] and [Cipher] are the others. A [Game] keeps the rules, and
// a [Simulation] plays many.
//
// The strategies are safe for concurrent use. A Game is not.
package codenames

import (
	_ "embed"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames/internal/legal"
	"github.com/cluedb/cluedb/store"
)

// A Side says whose a card is, as seen by the team that is to play.
type Side uint8

// The sides. Unknown is what a guesser sees.
const (
	Unknown Side = iota
	Team
	Opponent
	Neutral
	Assassin
)

// String returns the side's name in lower case.
func (s Side) String() string {
	if s > Assassin {
		return fmt.Sprintf("side %d", s)
	}
	return [...]string{"unknown", "team", "opponent", "neutral", "assassin"}[s]
}

// Other swaps Team and Opponent, and leaves any other side as it is.
func (s Side) Other() Side {
	switch s {
	case Team:
		return Opponent
	case Opponent:
		return Team
	}
	return s
}

// A Card is a word on the table.
type Card struct {
	solve.Term
	Side Side
}

// Cards looks up the words of each side, as [solve.Space.Recognize] does. It fails with
// [store.ErrNotFound] for words that the model lacks, and with [ErrRequest] for one
// that comes twice.
func Cards(space *solve.Space, words map[Side][]string) ([]Card, error) {
	var (
		cards   []Card
		unknown []string
		seen    = map[string]bool{}
	)
	for _, side := range slices.Sorted(maps.Keys(words)) {
		for _, word := range words[side] {
			if seen[solve.Fold(word)] {
				return nil, fmt.Errorf("%w: the card %q comes twice", ErrRequest, word)
			}
			seen[solve.Fold(word)] = true
			if term, ok := space.Recognize(word); ok {
				cards = append(cards, Card{term, side})
			} else {
				unknown = append(unknown, word)
			}
		}
	}
	if len(unknown) > 0 {
		return nil, fmt.Errorf("%w: %q", store.ErrNotFound, unknown)
	}
	return cards, nil
}

// checkTerms refuses terms without a vector of the model's width.
func checkTerms(space *solve.Space, terms ...solve.Term) error {
	for _, term := range terms {
		if want := space.Info().Dimensions; len(term.Vector) != want {
			return fmt.Errorf("%w: %.60q has a vector of %d dimensions, but the model has %d",
				ErrRequest, term.Typed, len(term.Vector), want)
		}
	}
	return nil
}

//go:embed deck.txt
var deck string

// Deck returns the built-in English cards.
func Deck() []string { return strings.Fields(deck) }

const teamCards = 9

// layouts holds how many cards each side has, by the size of the board.
var layouts = map[int][Assassin + 1]int{
	25: {Team: teamCards, Opponent: 8, Neutral: 7, Assassin: 1},
	19: {Team: teamCards, Opponent: 9, Assassin: 1},
}

// Deal draws a board of 25 cards (9 of the team's, 8 of the opponent's, 7 neutral
// and the assassin) or of 19 (9, 9 and the assassin), in random order. No card is
// a form of another. The same words and seed always give the same board.
func Deal(words []solve.Term, cards int, seed uint64) ([]Card, error) {
	layout, ok := layouts[cards]
	if !ok {
		return nil, fmt.Errorf("%w: a board has 25 or 19 cards, not %d", ErrRequest, cards)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	var board []Card
	dealt := legal.Set{Language: legal.LanguageOfWords(words)}
	for _, i := range random.Perm(len(words)) {
		if _, related := dealt.Relative(dealt.FormOf(words[i].Typed)); related {
			continue
		}
		dealt.Add(words[i].Typed, words[i].Keys...)
		board = append(board, Card{Term: words[i]})
		if len(board) == cards {
			break
		}
	}
	if len(board) < cards {
		return nil, fmt.Errorf("%w: a board needs %d unrelated words, and there are %d", ErrRequest, cards, len(board))
	}
	places := random.Perm(cards)
	for side, count := range layout {
		for _, place := range places[:count] {
			board[place].Side = Side(side)
		}
		places = places[count:]
	}
	return board, nil
}

// Illegal says why a word may not be said to people as a clue, given the uncovered cards and the clues so far.
// It returns "" if the word is legal.
func Illegal(space *solve.Space, word string, cards []solve.Term, given []string) (reason string) {
	return legal.LanguageOf(space).Reason(word, cards, given)
}
