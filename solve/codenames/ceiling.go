package codenames

import (
	"math"
	"sync"

	"github.com/cluedb/cluedb/store"
)

// The ceiling looks pulls up by steps of nearness, rounding in the word's favour.
const (
	stepsPerDeviation = 32
	steps             = 1024
)

type pullTables struct{ pull, dread, clarity, unopposed [steps]float32 }

var tables = sync.OnceValue(func() *pullTables {
	var t pullTables
	for step := range steps {
		nearness := float64(step)/stepsPerDeviation + leastNearness
		t.pull[step], t.dread[step] = float32(pullOf(nearness)), float32(dreadOf(nearness))
		t.clarity[step] = float32(clarityOf(nearness))
		// The chance that a card is found when only the rival stands in its way.
		t.unopposed[step] = t.clarity[step] * t.pull[step] / (t.pull[step] + 1)
	}
	return &t
})

// A screen holds what a ceiling needs, laid out for speed.
type screen struct {
	*pullTables
	// A cosine's step is cosine*stretch + offset.
	stretch, offset float32
	wrongCards      []costlyCard
	deadlyCards     []costlyCard
	// fromSecond holds, by the step of the third card, the worth of the second and the
	// most that is to be expected of the rest.
	fromSecond [steps]float32
}

type costlyCard struct {
	place int32
	cost  float32
}

func newScreen(j *humanJudge) screen {
	s := screen{
		pullTables: tables(),
		stretch:    float32(stepsPerDeviation / j.scale.deviation),
		offset:     float32(stepsPerDeviation * (j.scale.of(0) - leastNearness)),
	}
	for _, card := range j.bad {
		s.wrongCards = append(s.wrongCards, costlyCard{int32(card), float32(j.costs[card])})
		if j.deadly[card] > 0 {
			s.deadlyCards = append(s.deadlyCards, costlyCard{int32(card), float32(j.deadly[card])})
		}
	}
	for step, further := range s.unopposed {
		for i := j.MaxTargets - 1; i > 0; i-- {
			s.fromSecond[step] = s.fromSecond[step]*further + float32(j.gains[i])
		}
	}
	return s
}

func stepAt(position float32) int {
	step := int(position)
	if uint(step) >= steps {
		return min(max(step, 0), steps-1)
	}
	return step
}

// A podium holds the three highest similarities, or 0 for any that is negative. Their
// bits order as they do, and integers compare without branches.
type podium struct{ first, second, third int32 }

func (p podium) with(similarity float32) podium {
	bits := int32(math.Float32bits(similarity))
	return podium{max(p.first, bits), max(p.second, min(p.first, bits)), max(p.third, min(p.second, bits))}
}

func (s *screen) stepOf(bits int32, offset float32) int {
	return stepAt(math.Float32frombits(uint32(bits))*s.stretch + offset)
}

// favour returns the highest offset that a word's targets can have, and the most
// that its familiarity adds to its score.
func (j *humanJudge) favour(e *store.Estimate) (offset, prior float32) {
	const rounding = 1e-3
	rarity := float32(0)
	if j.byFrequency && e.Rank > familiarRank {
		rarity = log2AtMost(float32(e.Rank) / familiarRank)
	}
	return j.screen.offset + e.Slack*j.screen.stretch + 1 - rarity*(doubtOfRarity*stepsPerDeviation), rounding - costOfRarity*rarity
}

// hope is the ceiling with no card to avoid, and with every card after the third
// taken to be as near as that.
func (j *humanJudge) hope(e *store.Estimate) float32 {
	s := &j.screen
	up, prior := j.favour(e)
	var top podium
	for _, similarity := range e.Similarities {
		top = top.with(similarity)
	}
	one, two, gained := s.unopposed[s.stepOf(top.first, up)], s.unopposed[s.stepOf(top.second, up)], s.fromSecond[s.stepOf(top.third, up)]
	return one*(float32(j.gains[0])+two*gained) - (1-one)*float32(j.miss) + prior
}

// ceiling is rate with every doubt resolved in the word's favour. It leaves out
// the worth of a category, as those words are rated in any case.
func (j *humanJudge) ceiling(e *store.Estimate) float32 {
	s, similarities := &j.screen, e.Similarities
	if (j.Threshold != nil || j.Margin != nil) && !j.mayMeetLimits(e) {
		return ruledOut
	}
	stretch := s.stretch
	down := s.offset - e.Slack*stretch
	up, prior := j.favour(e)

	wrong, loss := float32(1), float32(0)
	for _, card := range s.wrongCards {
		pull := s.pull[stepAt(similarities[card.place]*stretch+down)]
		wrong, loss = wrong+pull, loss+pull*card.cost
	}
	for _, card := range s.deadlyCards {
		loss += s.dread[stepAt(similarities[card.place]*stretch+down)] * card.cost
	}

	// Most words fall under the bar even if every card after the nearest is taken
	// to be as near as the second.
	var top podium
	for _, card := range j.team {
		top = top.with(similarities[card])
	}
	if j.roughCeiling(s.stepOf(top.first, up), s.stepOf(top.second, up), wrong, loss)+prior <= j.bar.height() {
		return ruledOut
	}

	var buffer [MaxTargets + 1]float32
	o, best := outlook{stakes: &j.stakes, wrong: float64(wrong), loss: float64(loss), chance: 1}, ruledOut
	for i, similarity := range nearest(buffer[:j.MaxTargets+1], similarities, j.team) {
		step := stepAt(similarity*stretch + up)
		if value := float32(o.add(float64(s.pull[step]), float64(s.clarity[step]))); i+1 >= j.MinTargets && value > best {
			best = value
		}
	}
	return best + prior
}

func (j *humanJudge) roughCeiling(first, second int, wrong, loss float32) float32 {
	s := &j.screen
	chance := s.clarity[first] * s.pull[first] / (s.pull[first] + wrong)
	further := s.clarity[second] * s.pull[second] / (s.pull[second] + wrong)
	var gained float32
	for i := j.MaxTargets - 1; i >= 0; i-- {
		gained = gained*further + float32(j.gains[i])
	}
	mostLoss := float32(j.mostLoss)
	return gained*chance - (1-chance)*float32(j.miss) - loss*mostLoss/(loss+mostLoss*s.pull[first])
}

// mayMeetLimits applies the threshold and the margin to the plain cosines, which
// are the last of the estimates.
func (j *humanJudge) mayMeetLimits(e *store.Estimate) bool {
	cosines, danger := e.Similarities[len(e.Similarities)-len(j.Cards):], float32(-2)
	for _, card := range j.bad {
		danger = max(danger, cosines[card])
	}
	var buffer [MaxTargets + 1]float32
	weakest := nearest(buffer[:j.MinTargets+1], cosines, j.team)[j.MinTargets-1]
	return j.meetsLimits(weakest+e.Slack, danger-e.Slack)
}

// log2AtMost reads the logarithm off the number's bits. It is at most 0.09 too low.
func log2AtMost(x float32) float32 {
	const mantissaBits, exponentBias = 23, 127
	return float32(int32(math.Float32bits(x)-exponentBias<<mantissaBits)) / (1 << mantissaBits)
}
