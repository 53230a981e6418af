package evalcmd

import (
	"math"
	"slices"

	"github.com/cluedb/cluedb/query/internal/measure"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/query/internal/textfile"
	"github.com/cluedb/cluedb/store"
)

const vocabularyHelp = "As in gensim, case is ignored and only the model's first 300,000 words count, unless `LIMIT` " +
	"says otherwise. "

var evaluateSimilarityStatement = stmt.Statement{
	Verb: "EVALUATE SIMILARITY", Parse: parseEvaluation(evaluateSimilarity),
	Help: stmt.Help{
		Summary: "Compare similarities with people's ratings.",
		Syntax:  "EVALUATE SIMILARITY 'file' [LIMIT words]",
		About: "Each line of the file has two words and a rating, or more under headings such as `word1`, `word2` " +
			"and `score`. " + vocabularyHelp + "Pairs with an unknown word are left out.",
		Examples: []string{"EVALUATE SIMILARITY 'pairs.tsv'"},
		Fields:   "One row: `spearman`, `pearson`, `pairs`, `covered`, `coverage`.",
	},
}

var evaluateAnalogiesStatement = stmt.Statement{
	Verb: "EVALUATE ANALOGIES", Parse: parseEvaluation(evaluateAnalogies),
	Help: stmt.Help{
		Summary: "Count the analogies that the model solves.",
		Syntax:  "EVALUATE ANALOGIES 'file' [LIMIT words]",
		About: "Each line has four words, such as `man king woman queen`, or `:` and the name of a section. " +
			vocabularyHelp +
			"The search is exact unless `SET engine` names a graph.",
		Examples: []string{"EVALUATE ANALOGIES 'analogies.txt'"},
		Fields: "Rows, one for each section and one named `total`: `section`, `accuracy` (among those covered), " +
			"`correct`, `covered`, `questions`, `coverage`. Summary: `accuracy`, `coverage`.",
	},
}

type evaluation func(*stmt.Call, *measure.Vocabulary, dataFile) (*stmt.Result, error)

// evaluation = input [ "LIMIT" count ]
func parseEvaluation(evaluate evaluation) func(*syntax.Parser) stmt.Action {
	return func(p *syntax.Parser) stmt.Action {
		in, size := stmt.ParseInput(p), measure.UsualVocabulary
		p.Clauses(stmt.CountClause(p, "LIMIT", 1, &size))
		return func(c *stmt.Call) (*stmt.Result, error) {
			text, err := c.ReadText(in)
			if err != nil {
				return nil, err
			}
			v, err := c.Current()
			if err != nil {
				return nil, err
			}
			return evaluate(c, measure.NewVocabulary(v.Space, size), dataFile{in.Word, textfile.Lines(text)})
		}
	}
}

func share(part, whole int) any { return stmt.Defined(float64(part) / float64(whole)) }

func evaluateSimilarity(c *stmt.Call, words *measure.Vocabulary, file dataFile) (*stmt.Result, error) {
	pairs, err := readPairs(c, file)
	if err != nil {
		return nil, err
	}
	r := words.Correlate(pairs)
	if math.IsNaN(r.Spearman) {
		c.Warn("a correlation needs at least two pairs that the model covers, and ratings that differ")
	}
	result := stmt.NewResult("spearman", "pearson", "pairs", "covered", "coverage")
	result.Add(stmt.Defined(r.Spearman), stmt.Defined(r.Pearson), len(pairs), r.Covered, share(r.Covered, len(pairs)))
	return result, nil
}

func evaluateAnalogies(c *stmt.Call, words *measure.Vocabulary, file dataFile) (*stmt.Result, error) {
	sections, err := readAnalogies(c, file)
	if err != nil {
		return nil, err
	}
	type tally struct{ correct, covered, questions int }
	result := stmt.NewResult("section", "accuracy", "correct", "covered", "questions", "coverage")
	add := func(name string, t tally) {
		result.Add(name, share(t.correct, t.covered), t.correct, t.covered, t.questions, share(t.covered, t.questions))
	}
	opts := c.SearchOptions(store.Engine(stmt.Engine.In(c)) == store.Auto)
	var total tally
	for _, s := range sections {
		var t tally
		for batch := range slices.Chunk(s.analogies, 500) {
			covered, correct, err := words.Solve(c.Ctx, batch, opts)
			if err != nil {
				return nil, err
			}
			t = tally{t.correct + correct, t.covered + covered, t.questions + len(batch)}
			c.Counter("solving")(total.questions+t.questions, len(file.lines))
		}
		total = (tally{total.correct + t.correct, total.covered + t.covered, total.questions + t.questions})
		if s.name != "" {
			add(s.name, t)
		}
	}
	add("total", total)
	result.Note("accuracy", share(total.correct, total.covered), "coverage", share(total.covered, total.questions))
	return result, nil
}
