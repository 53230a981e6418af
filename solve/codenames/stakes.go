package codenames

import "math"

// The spymaster's guesser is sharper than people on real turns, whose clues often
// rest on links that the model cannot see. These constants and the stakes are tuned
// on simulated games with guessers on other models.
var (
	toClue = response{midpoint: 1.3, width: 2, sharpness: 6.5}
	// The assassin is feared from farther away.
	toAssassin = response{midpoint: 0.9, width: 2, sharpness: 4.5}

	rivalPull = toClue.pull(0.7, 1)
	// Fear and pull are equal at a nearness of 2.
	dreadPerPull = toClue.pull(2, 1) / toAssassin.pull(2, 1) / rivalPull
)

// Nearness counts only between these.
const leastNearness, mostNearness = -8, 23.9

// pullOf returns a card's pull, where the rival's is 1.
func pullOf(nearness float64) float64 {
	return toClue.pull(min(max(nearness, leastNearness), mostNearness), 1) / rivalPull
}

func dreadOf(nearness float64) float64 {
	return toAssassin.pull(min(max(nearness, leastNearness), mostNearness), 1) * dreadPerPull
}

// clarityOf returns the probability that a person sees a link at all. It keeps a
// clue near nothing from seeming good merely for being nearer nothing else.
func clarityOf(nearness float64) float64 {
	const evenOdds, width = 1.1, 1.4
	return 1 / (1 + math.Exp((evenOdds-min(max(nearness, leastNearness), mostNearness))/width))
}

// worths holds what a turn's first card is worth, its second, its third, and each
// after those. Nearly any clue finds one card, so it is the next that save turns,
// and a long list strains a guesser.
var worths = [...]float64{0.6, 2.3, 1.45, 0.7}

const (
	// Any wrong pick shakes a guesser's trust; these are on top of that.
	costOfMiss     = 0.2
	costOfOpponent = 0.4
	costOfAssassin = 120
	// No turn can lose more than the game.
	worthOfGame = 36
)

// stakes say what a turn can win and lose in a state of the game.
type stakes struct {
	// gains holds the worth of the turn's first card, its second, and so on.
	gains [MaxTargets]float64
	// costs and deadly hold, by card, the cost of its pull and of its dread.
	costs, deadly  []float64
	miss, mostLoss float64
}

// threatTo returns the probability that the other team wins on its next turn.
func threatTo(req Request) float64 {
	byCardsLeft := []float64{0, 0.9, 0.55, 0.15, 0.03}
	if left := req.count(Opponent); req.Race && left < len(byCardsLeft) {
		return byCardsLeft[left]
	}
	return 0
}

func stakesOf(t *task, risk float64) stakes {
	theirs, opponent := t.count(Opponent), costOfOpponent
	if t.Race && theirs > 0 {
		// A team that is behind has less to lose, and one that is ahead more.
		const riskPerCard, mostCards = 0.15, 4
		risk += riskPerCard * float64(min(max(len(t.team)-theirs-1, -mostCards), mostCards))
		opponent *= 3
	}
	// Only if there is a next turn do cards short of the last count, or is there a game to lose.
	threat := threatTo(t.Request)
	caution := (1 - threat) * math.Pow(3, -risk)
	s := stakes{costs: make([]float64, len(t.Cards)), deadly: make([]float64, len(t.Cards)), miss: costOfMiss * caution, mostLoss: worthOfGame * caution}
	for i := range s.gains {
		if s.gains[i] = (1 - threat) * worths[min(i, len(worths)-1)]; i > 0 {
			s.gains[i] *= math.Pow(1.5, risk)
		}
		if i+1 == len(t.team) {
			s.gains[i] += threat * worthOfGame / 2
		}
	}
	for i, card := range t.Cards {
		switch {
		case card.Side == Assassin, card.Side == Opponent && t.Race && theirs == 1:
			s.deadly[i] = costOfAssassin * caution
		case card.Side == Opponent:
			s.costs[i] = opponent * caution
		}
	}
	return s
}

// An outlook values a clue as targets are added to it. The value rises with each
// target's pull and falls with each wrong card's, which a ceiling relies on.
type outlook struct {
	*stakes
	// The wrong cards' pulls with the rival's, and their pulls times their costs.
	wrong, loss float64

	targets int
	// chance is that of finding all so far, and exposure the sum of their inverse pulls.
	chance, gained, exposure float64
}

// add returns the value with one more target.
func (o *outlook) add(pull, clarity float64) float64 {
	o.chance *= clarity * pull / (pull + o.wrong)
	o.gained += o.chance * o.gains[o.targets]
	o.exposure += 1 / pull
	o.targets++
	risked := o.loss * o.exposure
	return o.gained - (1-o.chance)*o.miss - risked*o.mostLoss/(risked+o.mostLoss)
}
