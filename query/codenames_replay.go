package query

import (
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
)

// A board is a saved game, replayed. Its moves change both.
type board struct {
	*codenames.Game
	saved *savedBoard
	view  *view // nil if the words are not looked up
	// toucher is the team that revealed the assassin, if one has.
	toucher codenames.Side
}

func replayBoard(saved *savedBoard, v *view) *board {
	b := &board{saved: saved, view: v}
	cards := make([]codenames.Card, len(saved.Cards))
	for i, card := range saved.Cards {
		if cards[i].Term = b.lookUp(card.Word, (*solve.Space).Recognize); !saved.Keyless {
			cards[i].Side = sideNamed(card.Side)
		}
	}
	b.Game = codenames.NewGame(cards)
	b.Solo = !saved.Keyless && b.Left(codenames.Opponent) == 0
	if b.Left(codenames.Opponent) > b.Left(codenames.Team) {
		b.Playing = codenames.Opponent
	}
	for _, m := range saved.Moves {
		b.apply(m)
	}
	return b
}

// lookUp returns a term with no vector if the model has none for the word.
func (b *board) lookUp(word string, resolve func(*solve.Space, string) (solve.Term, bool)) solve.Term {
	if b.view != nil {
		if term, ok := resolve(b.view.Space, word); ok && solve.Length(term.Vector) > 0 {
			return term
		}
	}
	return solve.Term{Typed: word}
}

func (b *board) apply(m savedMove) {
	// Mending a card's side changes where its turn ended, but not who moved next.
	by := sideNamed(m.By)
	if _, guessing := b.Current(); guessing && b.Playing != by {
		b.Pass()
	}
	switch b.Playing = by; m.Do {
	case moveGive, moveHear:
		b.Give(by, b.lookUp(m.Clue, codenames.ResolveClue), m.N)
	case movePass:
		b.Pass()
	case moveReveal:
		card := m.Card - 1
		if b.Cards[card].Side = sideNamed(b.saved.Cards[card].Side); b.Cards[card].Side == codenames.Assassin {
			b.toucher = by
		}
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

// untouchedClue returns the last move, if that is a clue of the team's.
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

func (c *call) savedBoard() (*savedBoard, error) {
	saved, err := codenamesGame.load(c)
	if saved == nil {
		return nil, err
	}
	if err := saved.check(); err != nil {
		return nil, c.damagedGames(err)
	}
	return saved, nil
}

// peekAtBoard returns the game without its vectors, or nil if there is none to read.
func (c *call) peekAtBoard() *board {
	b, _ := c.board(nil) // A statement that needs the game reports the error.
	return b
}

// board returns the game in the vectors of a model or, given nil, of none.
func (c *call) board(v *view) (*board, error) {
	saved, err := c.savedBoard()
	if err != nil {
		return nil, err
	}
	if saved == nil {
		return nil, errNoBoard()
	}
	return replayBoard(saved, v), nil
}

// runningBoard returns a game that is not over, in the vectors of the model in use.
func (c *call) runningBoard() (*board, error) {
	v, err := c.current()
	if err != nil {
		return nil, err
	}
	return c.runningBoardIn(v)
}

func (c *call) runningBoardIn(v *view) (*board, error) {
	b, err := c.board(v)
	switch {
	case err != nil:
		return nil, err
	case b.over():
		return nil, invalid("the game is over: %s; UNDO takes back the last move, and BOARD, DEAL or PLAY CODENAMES starts another", b.ending())
	case b.role() != "":
		// Failing only once the computer is to play would tell that a guess was wrong.
		return b, c.checkLacking(b)
	}
	return b, nil
}
