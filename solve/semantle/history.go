package semantle

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// A history is what an agent has been told of a game.
type history struct {
	opts    Options
	space   *solve.Space
	english *english
	guesses []guess
	// used holds the words not to suggest.
	used map[string]bool
	// neighbourCosines caches, by a word's rank and a place, the cosine of its neighbour there.
	neighbourCosines map[[2]int]float64
}

// A guess is a result for a word that the model has.
type guess struct {
	Result
	key    string
	vector []float32
	traits traits
}

func warmestFirst(a, b guess) int { return cmp.Compare(b.Score, a.Score) }

func newHistory(space *solve.Space, opts Options) history {
	return history{
		opts: opts, space: space, english: newEnglish(space),
		used: map[string]bool{}, neighbourCosines: map[[2]int]float64{},
	}
}

// lookUp forgives case and spelling, but never takes a base form, which would score differently.
func lookUp(space *solve.Space, word string) (store.Entry, error) {
	key, _, ok := space.Key(word)
	entry, _ := space.Get(key)
	if !ok || solve.Length(entry.Vector) == 0 {
		return entry, fmt.Errorf("%w: %.60q", ErrUnknownWord, word)
	}
	return entry, nil
}

// Observe implements [Agent].
func (r *history) Observe(result Result) error {
	if err := result.Validate(); err != nil {
		return err
	}
	entry, err := lookUp(r.space, result.Word)
	if err != nil {
		return err
	}
	// The game tells case apart, so "Turkey" neither rules out "turkey" nor outweighs its score.
	capitalised := result.Word != strings.ToLower(result.Word) && entry.Word == strings.ToLower(entry.Word)
	if !capitalised {
		r.used[entry.Word] = true
	}
	g := guess{result, entry.Word, entry.Vector, r.english.traitsOf(entry.Word, entry.Rank)}
	switch i := slices.IndexFunc(r.guesses, func(old guess) bool { return old.key == g.key }); {
	case i < 0:
		r.guesses = append(r.guesses, g)
	case !capitalised || r.guesses[i].Word == g.Word:
		r.guesses[i] = g
	}
	return nil
}

// Skip implements [Agent].
func (r *history) Skip(word string) {
	if key, _, ok := r.space.Key(word); ok {
		r.used[key] = true
	}
}

// scan is the model's Score, which also visits the words when there is no query.
func (r *history) scan(ctx context.Context, queries [][]float32, in *store.Filter, visit func([]store.Estimate)) error {
	if len(queries) == 0 {
		queries = [][]float32{slices.Repeat([]float32{1}, r.space.Info().Dimensions)}
	}
	return r.space.Score(ctx, queries, in, visit)
}

func (r *history) vector(key string) []float32 {
	entry, _ := r.space.Get(key)
	return entry.Vector
}

func (r *history) search(ctx context.Context, near []float32, limit int, among *store.Filter) ([]store.Match, error) {
	opts := store.SearchOptions{Limit: limit, Filter: among, Engine: r.opts.Engine, Effort: r.opts.Effort}
	return r.space.Search(ctx, near, opts)
}

// misjudged returns the guesses as a detuned agent takes them: each off by an amount
// that stays the same for the whole game.
func (r *history) misjudged() []guess {
	guesses := slices.Clone(r.guesses)
	for i, g := range guesses {
		hash := fnv.New64a()
		hash.Write([]byte(g.key))
		guesses[i].Score += r.opts.Detuning.Noise * rand.New(rand.NewPCG(r.opts.Seed, hash.Sum64())).NormFloat64()
	}
	return guesses
}

// turn returns a seed that differs from one suggestion to the next, and is the same in a replay.
func (r *history) turn() uint64 { return r.opts.Seed + uint64(len(r.guesses)+len(r.used))<<32 }

// recalls reports whether the word of this rank comes to mind on this turn.
func (r *history) recalls(rank int) bool {
	return uniform(r.turn(), rank) >= r.opts.Detuning.Forgetting
}

