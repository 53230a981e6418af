package codenamescmd

import (
	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
)

// A board is a saved game, replayed. Its methods add each move to both the game and the saved form.
type board struct {
	*codenames.Game
	saved *savedBoard
	view  *stmt.View // nil if the words are not looked up
}

func replayBoard(saved *savedBoard, v *stmt.View) *board {
	cards := make([]codenames.Card, len(saved.Cards))
	for i, card := range saved.Cards {
		cards[i].Typed = card.Word
		if !saved.Keyless {
			cards[i].Side = sideNamed(card.Side)
		}
		if v == nil {
			continue
		}
		if term, ok := v.Recognize(card.Word); ok && solve.Length(term.Vector) > 0 {
			cards[i].Term = term
		}
	}
	b := &board{codenames.Begin(cards), saved, v}
	for _, m := range saved.Moves {
		b.apply(m)
	}
	return b
}

func (b *board) apply(m savedMove) {
	// Correcting a card's side changes where its turn ended, but not who moved next.
	by := sideNamed(m.By)
	if _, guessing := b.Current(); guessing && b.Playing != by {
		b.Pass()
	}
	b.Playing = by
	switch m.Do {
	case moveGive, moveHear:
		clue := solve.Term{Typed: m.Clue}
		if b.view != nil {
			clue = codenames.Hear(b.view.Space, m.Clue)
		}
		b.Give(by, clue, m.N)
	case movePass:
		b.Pass()
	case moveReveal:
		card := m.Card - 1
		b.Cards[card].Side = sideNamed(b.saved.Cards[card].Side)
		b.Reveal(card)
	}
}

func (b *board) move(m savedMove) {
	b.saved.Moves = append(b.saved.Moves, m)
	b.apply(m)
}

func (b *board) give(by codenames.Side, clue string, n int) {
	b.move(savedMove{Do: moveGive, By: by.String(), Clue: clue, N: n})
}

func (b *board) reveal(card int) {
	b.move(savedMove{Do: moveReveal, By: b.Playing.String(), Card: card + 1})
}

func (b *board) pass() { b.move(savedMove{Do: movePass, By: b.Playing.String()}) }

// untouchedClue returns the last move, if that is a clue of the team's and no card has been touched for it.
func (b *board) untouchedClue(by codenames.Side) (savedMove, bool) {
	if current, ok := b.Current(); !ok || len(current.Touched) > 0 || current.By != by {
		return savedMove{}, false
	}
	return b.saved.Moves[len(b.saved.Moves)-1], true
}

func (b *board) withoutLastMove() *board {
	b.saved.Moves = b.saved.Moves[:len(b.saved.Moves)-1]
	return replayBoard(b.saved, b.view)
}

func (b *board) over() bool { return b.Winner() != codenames.Unknown }

// role returns the person's, or nothing if the computer takes no part.
func (b *board) role() string {
	if b.saved.Play == nil {
		return ""
	}
	return b.saved.Play.Role
}

// visibleSide returns the name of a card's side, or nothing if the person may not
// know it. Whatever shows a side asks here.
func (b *board) visibleSide(card int) string {
	if !b.Revealed[card] && (b.saved.Keyless || b.role() == operativeRole) {
		return ""
	}
	return b.Cards[card].Side.String()
}

func loadSaved(c *stmt.Call) (*savedBoard, error) {
	saved, err := codenamesGame.Load(c.Games)
	if saved == nil {
		return nil, err
	}
	if err := saved.check(); err != nil {
		return nil, c.Games.Damaged(err)
	}
	return saved, nil
}

// peekAtBoard returns the game without its vectors, or nil if there is none to read.
func peekAtBoard(c *stmt.Call) *board {
	b, _ := loadBoard(c, nil) // A statement that needs the game reports the error.
	return b
}

// loadBoard returns the game, with its words looked up in a model unless that is nil.
func loadBoard(c *stmt.Call, v *stmt.View) (*board, error) {
	saved, err := loadSaved(c)
	if err != nil {
		return nil, err
	}
	if saved == nil {
		return nil, errNoBoard()
	}
	return replayBoard(saved, v), nil
}

// runningBoard returns a game that is not over, in the vectors of the model in use.
func runningBoard(c *stmt.Call) (*board, error) {
	v, err := c.Current()
	if err != nil {
		return nil, err
	}
	return runningBoardIn(c, v)
}

func runningBoardIn(c *stmt.Call, v *stmt.View) (*board, error) {
	b, err := loadBoard(c, v)
	switch {
	case err != nil:
		return nil, err
	case b.over():
		return nil, errs.Invalid("the game is over: %s; UNDO takes back the last move, and BOARD, DEAL or PLAY "+
			"CODENAMES starts another", b.ending())
	case b.role() != "":
		// Fail now: failing only when the computer is to play would reveal that a guess was wrong.
		return b, checkLacking(c, b)
	}
	return b, nil
}
