package codenames

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/cluster"
	"github.com/cluedb/cluedb/solve/lexicon"
	"github.com/cluedb/cluedb/store"
)

// Cluster is the strategy that joins the team's cards in a tree by average
// linkage, and gives for each node the common nouns, verbs and adjectives of least
// mean distance. It ignores the other cards unless the request has a
// margin, but warns of one that is nearer than a target.
//
// So that clusters of different sizes compare, the score is the mean cosine in
// standard errors above that of unrelated words. The one detail is mean_distance,
// the mean of 1 − cosine.
type Cluster struct {
	// Words is the rank of the last word that may be the clue. Zero means
	// [solve.CommonWords], or all in a model that is not in order of frequency.
	Words int
}

// Clues implements [Spymaster].
func (c Cluster) Clues(ctx context.Context, space *solve.Space, req Request) ([]Clue, error) {
	t, err := newTask(space, req, MaxTargets)
	if err != nil {
		return nil, err
	}
	if c.Words == 0 && space.Info().ByFrequency {
		c.Words = solve.CommonWords
	}
	candidates, _, err := t.commonest(c.Words)
	if err != nil {
		return nil, err
	}
	lists, err := t.clusters(ctx)
	if err != nil {
		return nil, err
	}
	for _, clusters := range lists {
		j := &clusterJudge{task: t, clusters: clusters, profile: space.Profile(), lastRank: c.Words}
		if clues, err := j.clues(ctx, candidates); err != nil || len(clues) > 0 {
			return clues, err
		}
	}
	return nil, nil
}

// Guess implements [Guesser]. It picks the N nearest cards.
func (Cluster) Guess(ctx context.Context, space *solve.Space, turn Turn) ([]Guess, error) {
	return guessNearest(ctx, space, turn)
}

// clusters returns the nodes of the team's tree that the request allows, in lists
// to try in turn. Single cards come last, or their synonyms would crowd out the rest.
func (t *task) clusters(ctx context.Context) (lists [][][]int, err error) {
	var nodes [][]int
	var vectors [][]float32
	for _, card := range t.team {
		nodes, vectors = append(nodes, []int{card}), append(vectors, t.vectors[card])
	}
	merges, err := cluster.AverageContext(ctx, vectors)
	if err != nil {
		return nil, err
	}
	for _, merge := range merges {
		nodes = append(nodes, slices.Concat(nodes[merge.Left], nodes[merge.Right]))
	}
	if t.MaxTargets > 1 {
		lists = append(lists, t.fitting(nodes[len(t.team):]))
	}
	if t.MinTargets == 1 {
		lists = append(lists, nodes[:len(t.team)])
	}
	return lists, nil
}

// fitting returns the nodes of a size that the request allows. If the tree skips
// those sizes, it cuts the first larger node down to its most central cards.
func (t *task) fitting(nodes [][]int) [][]int {
	tooLarge := func(node []int) bool { return len(node) > t.MaxTargets }
	wrongSize := func(node []int) bool { return len(node) < t.MinTargets || tooLarge(node) }
	fitting := slices.DeleteFunc(slices.Clone(nodes), wrongSize)
	if len(fitting) > 0 {
		return fitting
	}
	larger := nodes[slices.IndexFunc(nodes, tooLarge)]
	centre := make([]float32, t.space.Info().Dimensions)
	for _, card := range larger {
		solve.AddUnit(centre, t.vectors[card], 1)
	}
	core, _ := t.aimAt(t.describe("", centre), larger)
	return [][]int{core.Targets[:t.MaxTargets]}
}

type clusterJudge struct {
	*task
	clusters [][]int
	profile  solve.Profile
	lastRank int // or 0
}

// clues scans the common words, which are few, unless the request asks for a graph.
func (j *clusterJudge) clues(ctx context.Context, common *store.Filter) ([]Clue, error) {
	search := func(ctx context.Context, words *store.Filter) ([]Clue, error) { return j.search(ctx, j, words) }
	if common != nil && slices.Contains([]store.Engine{"", store.Auto, store.Scan}, j.Engine) {
		j.reportEngine(store.Scan)
		return search(ctx, common)
	}
	return nearThenAll(ctx, j.task, nil, j.Limit, search)
}

// score returns a cluster's score, and its mean and least cosine.
func (j *clusterJudge) score(cosines []float32, cards []int, slack float32) (score, mean float64, weakest float32) {
	weakest = math.MaxFloat32
	for _, card := range cards {
		mean, weakest = mean+float64(cosines[card]+slack), min(weakest, cosines[card]+slack)
	}
	size := float64(len(cards))
	mean /= size
	return (mean - j.profile.Mean) / j.profile.Deviation * math.Sqrt(size), mean, weakest
}

func (j *clusterJudge) upperBound(e *store.Estimate) float32 {
	best, danger := ruledOut, float32(-1)
	if j.lastRank > 0 && e.Rank > j.lastRank {
		return ruledOut
	}
	for _, card := range j.bad {
		danger = max(danger, e.Similarities[card]-e.Slack)
	}
	for _, cards := range j.clusters {
		if score, _, weakest := j.score(e.Similarities, cards, e.Slack); j.meetsLimits(weakest, danger) {
			best = max(best, float32(score))
		}
	}
	return best
}

func (j *clusterJudge) rate(c *Clue, entry store.Entry) (ok bool) {
	const wanted = lexicon.Noun | lexicon.Verb | lexicon.Adjective
	if !j.language.Sayable(c.Word, entry.Rank) || j.profile.English && lexicon.PartsOfSpeech(c.Word)&wanted == 0 {
		return false
	}
	described := *c
	for _, cards := range j.clusters {
		aimed, allowed := j.aimAt(described, cards)
		if score, mean, _ := j.score(c.Similarities, cards, 0); allowed && (!ok || score > c.Score) {
			aimed.Score, aimed.Details = score, []Detail{{"mean_distance", 1 - mean}}
			*c, ok = aimed, true
		}
	}
	if ok && !leads(*c) {
		danger := j.Cards[c.Danger]
		c.Warning = fmt.Sprintf("dangerous: %s (%s) is nearer than a target", danger.Typed, danger.Side)
	}
	return ok
}
