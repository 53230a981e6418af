package semantle

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/cluedb/cluedb/store"
)

const (
	// lastDigit is the step, in points, to which the game rounds its scores.
	lastDigit = 0.01
	// rounding is how far a score can be from its cosine, with room for float32.
	rounding = 0.52 * lastDigit
)

// A fit is a word whose cosines agree with the scores, but for a few.
type fit struct {
	word         string
	rank, misses int
}

// fits returns, in order of rank, the unused words that are within tolerance of
// each score, or of three in four.
func (r *history) fits(ctx context.Context, guesses []guess, tolerance float64) ([]fit, error) {
	var (
		found []fit
		among = r.opts.Candidates
	)
	// Few words survive the first guesses, so later passes can take more at a time.
	for seen, batch := 0, 6; ; batch *= 3 {
		next := guesses[seen:min(seen+batch, len(guesses))]
		seen += len(next)
		var (
			mu     sync.Mutex
			before = found
		)
		found = nil
		err := r.scan(ctx, vectorsOf(next), among, func(estimates []store.Estimate) {
			var passed []fit
			for _, e := range estimates {
				f := fit{word: e.Word, rank: e.Rank}
				if i, ok := slices.BinarySearchFunc(before, f, byRank); ok {
					f = before[i]
				}
				allowed := (seen + 1) / 4
				f.misses += r.misses(e, next, tolerance, allowed-f.misses)
				if f.misses <= allowed && !r.used[f.word] {
					passed = append(passed, f)
				}
			}
			mu.Lock()
			defer mu.Unlock()
			found = append(found, passed...)
		})
		slices.SortFunc(found, byRank)
		if err != nil || seen == len(guesses) || len(found) == 0 {
			return found, err
		}
		words := make([]string, len(found))
		for i, f := range found {
			words[i] = f.word
		}
		among = r.space.FilterOf(words...)
	}
}

func byRank(a, b fit) int { return cmp.Compare(a.rank, b.rank) }

// misses counts the scores that a word misses, and stops once they are more than
// allowed. It takes exact cosines only where the estimates cannot decide.
func (r *history) misses(e store.Estimate, guesses []guess, tolerance float64, allowed int) (misses int) {
	slack := 100 * float64(e.Slack)
	gap := func(i int) float64 { return math.Abs(100*float64(e.Similarities[i]) - guesses[i].Score) }
	for i := range guesses {
		if gap(i) > tolerance+slack {
			misses++
		}
	}
	var vector []float32
	for i := 0; i < len(guesses) && misses <= allowed; i++ {
		if math.Abs(gap(i)-tolerance) > slack {
			continue
		}
		if vector == nil {
			vector = r.vector(e.Word)
		}
		if math.Abs(points(vector, guesses[i].vector)-guesses[i].Score) > tolerance {
			misses++
		}
	}
	return misses
}

// points returns the unrounded score of one vector when the other is the secret's.
func points(a, b []float32) float64 { return 100 * float64(store.Cosine(a, b)) }

// rounded rounds as the game does. Adding 0 turns -0 into 0.
func rounded(score float64) float64 { return math.Round(score*100)/100 + 0 }
