package llm

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
)

// The answer's form is described and not shown, because small models copy an example.
const spymasterInstructions = `You are the spymaster in Codenames. Your partner sees all the cards but not whose ` +
	`they are. Give a clue that leads to several "team" cards, but to no "opponent" or "neutral" card, and never to ` +
	`the "assassin". A clue is one common word in the language of the cards. It is not a card or a "forbidden" ` +
	`word, nor a form or a part of one. Give up to %d different clues, each for %d to %d team cards. ` +
	`Answer with a JSON object alone. Its "clues" is a list of objects, each with the word as "clue" and a list ` +
	`of its cards as "targets".`

// The most clues that are asked for. Past a few, a model only gets slower.
const mostClues = 10

type proposal struct {
	Clue    string
	Targets []string
}

type proposals struct {
	Clues    []proposal
	proposal // Some models answer with one, and no list around it.
}

// Clues implements [codenames.Spymaster]. Scores and chances are those that
// [codenames.Human] gives to the model's words and targets. It does not search, so
// only the fallback has a use for the request's engine and plan.
func (s Strategy) Clues(ctx context.Context, space *solve.Space, req codenames.Request) ([]codenames.Clue, error) {
	c, err := s.newClient()
	if err != nil {
		return nil, err
	}
	r, err := newReferee(s, space, req)
	if err != nil {
		return nil, err
	}
	var clues []codenames.Clue
	warning, err := c.converse(ctx, r.question(), func(answer string) (fault error) {
		clues, fault = r.accept(answer)
		return fault
	})
	if err != nil || warning == "" {
		return clues, err
	}
	clues, err = s.fallback().Clues(ctx, space, req)
	for i, clue := range clues {
		clues[i].Warning = warning + ", so the fallback strategy gave the clue"
		if clue.Warning != "" {
			clues[i].Warning += "; " + clue.Warning
		}
	}
	return clues, err
}

func (r *referee) question() question {
	lists := map[string][]string{}
	for _, card := range r.Cards {
		side := cmp.Or(card.Side, codenames.Opponent).String()
		lists[side] = append(lists[side], card.Typed)
	}
	if forbidden := slices.Concat(r.OtherCards, r.Exclude); len(forbidden) > 0 {
		lists["forbidden"] = forbidden
	}
	const longestClue = 40
	wanted := min(r.Limit, mostClues)
	clue := objectSchema(object{
		"clue":    object{"type": "string", "maxLength": longestClue},
		"targets": listSchema(choiceSchema(lists["team"]), r.MinTargets, r.MaxTargets),
	}, "clue", "targets")
	return question{
		instructions: fmt.Sprintf(spymasterInstructions, wanted, r.MinTargets, r.MaxTargets),
		data:         lists,
		schema:       objectSchema(object{"clues": listSchema(clue, 1, wanted)}, "clues"),
	}
}

// accept returns the good clues of an answer, best first, or if it has none, what
// is wrong with the first.
func (r *referee) accept(answer string) (clues []codenames.Clue, fault error) {
	decoded, err := decode(answer, func(p proposals) bool { return len(p.Clues) > 0 || p.Clue != "" })
	if err != nil {
		return nil, err
	}
	if len(decoded.Clues) == 0 {
		decoded.Clues = []proposal{decoded.proposal}
	}
	var listed []string
	for _, p := range decoded.Clues[:min(len(decoded.Clues), mostClues)] {
		if clue, err := r.judge(p, listed); err != nil {
			fault = cmp.Or(fault, fmt.Errorf(`"%s": %w`, r.excerpt(p.Clue), err))
		} else {
			clues, listed = append(clues, clue), append(listed, clue.Word)
		}
	}
	if len(clues) == 0 {
		return nil, fault
	}
	slices.SortStableFunc(clues, func(a, b codenames.Clue) int { return cmp.Compare(b.Score, a.Score) })
	return clues[:min(len(clues), r.Limit)], nil
}