// uniform returns a word's random number in (0, 1). It needs no state, as words are
// visited in no order.
func uniform(seed uint64, rank int) float64 {
	x := seed*0x9E3779B97F4A7C15 + uint64(rank)*0xD1B54A32D192ED03
	for range 2 {
		x = (x ^ x>>31) * 0xBF58476D1CE4E5B9
	}
	return (float64(x>>12) + 0.5) / (1 << 52)
}

func vectorsOf(guesses []guess) [][]float32 {
	vectors := make([][]float32, len(guesses))
	for i, g := range guesses {
		vectors[i] = g.vector
	}
	return vectors
}

// nearestNew returns the unused words nearest to a point. Words that a detuned agent forgets on this turn
// only fill up a short list.
func (r *history) nearestNew(ctx context.Context, target []float32, limit int) ([]Suggestion, error) {
	for fetch := 4 * (min(max(limit, 0), r.space.Info().Words) + 4); ; fetch *= 4 {
		matches, err := r.search(ctx, target, fetch, r.opts.Candidates)
		if err != nil {
			return nil, err
		}
		var recalled, forgotten []Suggestion
		for _, m := range matches {
			switch {
			case r.used[m.Word], r.english.offensive(m.Word):
			case r.recalls(m.Rank):
				recalled = append(recalled, Suggestion{Word: m.Word})
			default:
				forgotten = append(forgotten, Suggestion{Word: m.Word})
			}
		}
		if len(recalled) >= limit || len(matches) < fetch {
			return firstOf(append(recalled, forgotten...), limit), nil
		}
	}
}

// atRandom draws unused words, the familiar ones more often.
func (r *history) atRandom(ctx context.Context, limit int) ([]Suggestion, error) {
	// Drawing a few to spare costs less than looking every word up.
	const spare = 10
	size := min(max(limit, 0), r.space.Info().Words) + spare
	drawn, err := r.draw(ctx, nil, size, r.turn(), func(store.Estimate) float64 { return 0 })
	var suggestions []Suggestion
	for _, d := range drawn {
		if len(suggestions) < limit && !r.english.offensive(d.word) {
			suggestions = append(suggestions, Suggestion{Word: d.word})
		}
	}
	return suggestions, err
}

// A sample is a word that [history.draw] drew.
type sample struct {
	word                string
	rank                int
	logWeight, priority float64
	// logChance is the log of its probability of being drawn.
	logChance float64
}

// draw samples up to size unused words, each with a weight of its familiarity times
// exp(logLikelihood). It is priority sampling: a heavy word is sure to be drawn, and a
// light one stands in for those that were not.
func (r *history) draw(
	ctx context.Context, queries [][]float32, size int, seed uint64, logLikelihood func(store.Estimate) float64,
) ([]sample, error) {
	size = min(size, r.space.Info().Words)
	var (
		mu        sync.Mutex
		drawn     []sample
		threshold = math.Inf(-1) // the highest priority that was dropped
	)
	trim := func() {
		slices.SortFunc(drawn, func(a, b sample) int {
			return cmp.Or(cmp.Compare(b.priority, a.priority), a.rank-b.rank)
		})
		if len(drawn) > size {
			drawn, threshold = drawn[:size], max(threshold, drawn[size].priority)
		}
	}
	err := r.scan(ctx, queries, r.opts.Candidates, func(estimates []store.Estimate) {
		mu.Lock()
		defer mu.Unlock()
		for _, e := range estimates {
			random, fit := uniform(seed, e.Rank), logLikelihood(e)
			boost := r.english.roughFamiliarity(e.Rank) / random
			// The exponent bounds the logarithm, so most words are dropped without computing one.
			if _, exponent := math.Frexp(boost); fit+float64(exponent)*math.Ln2 <= threshold {
				continue
			}
			if priority := fit + math.Log(boost); priority > threshold && !r.used[e.Word] {
				logWeight := priority + math.Log(random)
				drawn = append(drawn, sample{word: e.Word, rank: e.Rank, logWeight: logWeight, priority: priority})
			}
		}
		if len(drawn) > 2*size {
			trim()
		}
	})
	trim()
	for i := range drawn {
		drawn[i].logChance = min(0, drawn[i].logWeight-threshold)
	}
	return drawn, err
}
