package wordcmd

import (
	"cmp"
	"context"
	"slices"

	"github.com/cluedb/cluedb/query/figure"
	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/query/internal/wordmap"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/cluster"
	"github.com/cluedb/cluedb/store"
)

var similarityStatement = stmt.Statement{
	Verb: "SIMILARITY", Parse: parseComparison(similarities), Plots: true,
	Help: stmt.Help{
		Summary:  "Show the similarity of each pair of some words.",
		Syntax:   "SIMILARITY (word | TEXT 'text', …)",
		About:    "Similarity is the cosine of two vectors, from -1 to 1. The most similar pair comes first.",
		Examples: []string{"SIMILARITY (cat, dog, tree)"},
		Fields:   "Rows: `word`, `other`, `similarity`.",
	},
}

var clusterStatement = stmt.Statement{
	Verb: "CLUSTER", Parse: parseComparison(clusters), Plots: true,
	Help: stmt.Help{
		Summary: "Group words, from the nearest two to all of them.",
		Syntax:  "CLUSTER (word | TEXT 'text', …)",
		About: "Each row merges the two nearest clusters, by average linkage: their distance is the mean of " +
			"1 − similarity over all pairs between them.",
		Examples: []string{"CLUSTER (horse, zebra, shoe, boot, sweden, norway)"},
		Fields:   "Rows: `step`, `distance`, `size`, `words`, and the words of the two clusters as `left` and `right`.",
	},
}

type comparison func(ctx context.Context, names []string, terms []solve.Term) (*stmt.Result, error)

// comparison = list
func parseComparison(compare comparison) func(*syntax.Parser) stmt.Action {
	return func(p *syntax.Parser) stmt.Action {
		start := p.Peek().Start
		items := stmt.ParseList(p, func() syntax.Term {
			if p.AtText() {
				return p.Text()
			}
			return syntax.Term{Word: p.Phrase(syntax.WordSlot)}
		})
		span := p.Since(start)
		return func(c *stmt.Call) (*stmt.Result, error) {
			if len(items) < 2 {
				return nil, errs.InvalidAt(span, "comparing takes at least two words, with commas between them")
			}
			v, err := c.Current()
			if err != nil {
				return nil, err
			}
			terms, err := c.Terms(v, items)
			if err != nil {
				return nil, err
			}
			var names []string
			for _, term := range terms {
				names = append(names, term.Typed)
			}
			return compare(c.Ctx, names, terms)
		}
	}
}

func similarities(ctx context.Context, names []string, terms []solve.Term) (*stmt.Result, error) {
	result := stmt.NewResult("word", "other", "similarity")
	heat := figure.HeatMap{Frame: figure.Frame{Title: "Cosine similarity"}, Labels: names}
	for range terms {
		heat.Values = append(heat.Values, make([]float64, len(terms)))
	}
	var pairs [][2]int
	for i := 0; i < len(terms) && ctx.Err() == nil; i++ {
		for j := i; j < len(terms); j++ {
			similarity := float64(store.Cosine(terms[i].Vector, terms[j].Vector))
			heat.Values[i][j], heat.Values[j][i] = similarity, similarity
			if i < j {
				pairs = append(pairs, [2]int{i, j})
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	slices.SortFunc(pairs, func(a, b [2]int) int {
		return cmp.Or(cmp.Compare(heat.Values[b[0]][b[1]], heat.Values[a[0]][a[1]]), a[0]-b[0], a[1]-b[1])
	})
	for _, pair := range pairs {
		result.Add(terms[pair[0]].Typed, terms[pair[1]].Typed, float32(heat.Values[pair[0]][pair[1]]))
	}
	result.Figures = func() ([]figure.Figure, error) { return []figure.Figure{heat}, wordmap.CheckSize(len(names)) }
	return result, nil
}

func clusters(ctx context.Context, names []string, terms []solve.Term) (*stmt.Result, error) {
	result := stmt.NewResult("step", "distance", "size", "words").WithDetails("left", "right")
	tree := figure.Dendrogram{Frame: figure.Frame{Title: "Average linkage", XLabel: "cosine distance"}, Labels: names}
	var members [][]string
	for _, name := range names {
		members = append(members, []string{name})
	}
	merges, err := cluster.AverageContext(ctx, vectorsOf(terms))
	if err != nil {
		return nil, err
	}
	for step, merge := range merges {
		words := stmt.Pick(names, merge.Members)
		members = append(members, words)
		result.Add(step+1, merge.Distance, len(words), words, members[merge.Left], members[merge.Right])
		tree.Merges = append(tree.Merges, figure.Merge{Left: merge.Left, Right: merge.Right, Distance: merge.Distance})
	}
	result.Figures = func() ([]figure.Figure, error) { return []figure.Figure{tree}, wordmap.CheckSize(len(names)) }
	return result, nil
}

func vectorsOf(terms []solve.Term) [][]float32 {
	vectors := make([][]float32, len(terms))
	for i, term := range terms {
		vectors[i] = term.Vector
	}
	return vectors
}
