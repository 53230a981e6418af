package codenames

import (
	"math"

	"github.com/cluedb/cluedb/solve/internal/listener"
)

// stakes are what a clue can win and lose, in turns. They are judgements, where the listener
// and the speaker are fitted.
type stakes struct {
	// found is the worth of each card that is found, and appeal that, for each target, of a
	// clue that a person is e times likelier to say.
	found, appeal float64
	// The costs of a wrong pick, by the card's side.
	neutral, opponent, assassin float64
	// In a game, a clue whose cards are all found also saves a turn for each after the first.
	// gift is then the further cost of finding a card for the other team, and game that of losing.
	gift, game float64
	// indirect scales the chance for each target that no list links to the clue. The chance is
	// fitted to cards that someone had a reason to mean, and here we have only a likeness.
	indirect float64
	// leastChance is what a clue needs for more cards than it has to be for, and sure the odds
	// that the guesser needs for a pick beyond the clue's number.
	leastChance, sure float64
	// For the most careful player, chancePerRisk is added to leastChance, and caution multiplies
	// the costs and sure. For the boldest it is the other way round.
	chancePerRisk, caution float64
}

var usualStakes = stakes{
	found: 0.025, appeal: 0.01,
	neutral: 0.006, opponent: 0.02, assassin: 0.4,
	gift: 0.02, game: 2.5, indirect: 0.93,
	leastChance: 0.46, sure: 3,
	chancePerRisk: 0.29, caution: 3,
}

// threatOf returns the probability that a team with so many cards left finds them all
// on its next turn. Zero cards stand for no such team.
func threatOf(cardsLeft int) float64 {
	byCardsLeft := []float64{0, 0.9, 0.55, 0.15, 0.03}
	if cardsLeft < 0 || cardsLeft >= len(byCardsLeft) {
		return 0
	}
	return byCardsLeft[cardsLeft]
}

// lastTurn reports whether a team with so many cards left will probably win before the other plays again.
func lastTurn(cardsLeft int) bool { return threatOf(cardsLeft) > 0.5 }

// A wager is the stakes as they stand for one request.
type wager struct {
	perCard, perAppeal, perTurn float64
	// allFound is the worth of finding all of the team's cards, of which there are teamSize.
	allFound    float64
	teamSize    int
	leastChance float64
	// doubt is the power to which a chance is raised: above 1 a poor one counts for even less.
	doubt float64
	wrong []int     // the cards to avoid
	costs []float64 // of each of those
}

func (s stakes) on(t *task, risk float64) wager {
	// Cards short of the last one count, and mistakes cost, only if there is a next turn.
	threat := threatOf(t.opponentLeft())
	next := 1 - threat
	w := wager{
		perCard: next * s.found, perAppeal: s.appeal, allFound: threat * s.game, teamSize: max(len(t.team), t.Left),
		leastChance: next * (s.leastChance - risk*s.chancePerRisk), doubt: 1 - risk/2, wrong: t.bad,
	}
	// A request for a word that covers some given cards is no game.
	if t.Race || t.MinTargets < len(t.team) {
		w.perTurn, s.opponent, s.assassin = next, s.opponent+s.gift, s.assassin+s.game
	}
	if t.opponentLeft() == 1 {
		s.opponent = s.assassin
	}
	bySide := [...]float64{Unknown: s.opponent, Opponent: s.opponent, Neutral: s.neutral, Assassin: s.assassin}
	for _, card := range t.bad {
		w.costs = append(w.costs, bySide[t.Cards[card].Side]*next*math.Pow(s.caution, -risk))
	}
	return w
}

// value returns the expected gain of a clue with the given chance, from which a person picks
// cards by their pulls.
func (w *wager) value(pulls []float64, targets []int, chance float64) float64 {
	wrong, cost := listener.NothingFits, 0.0
	for i, card := range w.wrong {
		wrong, cost = wrong+pulls[card], cost+pulls[card]*w.costs[i]
	}
	var found float64
	ofTargets := make([]float64, len(targets))
	for i, card := range targets {
		ofTargets[i] = pulls[card]
		found += pulls[card] / (pulls[card] + wrong)
	}
	allFirst := listener.AllFirst(ofTargets, wrong)
	value := found*w.perCard + math.Pow(chance, w.doubt)*float64(len(targets)-1)*w.perTurn - (1-allFirst)*cost/wrong
	if len(targets) == w.teamSize {
		value += chance * w.allFound
	}
	return value
}
