package codenames

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/internal/listener"
	"github.com/cluedb/cluedb/solve/internal/speaker"
	"github.com/cluedb/cluedb/solve/internal/tact"
)

// Human is the strategy for playing with people. It rests on one model of a listener,
// fitted to people's picks. Its guesser picks as that listener would. Its spymaster gives
// the word and number from which the listener gains most, and prefers the words that
// people say themselves. On an English model both use the association lists.
type Human struct {
	// Risk moves from careful (-1) through the default (0) to bold (1).
	Risk float64
}

func (h Human) risk() float64 {
	if math.IsNaN(h.Risk) {
		return 0
	}
	return min(max(h.Risk, -1), 1)
}

// people holds the fitted models of both roles.
type people struct {
	weights *listener.Weights
	speaker speaker.Speaker
}

func peopleFor(space *solve.Space) people {
	weights := listener.WeightsFor(space)
	return people{weights, speaker.For(weights)}
}

// Clues implements [Spymaster].
func (h Human) Clues(ctx context.Context, space *solve.Space, req Request) ([]Clue, error) {
	return h.clues(ctx, space, req, peopleFor(space))
}

func (h Human) clues(ctx context.Context, space *solve.Space, req Request, p people) ([]Clue, error) {
	usualMost := 4 // as many cards as people can hold in mind
	if lastTurn(req.opponentLeft()) {
		usualMost = MaxTargets
	}
	t, err := newTask(space, req, usualMost)
	if err != nil {
		return nil, err
	}
	s, err := h.newSpymaster(ctx, t, p)
	if err != nil {
		return nil, err
	}
	const usualCandidates, candidatesPerClue = 45, 3
	ratings, err := s.rateCandidates(ctx, usualCandidates+candidatesPerClue*t.Limit)
	if err != nil {
		return nil, err
	}
	return s.best(ctx, ratings), ctx.Err()
}

// A spymaster rates words as clues for one request.
type spymaster struct {
	*task
	people
	payoffs
	listener *listener.Listener
}

func (h Human) newSpymaster(ctx context.Context, t *task, p people) (*spymaster, error) {
	terms := make([]solve.Term, len(t.Cards))
	for i, card := range t.Cards {
		terms[i] = card.Term
	}
	l, err := listener.New(ctx, t.space, p.weights, terms)
	return &spymaster{task: t, people: p, payoffs: usualStakes.payoffsFor(t, h.risk()), listener: l}, err
}

// A rating is a clue, with the reading that its reasons and chance come from.
type rating struct {
	Clue
	choice speaker.Choice
}

// hear returns ratings whose targets are all the team's cards, the likeliest first.
func (s *spymaster) hear(ctx context.Context, words ...solve.Term) ([]*rating, error) {
	readings, err := s.listener.HearAll(ctx, words)
	ratings := make([]*rating, len(readings))
	for i, reading := range readings {
		word := words[i]
		r := &rating{Clue: s.describe(word.Typed, word.Vector)}
		r.choice = speaker.Choice{Word: word.Typed, Rank: s.rankOf(word), Reading: reading}
		reading.SortBySupport(r.Targets)
		ratings[i] = r
	}
	return ratings, err
}

// rankOf returns a word's place by frequency, or 0 if the model does not tell. A word that
// the model lacks is rarer than all that it has.
func (s *spymaster) rankOf(word solve.Term) int {
	if !s.space.Info().ByFrequency {
		return 0
	}
	if len(word.Keys) == 1 {
		if entry, ok := s.space.Get(word.Keys[0]); ok {
			return entry.Rank
		}
	}
	return s.space.Info().Words + 1
}

// keepEligible drops the targets that the word may not be given for.
func (s *spymaster) keepEligible(r *rating) {
	// A word for a people needs a link in the lists, because vectors learn the prejudices of their training text.
	needsLink := s.weights.UsesLists && tact.Of(r.Word) == tact.People
	danger := r.Similarities[max(r.Danger, 0)]
	r.Targets = slices.DeleteFunc(r.Targets, func(card int) bool {
		return !s.meetsLimits(r.Similarities[card], danger) || needsLink && !r.choice.Reading.Linked(card)
	})
}

