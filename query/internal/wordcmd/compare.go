package wordcmd

import (
	"cmp"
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
		Syntax:   "SIMILARITY (word, word, …)",
		About:    "Similarity is the cosine of two vectors, from -1 to 1. The most similar pair comes first.",
		Examples: []string{"SIMILARITY (cat, dog, tree)"},
		Fields:   "Rows: `word`, `other`, `similarity`.",
	},
}

var clusterStatement = stmt.Statement{
	Verb: "CLUSTER", Parse: parseComparison(clusters), Plots: true,
	Help: stmt.Help{
		Summary: "Group words, from the nearest two to all of them.",
		Syntax:  "CLUSTER (word, word, …)",
		About: "Each row merges the two nearest clusters, by average linkage: their distance is the mean of " +
			"1 − similarity over all pairs between them.",
		Examples: []string{"CLUSTER (horse, zebra, shoe, boot, sweden, norway)"},
		Fields:   "Rows: `step`, `distance`, `size`, `words`, and the words of the two clusters as `left` and `right`.",
	},
}

// comparison = list
func parseComparison(compare func(names []string, terms []solve.Term) *stmt.Result) func(*syntax.Parser) stmt.Action {
	return func(p *syntax.Parser) stmt.Action {
		start := p.Peek().Start
		words := stmt.ParseWords(p)
		span := p.Since(start)
		return func(c *stmt.Call) (*stmt.Result, error) {
			if len(words) < 2 {
				return nil, errs.InvalidAt(span, "comparing takes at least two words, with commas between them")
			}
			v, err := c.Current()
			if err != nil {
				return nil, err
			}
			terms, err := c.Resolve(v, words)
			if err != nil {
				return nil, err
			}
			return compare(syntax.Texts(words), terms), nil
		}
	}
}

func similarities(names []string, terms []solve.Term) *stmt.Result {
	result := stmt.NewResult("word", "other", "similarity")
	heat := figure.HeatMap{
		Frame: figure.Frame{Title: "Cosine similarity"}, Labels: names, Values: make([][]float64, len(terms)),
	}
	for i, a := range terms {
		for j, b := range terms {
			similarity := store.Cosine(a.Vector, b.Vector)
			heat.Values[i] = append(heat.Values[i], float64(similarity))
			if i < j {
				result.Add(a.Typed, b.Typed, similarity)
			}
		}
	}
	slices.SortStableFunc(result.Rows, func(a, b []any) int { return cmp.Compare(b[2].(float32), a[2].(float32)) })
	result.Figures = func() ([]figure.Figure, error) { return []figure.Figure{heat}, wordmap.CheckSize(len(names)) }
	return result
}

func clusters(names []string, terms []solve.Term) *stmt.Result {
	result := stmt.NewResult("step", "distance", "size", "words").WithDetails("left", "right")
	tree := figure.Dendrogram{Frame: figure.Frame{Title: "Average linkage", XLabel: "cosine distance"}, Labels: names}
	var members [][]string
	for _, name := range names {
		members = append(members, []string{name})
	}
	for step, merge := range cluster.Average(vectorsOf(terms)) {
		words := stmt.Pick(names, merge.Members)
		members = append(members, words)
		result.Add(step+1, merge.Distance, len(words), words, members[merge.Left], members[merge.Right])
		tree.Merges = append(tree.Merges, figure.Merge{Left: merge.Left, Right: merge.Right, Distance: merge.Distance})
	}
	result.Figures = func() ([]figure.Figure, error) { return []figure.Figure{tree}, wordmap.CheckSize(len(names)) }
	return result
}

func vectorsOf(terms []solve.Term) [][]float32 {
	vectors := make([][]float32, len(terms))
	for i, term := range terms {
		vectors[i] = term.Vector
	}
	return vectors
}
