package semantle

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

type gradient struct{ history }

// NewGradient returns an agent that climbs. It finds the guess from which the score rises most steeply to the
// best one, continues a random distance in that direction, and guesses the nearest new word.
func NewGradient(space *solve.Space, opts Options) Agent { return &gradient{newHistory(space, opts)} }

const (
	randomOpenings = 5
	// longestStep is in lengths of a unit vector.
	longestStep = 1.0
)

func (g *gradient) Suggest(ctx context.Context, limit int) (advice Advice, err error) {
	if len(g.guesses) < randomOpenings {
		advice.Suggestions, err = g.atRandom(ctx, limit)
		return advice, err
	}
	nodes := g.misjudged()
	best := slices.MaxFunc(nodes, func(a, b guess) int { return cmp.Compare(a.Score, b.Score) })
	random := rand.New(rand.NewPCG(g.turn(), 0))
	from, length := steepestAscent(nodes, best, random)
	target := make([]float32, len(best.vector))
	solve.AddUnit(target, best.vector, 1)
	if length > 0 {
		step := longestStep * random.Float64() / length
		solve.AddUnit(target, best.vector, step)
		solve.AddUnit(target, from.vector, -step)
		advice.From, advice.Towards = from.Word, best.Word
	}
	advice.Suggestions, err = g.nearestNew(ctx, target, limit)
	return advice, err
}

// steepestAscent returns the guess from which the score rises fastest to best, and its distance. Each guess is
// skipped on half of the turns, or a direction that leads nowhere would be followed for ever.
func steepestAscent(nodes []guess, best guess, random *rand.Rand) (from guess, length float64) {
	const samePlace = 0.01
	steepest := math.Inf(-1)
	for _, node := range nodes {
		distance := math.Sqrt(max(0, 2-2*float64(store.Cosine(node.vector, best.vector))))
		if distance < samePlace || length > 0 && random.IntN(2) == 0 {
			continue
		}
		if slope := (best.Score - node.Score) / distance; slope > steepest {
			from, length, steepest = node, distance, slope
		}
	}
	return from, length
}
