package llm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
	"github.com/cluedb/cluedb/solve/lexicon"
)

// A referee checks a language model's clues against the rules and a request.
type referee struct {
	codenames.Request
	space     *solve.Space
	terms     []solve.Term // of Cards
	uncovered []solve.Term // of Cards and OtherCards
	excerpt   func(text string) string
}

func newReferee(s Strategy, space *solve.Space, req codenames.Request) (*referee, error) {
	const usualMostTargets = 4
	r, team := &referee{Request: req, space: space, excerpt: s.excerpt}, 0
	for _, card := range req.Cards {
		r.terms = append(r.terms, card.Term)
		if card.Side == codenames.Team {
			team++
		}
	}
	r.uncovered = slices.Clone(r.terms)
	for _, word := range req.OtherCards {
		r.uncovered = append(r.uncovered, solve.Term{Typed: word})
	}
	r.Limit, r.MinTargets = max(r.Limit, 1), max(r.MinTargets, 1)
	r.MaxTargets = min(cmp.Or(r.MaxTargets, max(r.MinTargets, usualMostTargets)), team, codenames.MaxTargets)
	if r.MinTargets > r.MaxTargets {
		return nil, fmt.Errorf("%w: a clue for %d cards, when at most %d can be",
			codenames.ErrRequest, r.MinTargets, r.MaxTargets)
	}
	return r, nil
}

// judge makes a clue of a proposal, or says what is wrong with it.
func (r *referee) judge(p proposal, listed []string) (clue codenames.Clue, fault error) {
	word, fault := r.lookUp(strings.TrimSpace(p.Clue), listed)
	if fault != nil {
		return clue, fault
	}
	targets, fault := placesOf(p.Targets, r.terms, r.excerpt)
	switch {
	case fault != nil:
		return clue, fault
	case slices.ContainsFunc(targets, func(card int) bool { return r.Cards[card].Side != codenames.Team }):
		return clue, errors.New("every target must be a team card")
	case len(targets) != r.MinTargets && r.MinTargets == r.MaxTargets:
		return clue, fmt.Errorf("it is for %d different cards, not %d", len(targets), r.MinTargets)
	case len(targets) < r.MinTargets || len(targets) > r.MaxTargets:
		return clue, fmt.Errorf("it is for %d different cards, not %d to %d", len(targets), r.MinTargets, r.MaxTargets)
	}
	clue, fault = r.rate(word, targets)
	if fault != nil {
		return clue, fault
	}
	switch margin, contested := clue.Margin(); {
	case r.Threshold != nil && float64(clue.Weakest()) < *r.Threshold:
		return clue, fmt.Errorf("it is too far from the card %q", r.Cards[clue.Targets[len(clue.Targets)-1]].Typed)
	case !contested:
	case r.Margin != nil && float64(margin) < *r.Margin, margin <= 0 && r.Cards[clue.Danger].Side == codenames.Assassin:
		return clue, fmt.Errorf("it is too near the card %q", r.Cards[clue.Danger].Typed)
	case margin <= 0:
		danger := r.Cards[clue.Danger]
		clue.Warning = fmt.Sprintf("dangerous: %s (%s) is nearer than a target", danger.Typed, danger.Side)
	}
	return clue, nil
}

// lookUp returns a legal word as the vectors spell it.
func (r *referee) lookUp(word string, listed []string) (solve.Term, error) {
	key, _, known := r.space.Key(word)
	for _, spelling := range []string{word, cmp.Or(key, word)} {
		if reason := codenames.Illegal(r.space, spelling, r.uncovered, slices.Concat(r.Exclude, listed)); reason != "" {
			return solve.Term{}, errors.New(reason)
		}
	}
	switch entry, _ := r.space.Get(key); {
	case !known || r.Candidates != nil && !r.Candidates(key, entry.Rank):
		return solve.Term{}, errors.New("it is not among the words that can be used")
	case r.space.Profile().English && !lexicon.Sayable(key):
		return solve.Term{}, errors.New("it is not a word that is fit to say")
	default:
		return solve.Term{Typed: key, Keys: []string{key}, Vector: entry.Vector}, nil
	}
}

// rate scores a word for the targets that the model meant. Rate would choose its own
// targets, so it is given a board without the team's other cards.
func (r *referee) rate(word solve.Term, targets []int) (codenames.Clue, error) {
	clue, err := codenames.Human{}.Rate(r.space, r.Request, word, 0)
	if err != nil {
		return clue, err
	}
	narrowed := codenames.Request{Race: r.Race, Left: r.Left, OpponentLeft: r.OpponentLeft}
	for _, card := range targets {
		narrowed.Cards = append(narrowed.Cards, r.Cards[card])
	}
	for _, card := range r.Cards {
		if card.Side != codenames.Team {
			narrowed.Cards = append(narrowed.Cards, card)
		}
	}
	rated, err := codenames.Human{}.Rate(r.space, narrowed, word, len(targets))
	clue.Score, clue.Chance, clue.Reasons = rated.Score, rated.Chance, rated.Reasons
	for _, target := range rated.Targets {
		clue.Targets = append(clue.Targets, targets[target])
	}
	return clue, err
}

// placesOf finds the cards that an answer names, each once.
func placesOf(names []string, cards []solve.Term, excerpt func(string) string) (places []int, fault error) {
	for _, name := range names {
		place := slices.IndexFunc(cards, func(card solve.Term) bool { return card.Typed == name })
		if place < 0 {
			folded := solve.Fold(name)
			place = slices.IndexFunc(cards, func(card solve.Term) bool { return solve.Fold(card.Typed) == folded })
		}
		if place < 0 {
			return nil, fmt.Errorf(`"%s" is not a card`, excerpt(name))
		}
		if !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places, nil
}
