package codenames

import (
	"math"

	"github.com/cluedb/cluedb/solve/internal/listener"
)

// stakes are what a clue can win and lose, measured in turns. Unlike the listener and the speaker, they are
// set by judgement and not fitted.
type stakes struct {
	found  float64 // the value of each card that is found
	appeal float64 // the value, for each target, of a clue that a person is e times likelier to say

	neutral, opponent, assassin float64 // the cost of picking a card of that side
	// In a game, the other team's card costs opponentGain more, and the assassin costs the game too.
	opponentGain, game float64

	// unlinked discounts the chance for each target that no list links to the clue. The chance is fitted to
	// cards that a person had a reason to mean, and similar vectors are weaker evidence.
	unlinked    float64
	leastChance float64 // the chance that a clue needs to have more targets than the request's minimum
	extraOdds   float64 // the odds that the guesser needs for a pick beyond the clue's number

	// At risk -1, chancePerRisk is added to leastChance, and caution multiplies the costs and extraOdds.
	// At risk 1 they subtract and divide.
	chancePerRisk, caution float64
}

var usualStakes = stakes{
	found: 0.025, appeal: 0.01,
	neutral: 0.006, opponent: 0.02, assassin: 0.4,
	opponentGain: 0.02, game: 2.5,
	unlinked: 0.93, leastChance: 0.46, extraOdds: 3,
	chancePerRisk: 0.29, caution: 3,
}

// winChance returns the probability that a team with so many cards left finds them all
// on its next turn. Zero cards stand for no such team.
func winChance(cardsLeft int) float64 {
	byCardsLeft := []float64{0, 0.9, 0.55, 0.15, 0.03}
	if cardsLeft < 0 || cardsLeft >= len(byCardsLeft) {
		return 0
	}
	return byCardsLeft[cardsLeft]
}

// lastTurn reports whether a team with so many cards left will probably win before the other plays again.
func lastTurn(cardsLeft int) bool { return winChance(cardsLeft) > 0.5 }

// payoffs are the stakes adjusted to one request and one level of risk.
type payoffs struct {
	// perTurn is the value of a turn saved. A clue whose targets are all found saves one for each after the first.
	perCard, perAppeal, perTurn float64
	// allFound is the value of finding all of the team's cards, of which there are teamSize.
	allFound    float64
	teamSize    int
	leastChance float64
	// chancePower is the power to which a chance is raised: above 1 a poor one counts for even less.
	chancePower float64
	wrong       []int     // the cards to avoid
	costs       []float64 // of each of those
}

func (s stakes) payoffsFor(t *task, risk float64) payoffs {
	// On the last turn only finding every card counts, and a mistake costs nothing more. So the other gains and
	// costs are scaled by the probability of a next turn.
	opponentWins := winChance(t.opponentLeft())
	next := 1 - opponentWins
	p := payoffs{
		perCard: next * s.found, perAppeal: s.appeal,
		allFound: opponentWins * s.game, teamSize: max(len(t.team), t.Left),
		leastChance: next * (s.leastChance - risk*s.chancePerRisk), chancePower: 1 - risk/2, wrong: t.bad,
	}
	// Turns count only in a game. A request for one word that covers all the given cards is not one.
	if t.Race || t.MinTargets < len(t.team) {
		p.perTurn, s.opponent, s.assassin = next, s.opponent+s.opponentGain, s.assassin+s.game
	}
	if t.opponentLeft() == 1 {
		s.opponent = s.assassin
	}
	bySide := [...]float64{Unknown: s.opponent, Opponent: s.opponent, Neutral: s.neutral, Assassin: s.assassin}
	for _, card := range t.bad {
		p.costs = append(p.costs, bySide[t.Cards[card].Side]*next*math.Pow(s.caution, -risk))
	}
	return p
}

// value returns the expected gain of a clue, given each card's pick weight and the chance of finding all targets.
func (p *payoffs) value(weights []float64, targets []int, chance float64) float64 {
	wrong, cost := listener.GiveUpWeight, 0.0
	for i, card := range p.wrong {
		wrong, cost = wrong+weights[card], cost+weights[card]*p.costs[i]
	}
	var found float64
	ofTargets := make([]float64, len(targets))
	for i, card := range targets {
		ofTargets[i] = weights[card]
		found += weights[card] / (weights[card] + wrong)
	}
	allFirst := listener.AllFirst(ofTargets, wrong)
	turnsSaved := math.Pow(chance, p.chancePower) * float64(len(targets)-1)
	value := found*p.perCard + turnsSaved*p.perTurn - (1-allFirst)*cost/wrong
	if len(targets) == p.teamSize {
		value += chance * p.allFound
	}
	return value
}
