package codenames

import (
	"slices"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// Unlimited is the number of a clue that lets the guesser go on for as long as they are right.
const Unlimited = -1

// A Game keeps the rules: whose turn it is, what is covered, and who has won. Its
// sides are as one of the teams sees them. It is not safe for concurrent use.
type Game struct {
	// Cards are all the cards. In a game without the key, set a card's side before
	// revealing it. One that the model lacks has no vector, and is in no request or turn.
	Cards []Card
	// Revealed says which cards are covered.
	Revealed []bool
	// Playing is Team or Opponent.
	Playing Side
	// Solo means that only Team takes turns.
	Solo bool
	// Given lists the clues so far.
	Given []Given

	guessing bool // the last of Given is still being guessed
	loser    Side // who touched the assassin
}

// A Given is a clue that has been said.
type Given struct {
	By Side
	// Clue has no vector if the model lacks the word.
	Clue solve.Term
	// N is the number that was said: 0 or more, or [Unlimited].
	N int
	// Touched lists the cards that were revealed in its turn.
	Touched []int

	found int // of its cards, in its turn or later
}

// GuessesLeft counts the guesses that a clue for at least one card still allows, with the extra one.
func (g Given) GuessesLeft() int { return g.N + 1 - len(g.Touched) }

// NewGame returns a game in which Team is to play.
func NewGame(cards []Card) *Game {
	return &Game{Cards: cards, Revealed: make([]bool, len(cards)), Playing: Team}
}

// Begin returns a game as people would start it with these cards. The team with more cards
// goes first, and if the key gives Opponent none, Team plays alone.
func Begin(cards []Card) *Game {
	g := NewGame(cards)
	g.Solo = g.Left(Unknown) == 0 && g.Left(Opponent) == 0
	if g.Left(Opponent) > g.Left(Team) {
		g.Playing = Opponent
	}
	return g
}

// Illegal says why a word may not be the next clue, or nothing if it may.
func (g *Game) Illegal(space *solve.Space, word string) string {
	var (
		uncovered []solve.Term
		earlier   []string
	)
	for i, card := range g.Cards {
		if !g.Revealed[i] {
			uncovered = append(uncovered, card.Term)
		}
	}
	for _, given := range g.Given {
		earlier = append(earlier, given.Clue.Typed)
	}
	return Illegal(space, word, uncovered, earlier)
}

// Give starts a team's turn with a clue.
func (g *Game) Give(by Side, clue solve.Term, n int) {
	g.Playing, g.guessing = by, true
	g.Given = append(g.Given, Given{By: by, Clue: clue, N: n})
}

// Current returns the clue that is being guessed, if one is.
func (g *Game) Current() (Given, bool) {
	if !g.guessing {
		return Given{}, false
	}
	return g.Given[len(g.Given)-1], true
}

// Reveal covers a card. While a clue is being guessed it counts as a guess, and a
// wrong or last one ends the turn. A card that is covered already changes nothing.
func (g *Game) Reveal(card int) {
	if g.Revealed[card] {
		return
	}
	g.Revealed[card] = true
	side := g.Cards[card].Side
	if side == Assassin && g.loser == Unknown {
		g.loser = g.Playing
	}
	g.credit(card)
	if !g.guessing {
		return
	}
	current := &g.Given[len(g.Given)-1]
	current.Touched = append(current.Touched, card)
	if side != g.Playing || current.N > 0 && current.GuessesLeft() <= 0 || g.Winner() != Unknown {
		g.Pass()
	}
}

// credit counts a card towards the clue that it was most likely meant for: the
// current one, or else the nearest of its team's unfinished ones.
func (g *Game) credit(card int) {
	best, nearest := -1, float32(-2)
	for i, given := range g.Given {
		if given.By != g.Cards[card].Side || given.found >= given.N {
			continue
		}
		if g.guessing && i == len(g.Given)-1 {
			best = i
		} else if given.Clue.Vector != nil && g.Cards[card].Vector != nil {
			if similarity := store.Cosine(given.Clue.Vector, g.Cards[card].Vector); similarity > nearest {
				best, nearest = i, similarity
			}
		}
	}
	if best >= 0 {
		g.Given[best].found++
	}
}

// Pass ends the turn.
func (g *Game) Pass() {
	g.guessing = false
	if !g.Solo {
		g.Playing = g.Playing.Other()
	}
}

// Left counts a side's cards that are not covered.
func (g *Game) Left(side Side) (n int) {
	for i, card := range g.Cards {
		if card.Side == side && !g.Revealed[i] {
			n++
		}
	}
	return n
}

// knownLeft is what everyone at the table knows of a team's cards left. Without the key it
// goes by the usual board, on which the team with the first clue has one card more.
func (g *Game) knownLeft(side Side) int {
	if g.Left(Unknown) == 0 {
		return g.Left(side)
	}
	layout, usual := layouts[len(g.Cards)]
	if !usual {
		return 0
	}
	left := layout[Opponent]
	if g.Given[0].By == side {
		left = layout[Team]
	}
	for i, card := range g.Cards {
		if g.Revealed[i] && card.Side == side {
			left--
		}
	}
	return max(left, 1)
}

// TouchedAssassin returns the team in whose turn the assassin was revealed, or Unknown.
func (g *Game) TouchedAssassin() Side { return g.loser }

// Winner returns Team or Opponent, or Unknown while the game goes on. Without the
// key, only the assassin is known to end it.
func (g *Game) Winner() Side {
	if g.loser != Unknown || g.Left(Unknown) > 0 {
		return g.loser.Other()
	}
	for _, side := range []Side{Team, Opponent} {
		if g.Left(side) == 0 && slices.ContainsFunc(g.Cards, func(c Card) bool { return c.Side == side }) {
			return side
		}
	}
	return Unknown
}

// Request asks for a clue for a team. places holds the index in the game of each of its cards.
func (g *Game) Request(by Side) (req Request, places []int) {
	for i, card := range g.Cards {
		if g.Revealed[i] {
			continue
		}
		if card.Vector == nil {
			req.OtherCards = append(req.OtherCards, card.Typed)
			continue
		}
		if by == Opponent {
			card.Side = card.Side.Other()
		}
		req.Cards, places = append(req.Cards, card), append(places, i)
	}
	for _, given := range g.Given {
		req.Exclude = append(req.Exclude, given.Clue.Typed)
	}
	req.Race, req.Left, req.OpponentLeft = !g.Solo, g.Left(by), g.Left(by.Other())
	return req, places
}

// Turn returns what the guesser of the current clue may know; its number is what
// is left of the clue's. places holds the index in the game of each of its cards. It
// reports false if no clue is being guessed.
func (g *Game) Turn() (turn Turn, places []int, ok bool) {
	current, ok := g.Current()
	if !ok {
		return Turn{}, nil, false
	}
	turn = Turn{Clue: current.Clue, N: current.N}
	if current.N > 0 {
		turn.N -= len(current.Touched)
		turn.ExtraOnly = turn.N == 0
	}
	if !g.Solo {
		turn.Left, turn.OpponentLeft = g.knownLeft(current.By), g.knownLeft(current.By.Other())
	}
	for i, card := range g.Cards {
		if !g.Revealed[i] && card.Vector != nil {
			turn.Cards, places = append(turn.Cards, card.Term), append(places, i)
		}
	}
	for _, given := range g.Given[:len(g.Given)-1] {
		if given.By == current.By && given.found < given.N && given.Clue.Vector != nil {
			turn.Unfinished = append(turn.Unfinished, Unfinished{given.Clue, given.N - given.found})
		}
	}
	return turn, places, true
}
