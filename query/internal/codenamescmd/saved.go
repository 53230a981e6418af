package codenamescmd

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cluedb/cluedb/query/internal/saves"
	"github.com/cluedb/cluedb/solve/codenames"
)

const codenamesGame saves.Slot[savedBoard] = "codenames"

// A savedBoard is a game of Codenames as it is kept: words as they were typed, and
// moves to replay. It holds no vectors, so any model can go on with it.
type savedBoard struct {
	Cards []savedCard `json:"cards"`
	Moves []savedMove `json:"moves,omitempty"`
	// Keyless means that a card has a side only once it is revealed.
	Keyless bool `json:"keyless,omitempty"`
	// Colour is the team's, "red" or "blue", if the teams are named so.
	Colour string `json:"colour,omitempty"`
	Seed   *int   `json:"seed,omitempty"` // if it was dealt
	// Play is set if the computer takes the other parts.
	Play *savedPlay `json:"play,omitempty"`
}

type savedCard struct {
	Word string `json:"word"`
	Side string `json:"side,omitempty"`
}

// The kinds of move.
const (
	moveGive   = "give"
	moveHear   = "hear" // a clue that GUESS was asked about, which may have been misheard
	moveReveal = "reveal"
	movePass   = "pass"
)

type savedMove struct {
	Do   string `json:"do"`
	By   string `json:"by"`
	Clue string `json:"clue,omitempty"`
	N    int    `json:"n,omitempty"`    // -1 is unlimited
	Card int    `json:"card,omitempty"` // from 1
}

// The person's roles.
const (
	spymasterRole = "spymaster"
	operativeRole = "operative"
)

type savedPlay struct {
	Role string `json:"role"`
	// Partner and Against are strategies. If empty, they follow the setting.
	Partner string `json:"partner,omitempty"`
	Against string `json:"against,omitempty"`
	Model   string `json:"model"` // that the game began with
}

// record notes a move that the computer has made in the game.
func (s *savedBoard) record(move codenames.Move) {
	by := move.By.String()
	if move.Clue.Word != "" {
		s.Moves = append(s.Moves, savedMove{Do: moveGive, By: by, Clue: move.Clue.Word, N: len(move.Clue.Targets)})
	}
	for _, card := range move.Touched {
		s.Moves = append(s.Moves, savedMove{Do: moveReveal, By: by, Card: card + 1})
	}
	if move.Passed {
		s.Moves = append(s.Moves, savedMove{Do: movePass, By: by})
	}
}

// lacksTeam reports whether the key gives the team no card.
func (s *savedBoard) lacksTeam() bool {
	return !s.Keyless && !slices.ContainsFunc(s.Cards, func(card savedCard) bool {
		return sideNamed(card.Side) == codenames.Team
	})
}

// check refuses a saved game that could not be replayed.
func (s *savedBoard) check() error {
	if len(s.Cards) == 0 || len(s.Cards) > maxBoardCards {
		return fmt.Errorf("a board of %d cards", len(s.Cards))
	}
	for _, card := range s.Cards {
		if sideNamed(card.Side) == codenames.Unknown && (card.Side != "" || !s.Keyless) {
			return errors.New("a card has no side")
		}
	}
	for i, m := range s.Moves {
		if by := sideNamed(m.By); by != codenames.Team && by != codenames.Opponent || m.N < codenames.Unlimited ||
			!slices.Contains([]string{moveGive, moveHear, moveReveal, movePass}, m.Do) ||
			m.Do == moveReveal && (m.Card < 1 || m.Card > len(s.Cards)) {
			return fmt.Errorf("move %d cannot be played", i+1)
		}
	}
	if s.Play != nil && (s.Keyless || s.Play.Role != spymasterRole && s.Play.Role != operativeRole) {
		return errors.New("the player has no role")
	}
	return nil
}
