package semantle

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cluedb/cluedb/solve"
)

type cohort struct {
	record
	strays strays
}

// NewCohort returns an agent that keeps the words whose cosines agree with the
// scores, and guesses the most familiar. If none does, it widens its tolerance. It
// needs about three guesses when the game scores with its model, and many otherwise.
func NewCohort(space *solve.Space, opts Options) Agent {
	return &cohort{record: newRecord(space, opts)}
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
	// A few words fit one score by chance, and with a miss forgiven one may fit three.
	if tolerance == rounding && len(guesses)-members[0].misses >= 2+min(members[0].misses, 1) {
		advice.SameModel = 1
		secret := c.vector(members[0].word)
		for _, g := range guesses {
			if score := points(secret, g.vector); math.Abs(score-g.Score) > rounding {
				advice.Suspects = append(advice.Suspects, Suspect{g.Result, rounded(score)})
			}
		}
	}
	if advice.Suggestions = c.choose(members, limit, advice.SameModel == 1); len(advice.Suggestions) == 0 {
		// The word is on the tip of the tongue, so say one that is like it.
		advice.Suggestions, err = c.nearestNew(ctx, c.vector(members[0].word), limit)
	}
	return advice, err
}

// narrowest returns the cohort at the least tolerance that leaves it a member.
func (c *cohort) narrowest(ctx context.Context, guesses []guess, tolerance float64) ([]fit, float64, error) {
	// A finer tolerance than this needs exact cosines. Scores that are not ours to the
	// digit are seldom within it, so widening starts there.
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
	if err := c.strays.update(ctx, &c.record, guesses); err != nil {
		return nil, tolerance, err
	}
	for widest := 200 + 10*c.opts.Detuning.Noise; ; tolerance *= 1.5 {
		if fits, err := c.strays.within(ctx, &c.record, tolerance); err != nil || len(fits) > 0 || tolerance > widest {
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
		if total += prior; c.recalls(member.rank) && (i < mostToLookUp || len(recalled) < limit) {
			recalled = append(recalled, Suggestion{member.word, prior})
		}
	}
	slices.SortStableFunc(recalled, byProbability)
	for i := range recalled {
		recalled[i].Probability /= total
	}
	return firstOf(c.english.presentable(recalled, proven), limit)
}
