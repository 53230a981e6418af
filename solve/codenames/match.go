package codenames

import (
	"context"
	"slices"
)

// playMatch plays one game of a simulation.
func (s Simulation) playMatch(ctx context.Context, cards []Card) (*Game, Outcome, error) {
	seen := slices.Clone(cards)
	for i := range seen {
		seen[i].Term, _ = known(s.Guesser.Space, seen[i].Typed)
	}
	game := NewGame(cards)
	table := Table{
		Game: game, Space: s.Spymaster.Space, guesserGame: NewGame(seen), guesserSpace: s.Guesser.Space,
		Prepare: s.prepare,
	}
	table.each(func(g *Game) { g.Solo = s.Against == nil })
	var outcome Outcome
	table.Seat = func(by Side, guesser bool) (Strategy, error) {
		switch {
		case by == Opponent:
			return s.Against, nil
		case guesser:
			return s.Guesser.Strategy, nil
		case outcome.Turns == LossScore:
			return nil, nil // The team is out of turns.
		}
		return s.Spymaster.Strategy, nil
	}
	for move, err := range table.Play(ctx) {
		if err != nil {
			return nil, Outcome{}, err
		}
		if move.By == Team {
			outcome.count(move, cards)
		}
	}
	switch {
	case game.Winner() == Team:
		outcome.End = Won
	case game.loser == Team:
		outcome.End = LostToAssassin
	case game.Winner() == Opponent:
		outcome.End = LostToOpponent
	}
	return game, outcome, nil
}

func (s Simulation) prepare(by Side, req *Request) {
	if by == Team {
		req.MinTargets, req.MaxTargets = min(s.MinTargets, req.Left), s.MaxTargets
	}
	if !s.AnyClue && s.Guesser.Space != s.Spymaster.Space {
		req.Candidates = func(word string, _ int) bool {
			_, ok := known(s.Guesser.Space, word)
			return ok
		}
	}
}

// count records a move of the measured team.
func (o *Outcome) count(move Move, cards []Card) {
	if !move.Guessing {
		o.Turns++
	}
	if n := len(move.Clue.Targets); n > 0 {
		o.Clues++
		o.Targets += n
	}
	if move.Passed && len(move.Touched) == 0 {
		o.WastedTurns++
	}
	for _, card := range move.Touched {
		if cards[card].Side == Team {
			o.Found++
		} else {
			o.WrongGuesses++
		}
	}
	if o.Turns == 1 {
		o.FirstTurnCards = o.Found
	}
}