// chooseNumber keeps as many of a rating's targets as give the highest score.
func (s *spymaster) chooseNumber(r *rating) {
	reading, ordered := r.choice.Reading, r.Targets[:min(len(r.Targets), s.MaxTargets)]
	r.Score = math.Inf(-1)
	for n := s.MinTargets; n <= len(ordered); n++ {
		choice, weights := r.choice, reading.PickWeights(n)
		choice.Targets = ordered[:n:n]
		chance := reading.Chance(weights, choice.Targets, s.bad)
		if n > s.MinTargets && !s.mayExceedMinimum(reading, choice.Targets, chance) {
			continue
		}
		discounted := chance
		for _, card := range choice.Targets {
			if s.weights.UsesLists && !reading.Linked(card) {
				discounted *= usualStakes.unlinked
			}
		}
		score := s.value(weights, choice.Targets, discounted) + float64(n)*s.perAppeal*s.speaker.Appeal(&choice)
		if score > r.Score {
			r.choice, r.Targets, r.Score, r.Chance = choice, choice.Targets, score, chance
		}
	}
}

// mayExceedMinimum reports whether a clue may have more targets than the request needs. That takes a fair chance
// and a reason for every card, unless the game is lost without finding them all now.
func (s *spymaster) mayExceedMinimum(reading *listener.Reading, targets []int, chance float64) bool {
	if lastTurn(s.opponentLeft()) && len(targets) == s.teamSize {
		return true
	}
	unexplained := func(card int) bool { return !reading.Explains(card) }
	return chance >= s.leastChance && !slices.ContainsFunc(targets, unexplained)
}

// best lists the best of the rated clues, for varied groups of cards.
func (s *spymaster) best(ctx context.Context, ratings []*rating) []Clue {
	q, byWord := make(queue, len(ratings)), map[string]*rating{}
	for i, r := range ratings {
		q[i], byWord[r.Word] = candidate{priority: float32(r.Score), word: r.Word}, r
	}
	clues := s.selectClues(ctx, q, ruledOut, func(c candidate) *Clue { return &byWord[c.word].Clue })
	for i, clue := range clues {
		clues[i] = s.explain(byWord[clue.Word])
	}
	return clues
}

// NoReason stands for the reason of a card that had to be named, though nothing links it to the clue.
const NoReason = "no clear link"

// reasonFor returns the listener's reason for a card or, if it has none, a stock phrase.
func reasonFor(reading *listener.Reading, card int) string {
	if reading.Obvious(card) {
		return cmp.Or(reading.Reason(card), "loosely related")
	}
	return cmp.Or(reading.Reason(card), NoReason)
}

// explain adds the reasons and probabilities to a chosen clue.
func (s *spymaster) explain(r *rating) Clue {
	clue, reading := r.Clue, r.choice.Reading
	clue.Targets = slices.Clone(clue.Targets)
	nearestFirst(clue.Targets, clue.Similarities, func(card int) string { return s.Cards[card].Typed })
	for _, card := range clue.Targets {
		clue.Reasons = append(clue.Reasons, reasonFor(reading, card))
	}
	clue.Probabilities = reading.Probabilities(len(clue.Targets))
	return clue
}

// Rate judges a person's own clue for n cards, however bad; [Illegal] says whether
// it may be given. Its targets are the n of the team's cards that a person is likeliest
// to pick, or all if there are fewer. For [Unlimited] they are as many as are worth trying
// for, and for 0 there are none. The request's limits on the clue do not count.
func (h Human) Rate(space *solve.Space, req Request, word solve.Term, n int) (Clue, error) {
	if word.Vector == nil {
		return Clue{}, fmt.Errorf("%w: the model does not know the clue %.60q", ErrRequest, word.Typed)
	}
	if err := checkTerms(space, word); err != nil {
		return Clue{}, err
	}
	if n < Unlimited {
		return Clue{}, fmt.Errorf("%w: a clue for %d cards", ErrRequest, n)
	}
	req = Request{Cards: req.Cards, Race: req.Race, Left: req.Left, OpponentLeft: req.OpponentLeft}
	t, err := newTask(space, req, MaxTargets)
	if err != nil {
		return Clue{}, err
	}
	if n > 0 {
		t.MaxTargets = min(n, t.MaxTargets)
		t.MinTargets = t.MaxTargets
	}
	ctx := context.Background()
	s, err := h.newSpymaster(ctx, t, peopleFor(space))
	if err != nil {
		return Clue{}, err
	}
	heard, err := s.hear(ctx, word)
	if err != nil {
		return Clue{}, err
	}
	r := heard[0]
	if n == 0 {
		r.Targets = nil
	} else {
		s.chooseNumber(r)
	}
	return s.explain(r), nil
}
