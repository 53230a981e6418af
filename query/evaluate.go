package query

import (
	"math"
	"slices"

	"github.com/cluedb/cluedb/query/internal/measure"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/query/internal/textfile"
	"github.com/cluedb/cluedb/store"
)

const vocabularyHelp = "As in gensim, case is ignored and only the model's first 300,000 words count, unless `LIMIT` says otherwise. "

var evaluateSimilarityStatement = statement{
	verb: "EVALUATE SIMILARITY", parse: parseEvaluation(evaluateSimilarity),
	help: help{
		summary:  "Compare similarities with people's ratings.",
		syntax:   "EVALUATE SIMILARITY 'file' [LIMIT words]",
		about:    "Each line of the file has two words and a rating, or more under headings such as `word1`, `word2` and `score`. " + vocabularyHelp + "Pairs with an unknown word are left out.",
		examples: []string{"EVALUATE SIMILARITY 'pairs.tsv'"},
		fields:   "One row: `spearman`, `pearson`, `pairs`, `covered`, `coverage`.",
	},
}

var evaluateAnalogiesStatement = statement{
	verb: "EVALUATE ANALOGIES", parse: parseEvaluation(evaluateAnalogies),
	help: help{
		summary: "Count the analogies that the model solves.",
		syntax:  "EVALUATE ANALOGIES 'file' [LIMIT words]",
		about: "Each line has four words, such as `man king woman queen`, or `:` and the name of a section. " + vocabularyHelp +
			"The search is exact unless `SET engine` names a graph.",
		examples: []string{"EVALUATE ANALOGIES 'analogies.txt'"},
		fields: "Rows, one for each section and one named `total`: `section`, `accuracy` (among those covered), `correct`, " +
			"`covered`, `questions`, `coverage`. Summary: `accuracy`, `coverage`.",
	},
}

type evaluation func(c *call, words *measure.Vocabulary, file syntax.Word, lines []textfile.Line) (*Result, error)

// evaluation = input [ "LIMIT" count ]
func parseEvaluation(evaluate evaluation) func(*syntax.Parser) action {
	return func(p *syntax.Parser) action {
		in, size := parseInput(p), measure.UsualVocabulary
		p.Clauses(countClause(p, "LIMIT", 1, &size))
		return func(c *call) (*Result, error) {
			text, err := c.readText(in)
			if err != nil {
				return nil, err
			}
			v, err := c.current()
			if err != nil {
				return nil, err
			}
			return evaluate(c, measure.NewVocabulary(v.Space, size), in.Word, textfile.Lines(text))
		}
	}
}

func share(part, whole int) any { return defined(float64(part) / float64(whole)) }

func evaluateSimilarity(c *call, words *measure.Vocabulary, file syntax.Word, lines []textfile.Line) (*Result, error) {
	pairs, err := c.readPairs(file, lines)
	if err != nil {
		return nil, err
	}
	r := words.Correlate(pairs)
	if math.IsNaN(r.Spearman) {
		c.warn("a correlation needs at least two pairs that the model covers, and ratings that differ")
	}
	result := newResult("spearman", "pearson", "pairs", "covered", "coverage")
	result.add(defined(r.Spearman), defined(r.Pearson), len(pairs), r.Covered, share(r.Covered, len(pairs)))
	return result, nil
}

func evaluateAnalogies(c *call, words *measure.Vocabulary, file syntax.Word, lines []textfile.Line) (*Result, error) {
	sections, err := c.readAnalogies(file, lines)
	if err != nil {
		return nil, err
	}
	type tally struct{ correct, covered, questions int }
	result := newResult("section", "accuracy", "correct", "covered", "questions", "coverage")
	add := func(name string, t tally) {
		result.add(name, share(t.correct, t.covered), t.correct, t.covered, t.questions, share(t.covered, t.questions))
	}
	opts := c.searchOptions(store.Engine(engineSetting.in(c.Session)) == store.Auto)
	var total tally
	for _, s := range sections {
		var t tally
		for batch := range slices.Chunk(s.analogies, 500) {
			covered, correct, err := words.Solve(c.ctx, batch, opts)
			if err != nil {
				return nil, err
			}
			t = tally{t.correct + correct, t.covered + covered, t.questions + len(batch)}
			c.counter("solving")(total.questions+t.questions, len(lines))
		}
		if total = (tally{total.correct + t.correct, total.covered + t.covered, total.questions + t.questions}); s.name != "" {
			add(s.name, t)
		}
	}
	add("total", total)
	result.Summary = Fields{{"accuracy", share(total.correct, total.covered)}, {"coverage", share(total.covered, total.questions)}}
	return result, nil
}
