package semantle

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/lexicon"
	"github.com/cluedb/cluedb/store"
)

// A Hint is a word that should be warmer than any guess so far, and is not the secret.
type Hint struct {
	Word string
	// Expected is its likely score, and Warmer the probability that it beats the best.
	Expected, Warmer float64
	// Suspects are as in [Advice].
	Suspects []Suspect
}

// Hint returns a gentle hint: a familiar word a step warmer than the best guess, which is
// neither a likely secret nor a form of one. Its Word is empty if there is none.
func (b *Bayes) Hint(ctx context.Context) (hint Hint, err error) {
	posterior, err := b.infer(ctx, 0)
	if err != nil || len(posterior.hypotheses) == 0 || len(posterior.guesses) == 0 {
		return Hint{}, err
	}
	words, err := b.hintCandidates(ctx, posterior)
	if err != nil || len(words) == 0 {
		return Hint{Suspects: posterior.suspects}, err
	}
	forecasts, err := b.forecasts(ctx, posterior, words)
	var most float64
	for i, f := range forecasts {
		gain := f.mean - posterior.guesses[0].Score/100
		warmer := math.Erfc(-gain/math.Sqrt(2*(f.signal+f.noise))) / 2
		// Being warmer matters most. Among words that surely are, the smallest step gives away the least.
		const step = 0.1
		leap := max(0, gain-step) / step
		if merit := math.Pow(warmer, 8) * math.Exp(f.traits.logPrior/8) / (1 + leap); merit > most {
			hint, most = Hint{Word: words[i], Expected: rounded(100 * min(f.mean, 1)), Warmer: warmer}, merit
		}
	}
	const leastWarmer = 0.05
	if hint.Warmer < leastWarmer {
		hint = Hint{}
	}
	hint.Suspects = posterior.suspects
	return hint, err
}

// hintCandidates returns the words around the likely secrets that give none of them away.
func (b *Bayes) hintCandidates(ctx context.Context, posterior *posterior) (words []string, err error) {
	// A hint skips any word with a 0.3% chance of being the secret, and any form of a word with a 1% chance.
	const neighbours, likely, possible = 300, 0.01, 0.003
	centre := make([]float32, b.space.Info().Dimensions)
	for _, h := range posterior.particles() {
		solve.AddUnit(centre, b.vector(h.word), h.weight)
	}
	if solve.Length(centre) == 0 {
		return nil, nil
	}
	matches, err := b.search(ctx, centre, neighbours+len(b.used), nil)
	for i, h := range posterior.hypotheses {
		if i == 0 || h.probability >= likely {
			family := lexicon.FamilyOf(h.word)
			matches = slices.DeleteFunc(matches, func(m store.Match) bool { return givesAway(m.Word, h.word, family) })
		} else if h.probability >= possible {
			matches = slices.DeleteFunc(matches, func(m store.Match) bool { return m.Word == h.word })
		}
	}
	for _, m := range matches {
		if !b.used[m.Word] && (!b.english.known || lexicon.Sayable(m.Word)) {
			words = append(words, m.Word)
		}
	}
	return words, err
}

// givesAway reports whether a word is a form of the secret, or spells it out.
func givesAway(word, secret string, family lexicon.Family) bool {
	return strings.Contains(solve.Fold(word), solve.Fold(secret)) || family.Related(lexicon.FamilyOf(word))
}
