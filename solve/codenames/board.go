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
	"fmt"

	"github.com/cluedb/cluedb/solve"
)

// A Side says whose a card is, as seen by the team that is to play.
type Side uint8

// The sides. Unknown is what an operative sees.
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
