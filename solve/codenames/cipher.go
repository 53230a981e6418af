package codenames

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// Cipher is the strategy for two programs that share a model. Its clue is the
// word that puts most of the team's cards ahead of every other card, whatever
// the word means, so its own guesser cannot go wrong. The score is the number of
// cards plus half the margin. It always scans: the best words are near no card.
type Cipher struct {
	// Words is the rank of the last word that may be the clue. Zero allows all.
	Words int
}

// Clues implements [Spymaster].
func (c Cipher) Clues(ctx context.Context, space *solve.Space, req Request) ([]Clue, error) {
	t, err := newTask(space, req, MaxTargets)
	if err != nil {
		return nil, err
	}
	candidates, words, err := t.commonest(c.Words)
	if err != nil {
		return nil, err
	}
	t.reportEngine(store.Scan)
	if least := t.targetsByLuck(words); least > t.MinTargets {
		clues, err := t.search(ctx, leadJudge{task: t, least: least}, candidates)
		if err != nil || len(clues) == t.Limit {
			return clues, err
		}
	}
	return t.search(ctx, leadJudge{task: t, least: t.MinTargets}, candidates)
}

// Guess implements [Guesser]. It picks the N nearest cards.
func (Cipher) Guess(ctx context.Context, space *solve.Space, turn Turn) ([]Guess, error) {
	return guessNearest(ctx, space, turn)
}

// targetsByLuck returns a number of targets that plenty of words should reach by chance alone. Asking for that
// many first keeps nearly all other words out of the queue.
func (t *task) targetsByLuck(words int) int {
	const plentyPerClue = 100
	lucky := float64(words)
	for n := range t.MaxTargets {
		lucky *= float64(len(t.team)-n) / float64(len(t.Cards)-n)
		if lucky < plentyPerClue*float64(t.Limit) {
			return n
		}
	}
	return t.MaxTargets
}

// CipherOdds returns the probability that [Cipher] wins in one turn with the
// given number of random vectors, and the bound that no scheme can pass with as
// many words, since a word stands for one set of cards. Both are 0 for a board
// that cannot be.
func CipherOdds(words, cards, team int) (rate, bound float64) {
	if words < 1 || team < 1 || cards < team {
		return 0, 0
	}
	wordsPerSet := float64(words) / combin.GeneralizedBinomial(float64(cards), float64(team))
	return -math.Expm1(-wordsPerSet), min(wordsPerSet, 1)
}

// A leadJudge counts the team's cards that lead: those that a guesser who goes by
// cosine picks before any other. A tie is no lead, as a guesser may break it badly.
type leadJudge struct {
	*task
	least       int // the fewest targets
	onlySayable bool
}

// leadScore halves the margin, which is at most 2, so that it only breaks ties between equal numbers.
func leadScore(n int, margin float32) float64 { return float64(n) + float64(margin)/2 }

func (j leadJudge) upperBound(e *store.Estimate) float32 {
	danger := float32(-1)
	for _, card := range j.bad {
		if similarity := e.Similarities[card]; similarity > danger {
			danger = similarity
		}
	}
	danger -= e.Slack
	leading := 0
	for _, card := range j.team {
		if e.Similarities[card] >= danger-e.Slack {
			leading++
		}
	}
	if leading < j.least {
		return ruledOut
	}
	var buffer [MaxTargets + 1]float32
	best := ruledOut
	for i, similarity := range nearest(buffer[:min(leading, j.MaxTargets)+1], e.Similarities, j.team) {
		similarity += e.Slack
		if i+1 >= j.least && j.meetsLimits(similarity, danger) {
			best = float32(leadScore(i+1, similarity-danger))
		}
	}
	return best
}

func (j leadJudge) rate(c *Clue, entry store.Entry) bool {
	danger := float32(-1)
	if c.Danger >= 0 {
		danger = c.Similarities[c.Danger]
	}
	n := 0
	for _, card := range c.Targets[:j.MaxTargets] {
		if similarity := c.Similarities[card]; similarity > danger && j.meetsLimits(similarity, danger) {
			n++
		}
	}
	if n < j.least || j.onlySayable && !j.language.Sayable(c.Word, entry.Rank) {
		return false
	}
	c.Targets = c.Targets[:n]
	c.Score = leadScore(n, c.Weakest()-danger)
	return true
}
