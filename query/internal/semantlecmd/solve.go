package semantlecmd

import (
	"slices"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
)

const adviceFields = "Rows, best next guess first: `word`, `probability` (of being the secret). Summary: `model`, " +
	"`strategy`, `guesses`, `solved`, `confidence` (the highest probability), `plausible` (how many words are left), " +
	"`same_model` (the probability that the game scores with our model; null once solved), `unknown` (guesses that " +
	"the model lacks), `suspects` (guesses whose scores look mistyped), `widened` (the tolerance that `cohort` " +
	"needed, or null), and `gradient`'s `spoke` (its two words, or null)."

var semantleStatement = stmt.Statement{
	Verb: "SEMANTLE", Parse: parseSemantle, Plots: true,
	Help: stmt.Help{
		Summary: "Find Semantle's secret word from the scores so far.",
		Syntax: "SEMANTLE (word score [RANK n | COLD], …) | FROM 'file'|STDIN | PASTE\n" +
			"     [NEAREST (first, tenth, thousandth)] [WHERE condition] [USING bayes|cohort|gradient] [LIMIT 5]",
		About: "This starts a new game, which `SCORE` continues. `FROM` and `PASTE` take the table as the page " +
			"copies it; a paste starts on the next line and ends at a blank one. `NEAREST` takes the three scores " +
			"that the page publishes, and `WHERE` limits the words to suggest. The game need not score with our " +
			"model, unless you are `USING cohort`. For a nudge instead of the answer, give the same to `HINT`. " +
			"`PLOT` draws the scores and the words left, by guess.",
		Examples: []string{
			"SEMANTLE (dog 12.31, win 40.28 RANK 972, lose 36.42 RANK 934, table 1.5 COLD)",
			"SEMANTLE FROM 'semantle.txt' WHERE pos = noun LIMIT 3",
			"PLOT SEMANTLE FROM 'semantle.txt' USING gradient TO 'game.svg'",
		},
		Fields: adviceFields,
	},
}

var newSemantleStatement = stmt.Statement{
	Verb: "NEW SEMANTLE", Parse: parseNewSemantle,
	Help: stmt.Help{
		Summary: "Start on a new day's Semantle, and suggest a first guess.",
		Syntax: "NEW SEMANTLE [NEAREST (first, tenth, thousandth)] [WHERE condition] [USING bayes|cohort|gradient] " +
			"[LIMIT 5]",
		About: "Guess on the page, and tell each result with `SCORE`. The game keeps its `NEAREST`, `WHERE` and " +
			"`USING`.",
		Examples: []string{"NEW SEMANTLE", "NEW SEMANTLE NEAREST (62.1, 48.3, 27.9)"},
		Fields:   "As for `SEMANTLE`.",
	},
}

var scoreStatement = stmt.Statement{
	Verb: "SCORE", Parse: parseScoreStatement, Plots: true,
	Help: stmt.Help{
		Summary: "Tell the score that Semantle gave a guess, and get the next.",
		Syntax:  "SCORE word score [RANK n | COLD] [LIMIT 5]",
		About: "The guess need not be one that was suggested. The page's `972/1000`, `(cold)`, `(tepid)` or `FOUND!` " +
			"may follow as it stands. A second score for a word corrects the first, and 100 ends the game.",
		Examples: []string{"SCORE dog 12.31 COLD", "SCORE win 40.28 RANK 972", "SCORE ice cream -1.5 LIMIT 1"},
		Fields:   "As for `SEMANTLE`.",
	},
}

var skipStatement = stmt.Statement{
	Verb: "SKIP", Parse: parseSkip,
	Help: stmt.Help{
		Summary:  "Drop a word that Semantle rejects, and get another.",
		Syntax:   "SKIP word, … [LIMIT 5]",
		About:    "It is not suggested again, and any score that it was given is forgotten.",
		Examples: []string{"SKIP colour", "SKIP grey, 'ice cream'"},
		Fields:   "As for `SEMANTLE`.",
	},
}

var suggestStatement = stmt.Statement{
	Verb: "SUGGEST", Parse: parseSuggest, Plots: true,
	Help: stmt.Help{
		Summary: "Suggest the next guess in the running Semantle.",
		Syntax: "SUGGEST [NEAREST (first, tenth, thousandth)] [WHERE condition] [USING bayes|cohort|gradient] " +
			"[LIMIT 5]",
		About: "The first word is the best guess, which early on is one whose score will tell much. The game " +
			"keeps a new `NEAREST`, `WHERE` or `USING`.",
		Examples: []string{
			"SEMANTLE FROM 'semantle.txt'", "SUGGEST LIMIT 10", "PLOT SUGGEST USING cohort TO 'cohort.png'",
		},
		Fields: "As for `SEMANTLE`.",
	},
}

// A consultation is a statement that changes the page's game, and then advises on it.
type consultation struct {
	gameTerms
	limit int
}

