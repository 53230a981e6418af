package llm

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
)

const guesserInstructions = `You are guessing in Codenames. Your partner gave a "clue" ` +
	`for a "number" of the "cards". The number 0 means that the cards near the clue are not yours. ` +
	`"unfinished" lists earlier clues with cards still to find. ` +
	`A wrong card ends the turn and may lose the game. Name %d to %d of the cards, the surest first. ` +
	`Answer with a JSON object alone. Its "guesses" is the list of those cards.`

type guesses struct{ Guesses []string }

// Guess implements [codenames.Guesser]. The language model picks the cards; their
// similarities and probabilities, and the order of the rest, come from the vectors.
func (s Strategy) Guess(ctx context.Context, space *solve.Space, turn codenames.Turn) ([]codenames.Guess, error) {
	c, err := s.newClient()
	if err != nil {
		return nil, err
	}
	least, most := picksAllowed(turn)
	if most == 0 {
		return ranked(ctx, space, turn, nil)
	}
	var picks []int
	warning, err := c.converse(ctx, guessQuestion(turn, least, most), func(answer string) error {
		decoded, fault := decode(answer, func(g guesses) bool { return g.Guesses != nil })
		if fault != nil {
			return fault
		}
		picks, fault = placesOf(decoded.Guesses, turn.Cards, s.excerpt)
		if fault == nil && len(picks) < least {
			return errors.New("it names no card")
		}
		return fault
	})
	switch {
	case err != nil:
		return nil, err
	case warning == "":
		return ranked(ctx, space, turn, picks[:min(len(picks), most)])
	case s.Warn != nil:
		s.Warn(warning + ", so the fallback strategy guessed")
	}
	return s.fallback().Guess(ctx, space, turn)
}

// picksAllowed offers the extra guess only if an earlier clue gives a reason for it.
func picksAllowed(turn codenames.Turn) (least, most int) {
	extra := min(len(turn.Unfinished), 1)
	switch {
	case turn.ExtraOnly:
		return 0, min(extra, len(turn.Cards))
	case turn.N > 0:
		return 1, min(turn.N+extra, len(turn.Cards))
	}
	return 1, len(turn.Cards)
}

func guessQuestion(turn codenames.Turn, least, most int) question {
	var cards []string
	for _, card := range turn.Cards {
		cards = append(cards, card.Typed)
	}
	slices.Sort(cards) // The order that they were typed in may betray the key.
	data := object{"cards": cards}
	if !turn.ExtraOnly {
		data["clue"], data["number"] = turn.Clue.Typed, turn.N
		if turn.N == codenames.Unlimited {
			data["number"] = "unlimited"
		}
	}
	var unfinished []object
	for _, earlier := range turn.Unfinished {
		unfinished = append(unfinished, object{"clue": earlier.Clue.Typed, "number": earlier.Left})
		data["unfinished"] = unfinished
	}
	return question{
		instructions: fmt.Sprintf(guesserInstructions, least, most),
		data:         data,
		schema:       objectSchema(object{"guesses": listSchema(choiceSchema(cards), least, most)}, "guesses"),
	}
}

// ranked returns every card: the picks in their order, and then the nearest first.
func ranked(ctx context.Context, space *solve.Space, turn codenames.Turn, picks []int) ([]codenames.Guess, error) {
	nearest, err := codenames.Naive{}.Guess(ctx, space, turn)
	if err != nil {
		return nil, err
	}
	all := make([]codenames.Guess, len(picks), len(turn.Cards))
	for _, guess := range nearest {
		place := slices.Index(picks, guess.Card)
		guess.Pick = place >= 0
		if guess.Pick {
			all[place] = guess
		} else {
			all = append(all, guess)
		}
	}
	return all, nil
}
