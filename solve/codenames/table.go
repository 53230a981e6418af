package codenames

import (
	"cmp"
	"context"
	"iter"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/sampleuv"

	"github.com/cluedb/cluedb/solve"
)

// A Table has computer players make the moves of a game.
type Table struct {
	Game *Game
	// Space is the model that the game's cards were looked up in.
	Space *solve.Space
	// Seat returns the strategy of a team's spymaster or guesser, or nil where a person plays.
	Seat func(by Side, guesser bool) (Strategy, error)
	// Prepare, unless nil, adjusts each request for a clue.
	Prepare func(by Side, req *Request)
	// Luck, unless it is or returns nil, makes a team's guesser draw its picks by their
	// probabilities, as people vary. A guesser with its spymaster's model would hardly ever err.
	Luck func(by Side, guesser Strategy) rand.Source

	// A simulation's guesser has a model of its own, and so its own copy of the game.
	guesserSpace *solve.Space
	guesserGame  *Game
}

// A Move is what one computer player did.
type Move struct {
	By Side
	// Guessing tells a guesser's move from a spymaster's.
	Guessing bool
	// Clue is the spymaster's. It has no word if none was found.
	Clue Clue
	// Touched lists the cards that the guesser revealed.
	Touched []int
	// Passed says that the player ended the turn, rather than the rules.
	Passed bool
}

// Play makes moves and yields each, until the game is over, a person is to move, or a
// player fails.
func (t *Table) Play(ctx context.Context) iter.Seq2[Move, error] {
	return func(yield func(Move, error) bool) {
		for t.Game.Winner() == Unknown {
			move := Move{By: t.Game.Playing, Guessing: t.Game.guessing}
			player, err := t.Seat(move.By, move.Guessing)
			switch {
			case err != nil:
			case player == nil:
				return
			case move.Guessing:
				err = t.guess(ctx, player, &move)
			default:
				err = t.give(ctx, player, &move)
			}
			if move.Passed {
				t.each((*Game).Pass)
			}
			err = cmp.Or(err, ctx.Err())
			if !yield(move, err) || err != nil {
				return
			}
		}
	}
}

// each makes a move in every copy of the game.
func (t *Table) each(move func(*Game)) {
	move(t.Game)
	if t.guesserGame != nil {
		move(t.guesserGame)
	}
}

func (t *Table) give(ctx context.Context, spymaster Strategy, move *Move) error {
	req, _ := t.Game.Request(move.By)
	if t.Prepare != nil {
		t.Prepare(move.By, &req)
	}
	clues, err := spymaster.Clues(ctx, t.Space, req)
	if err != nil || len(clues) == 0 {
		move.Passed = err == nil
		return err
	}
	move.Clue = clues[0]
	word, n := move.Clue.Word, len(move.Clue.Targets)
	if t.guesserGame == nil {
		t.Game.Give(move.By, Hear(t.Space, word), n)
		return nil
	}
	// A simulation measures what the models know, so it corrects no spelling.
	meant, _ := known(t.Space, word)
	heard, _ := known(t.guesserSpace, word)
	t.Game.Give(move.By, meant, n)
	t.guesserGame.Give(move.By, heard, n)
	return nil
}

// Hear looks a clue up for [Game.Give], as [ResolveClue] does. The term has no vector if the
// model has none of any use.
func Hear(space *solve.Space, word string) solve.Term {
	if term, ok := ResolveClue(space, word); ok && solve.Length(term.Vector) > 0 {
		return term
	}
	return solve.Term{Typed: word}
}

// guess touches the guesser's picks for as long as the turn lasts.
func (t *Table) guess(ctx context.Context, guesser Strategy, move *Move) error {
	turn, indexes, _ := cmp.Or(t.guesserGame, t.Game).Turn()
	guesses, err := guesser.Guess(ctx, cmp.Or(t.guesserSpace, t.Space), turn)
	if err != nil {
		return err
	}
	picks := slices.DeleteFunc(slices.Clone(guesses), func(g Guess) bool { return !g.Pick })
	if t.Luck != nil {
		if luck := t.Luck(move.By, guesser); luck != nil {
			picks = drawPicks(guesses, turn.N, luck)
		}
	}
	for i := 0; i < len(picks) && t.Game.guessing; i++ {
		card := indexes[picks[i].Card]
		t.each(func(g *Game) { g.Reveal(card) })
		move.Touched = append(move.Touched, card)
	}
	move.Passed = t.Game.guessing
	return nil
}

// drawPicks samples n guesses by their probabilities, without replacement.
func drawPicks(guesses []Guess, n int, luck rand.Source) (picks []Guess) {
	weights := make([]float64, len(guesses))
	for i, guess := range guesses {
		weights[i] = guess.Probability
	}
	urn := sampleuv.NewWeighted(weights, luck)
	for len(picks) < n {
		i, ok := urn.Take()
		if !ok {
			break
		}
		picks = append(picks, guesses[i])
	}
	return picks
}
