package semantle

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

type cohort struct {
	history
	misses missTable
}

// NewCohort returns an agent that keeps the words whose cosines agree with the
// scores, and guesses the most familiar. If none does, it widens its tolerance. It
// needs about three guesses when the game scores with its model, and many otherwise.
func NewCohort(space *solve.Space, opts Options) Agent {
	return &cohort{history: newHistory(space, opts)}
}

func (c *cohort) Suggest(ctx context.Context, limit int) (Advice, error) {
	guesses, asked := c.misjudged(), max(c.opts.Detuning.Tolerance, rounding)
	members, tolerance, err := c.narrowest(ctx, guesses, asked)
	if err != nil || len(members) == 0 {
		return Advice{}, err
	}
	advice := Advice{Plausible: len(members)}
	if tolerance > asked {
		advice.Widened = tolerance
	}
	// A word can fit one score by chance, so it takes two exact scores to show that the models are the same, or
	// three if one score is missed.
	if tolerance == rounding && len(guesses)-members[0].misses >= 2+min(members[0].misses, 1) {
		advice.SameModel = 1
		secret := c.vector(members[0].word)
		for _, g := range guesses {
			if score := points(secret, g.vector); math.Abs(score-g.Score) > rounding {
				advice.Suspects = append(advice.Suspects, Suspect{g.Result, rounded(score)})
			}
		}
	}
	advice.Suggestions = c.choose(members, limit, advice.SameModel == 1)
	if len(advice.Suggestions) == 0 {
		// No member was recalled on this turn, so suggest words that are near one.
		advice.Suggestions, err = c.nearestNew(ctx, c.vector(members[0].word), limit)
	}
	return advice, err
}

// narrowest returns the cohort at the least tolerance that leaves it a member.
func (c *cohort) narrowest(ctx context.Context, guesses []guess, tolerance float64) ([]fit, float64, error) {
	// A finer tolerance than this needs exact cosines. Another model's scores are seldom this close, so the
	// widening starts here.
	const coarse = 1
	if tolerance < coarse && len(guesses) > 0 {
		fits, err := c.fits(ctx, guesses, tolerance)
		if err != nil {
			return nil, tolerance, err
		}
		if len(fits) > 0 {
			fewest := slices.MinFunc(fits, func(a, b fit) int { return cmp.Compare(a.misses, b.misses) }).misses
			return slices.DeleteFunc(fits, func(f fit) bool { return f.misses > fewest }), tolerance, nil
		}
		tolerance = coarse
	}
	if err := c.misses.update(ctx, &c.history, guesses); err != nil {
		return nil, tolerance, err
	}
	for widest := 200 + 10*c.opts.Detuning.Noise; ; tolerance *= 1.5 {
		fits, err := c.misses.within(ctx, &c.history, tolerance)
		if err != nil || len(fits) > 0 || tolerance > widest {
			return fits, tolerance, err
		}
	}
}

// choose returns the likeliest members that come to mind.
func (c *cohort) choose(members []fit, limit int, proven bool) []Suggestion {
	const mostToLookUp = 3000
	var (
		recalled []Suggestion
		total    float64
	)
	for i, member := range members {
		prior := c.english.roughFamiliarity(member.rank)
		if i < mostToLookUp {
			prior = math.Exp(c.english.traitsOf(member.word, member.rank).logPrior)
		}
		total += prior
		if c.recalls(member.rank) && (i < mostToLookUp || len(recalled) < limit) {
			recalled = append(recalled, Suggestion{member.word, prior})
		}
	}
	slices.SortStableFunc(recalled, byProbability)
	for i := range recalled {
		recalled[i].Probability /= total
	}
	return firstOf(c.english.presentable(recalled, proven), limit)
}

// A missTable holds by how much each word's cosines miss the scores, so that a new guess or a
// wider tolerance costs little.
type missTable struct {
	seen  []Result
	words []wordMisses // by rank
	// deferred are the guesses that only settled words have been compared with.
	deferred []guess
}

type wordMisses struct {
	word string
	// worst and second are the word's two largest misses, in points.
	worst, second float32
	settled       bool
}

// update takes in the guesses. If many are new, it compares every word with only the warmest, which rule out
// the most, and defers the rest.
func (m *missTable) update(ctx context.Context, r *history, guesses []guess) error {
	const probes = 16
	same := func(old Result, g guess) bool { return old == g.Result }
	corrected := !slices.EqualFunc(m.seen, guesses[:min(len(m.seen), len(guesses))], same)
	if m.words == nil || len(m.deferred) > 0 || corrected {
		last := 0
		for _, rank := range r.space.Words() {
			last = rank
		}
		*m = missTable{words: make([]wordMisses, last+1)}
	} else if len(guesses) == len(m.seen) {
		return nil
	}
	next := slices.Clone(guesses[len(m.seen):])
	for _, g := range next {
		m.seen = append(m.seen, g.Result)
	}
	if len(next) > probes {
		slices.SortStableFunc(next, warmestFirst)
		next, m.deferred = next[:probes], next[probes:]
	}
	return m.compare(ctx, r, next, r.opts.Candidates)
}

func (m *missTable) compare(ctx context.Context, r *history, guesses []guess, among *store.Filter) error {
	scores := make([]float32, len(guesses))
	for i, g := range guesses {
		scores[i] = float32(g.Score)
	}
	err := r.scan(ctx, vectorsOf(guesses), among, func(estimates []store.Estimate) {
		for _, e := range estimates {
			w := &m.words[e.Rank]
			w.word = e.Word
			for i, score := range scores {
				if miss := float32(math.Abs(float64(100*e.Similarities[i] - score))); miss > w.second {
					w.worst, w.second = max(w.worst, miss), min(w.worst, miss)
				}
			}
		}
	})
	if err != nil {
		*m = missTable{}
	}
	return err
}

// settle compares with the deferred guesses the words that may yet be within tolerance.
func (m *missTable) settle(ctx context.Context, r *history, tolerance float64) error {
	if len(m.deferred) == 0 {
		return nil
	}
	var open []string
	for rank := range m.words {
		if w := &m.words[rank]; w.word != "" && !w.settled && float64(w.second) <= tolerance {
			w.settled, open = true, append(open, w.word)
		}
	}
	return m.compare(ctx, r, m.deferred, r.space.FilterOf(open...))
}

// within returns, in order of rank, the unused words that are within tolerance of every
// score or, if there are none and enough scores to tell, of all but one.
func (m *missTable) within(ctx context.Context, r *history, tolerance float64) ([]fit, error) {
	const fewestToForgive = 4
	if err := m.settle(ctx, r, tolerance); err != nil {
		return nil, err
	}
	var all, allButOne []fit
	for rank, w := range m.words {
		switch {
		case w.word == "" || float64(w.second) > tolerance || r.used[w.word]:
		case float64(w.worst) <= tolerance:
			all = append(all, fit{w.word, rank, 0})
		case len(all) == 0 && len(m.seen) >= fewestToForgive:
			allButOne = append(allButOne, fit{w.word, rank, 1})
		}
	}
	if len(all) > 0 {
		return all, nil
	}
	return allButOne, nil
}