func (q *consultation) limitClause(p *syntax.Parser) syntax.Clause {
	const usual, most = 5, 1000
	q.limit = usual
	return syntax.Clause{Keywords: "LIMIT", Parse: func() { q.limit = p.Int("LIMIT", 0, most) }}
}

// finish advises on the game, and only then saves it as the step called what, if any.
func (q *consultation) finish(c *stmt.Call, g *pageGame, what string) (*stmt.Result, error) {
	q.apply(g)
	a, err := newAdviser(c, g, q.where)
	if err != nil {
		return nil, err
	}
	result, err := a.advise(c, q.limit)
	if err == nil && what != "" {
		err = g.save(c, what)
	}
	return result, err
}

// semantle = { source | terms | "LIMIT" count }
func parseSemantle(p *syntax.Parser) stmt.Action {
	var (
		q      consultation
		source scoreSource
	)
	p.Clauses(append(slices.Concat(source.clauses(p), q.clauses(p)), q.limitClause(p))...)
	if !source.given {
		p.Unexpected()
	}
	return func(c *stmt.Call) (*stmt.Result, error) {
		g, err := source.game(c)
		if err != nil {
			return nil, err
		}
		return q.finish(c, g, "SEMANTLE")
	}
}

// new = { terms | "LIMIT" count }
func parseNewSemantle(p *syntax.Parser) stmt.Action {
	var q consultation
	p.Clauses(append(q.clauses(p), q.limitClause(p))...)
	return func(c *stmt.Call) (*stmt.Result, error) { return q.finish(c, &pageGame{}, "NEW SEMANTLE") }
}

// statement = score [ "LIMIT" count ]
func parseScoreStatement(p *syntax.Parser) stmt.Action {
	var q consultation
	score := parseScore(p)
	p.Clauses(q.limitClause(p))
	return func(c *stmt.Call) (*stmt.Result, error) {
		if err := score.Validate(); err != nil {
			return nil, errs.Blame(score.Span, err)
		}
		g, err := loadPageGame(c)
		if err != nil {
			return nil, err
		}
		if i := g.Guesses.index(score.Word); i < 0 {
			g.Guesses = append(g.Guesses, savedGuessOf(score.Result))
		} else {
			if g.Guesses[i].Score != score.Score {
				c.Warn("%.60q had %v, which is corrected to %v", score.Word, g.Guesses[i].Score, score.Score)
			}
			result := score.Result
			// It is the score that was mistyped, so the page's mark stands unless another is given.
			if old := g.Guesses[i]; result.Rank == 0 && !result.Cold && !result.Won() && !old.result().Won() {
				result.Rank, result.Cold = old.Rank, old.Cold
			}
			g.Guesses[i] = savedGuessOf(result)
		}
		return q.finish(c, g, "SCORE "+syntax.QuoteIfNeeded(score.Word))
	}
}

// skip = word { "," word } [ "LIMIT" count ]
func parseSkip(p *syntax.Parser) stmt.Action {
	var (
		q     consultation
		words []syntax.Word
	)
	for more := true; more; more = p.Accept(",") {
		word := p.Words(syntax.WordSlot, func(t syntax.Token) bool { return t.Is("LIMIT") })
		words = append(words, word)
		if len(words) > stmt.MaxWords {
			p.TooLarge("this list can hold at most %d words", stmt.MaxWords)
		}
	}
	p.Clauses(q.limitClause(p))
	return func(c *stmt.Call) (*stmt.Result, error) {
		g, err := loadPageGame(c)
		if err != nil {
			return nil, err
		}
		v, err := c.Current()
		if err != nil {
			return nil, err
		}
		for _, word := range words {
			if i := g.Guesses.index(word.Text); i >= 0 {
				g.Guesses = slices.Delete(g.Guesses, i, i+1)
			} else if _, _, known := v.Key(word.Text); !known {
				c.Warn("%.60q is not in model %s, so it would not have been suggested", word.Text, c.Model())
			}
			g.Skipped = append(g.Skipped, word.Text)
		}
		return q.finish(c, g, "SKIP "+syntax.QuoteIfNeeded(words[0].Text))
	}
}

// suggest = { terms | "LIMIT" count }
func parseSuggest(p *syntax.Parser) stmt.Action {
	var q consultation
	p.Clauses(append(q.clauses(p), q.limitClause(p))...)
	return func(c *stmt.Call) (*stmt.Result, error) {
		saved, err := loadGames(c)
		switch {
		case err != nil:
			return nil, err
		case saved.Page == nil && saved.Playing && !saved.Played.over():
			return nil, errs.Invalid(
				"SUGGEST is for the page's game, and would spoil this one; HINT helps, and AGENT takes a turn")
		case saved.Page == nil:
			return nil, errNoSemantle()
		case q.apply(saved.Page):
			return q.finish(c, saved.Page, "SUGGEST's clauses")
		}
		return q.finish(c, saved.Page, "")
	}
}

func errNoSemantle() *errs.Error {
	return errs.Invalid("there is no game of Semantle; start one with SEMANTLE PASTE, NEW SEMANTLE or PLAY SEMANTLE")
}
