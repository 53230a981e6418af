package semantlecmd

import (
	"fmt"
	"slices"

	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve/semantle"
)

var hintStatement = stmt.Statement{
	Verb: "HINT", Parse: parseHint,
	Help: stmt.Help{
		Summary: "Give a warmer word in Semantle, but not the answer.",
		Syntax: "HINT [(word score, …) | FROM 'file'|STDIN | PASTE] [NEAREST (first, tenth, thousandth)] [WHERE " +
			"condition]",
		About: "With scores it starts a new game, as `SEMANTLE` does, but shows no answer. The word is neither a " +
			"likely secret nor a form of one. In a game that `PLAY SEMANTLE` began, it is halfway in rank to the " +
			"secret, and counts as a guess.",
		Examples: []string{"HINT FROM 'semantle.txt'", "HINT"},
		Fields: "A row: `word`, `expected` (its likely score), `warmer` (the probability that it beats the best " +
			"guess). Summary: `model`, `guesses`. In a played game, as for `TRY`.",
	},
}

// hint = { source | terms }
func parseHint(p *syntax.Parser) stmt.Action {
	var (
		terms  gameTerms
		source scoreSource
	)
	p.Clauses(slices.DeleteFunc(slices.Concat(source.clauses(p), terms.clauses(p)),
		func(c syntax.Clause) bool { return c.Keywords == "USING" })...)
	return func(c *stmt.Call) (*stmt.Result, error) {
		saved, err := loadGames(c)
		if err != nil {
			return nil, err
		}
		g := saved.Page
		switch {
		case source.given:
			if g, err = source.game(c); err != nil {
				return nil, err
			}
		case saved.Playing && terms == gameTerms{} && (g == nil || !saved.Played.over()):
			return hintInPlay(c)
		case g == nil:
			e := errNoSemantle()
			e.Message += "; in Codenames, CLUE and GUESS give advice"
			return nil, e
		}
		changed := terms.apply(g) || source.given
		a, err := newAdviser(c, g, terms.where)
		if err != nil {
			return nil, err
		}
		result, err := a.hint(c)
		if err == nil && changed {
			err = g.save(c, "HINT")
		}
		return result, err
	}
}

func (a *adviser) hint(c *stmt.Call) (*stmt.Result, error) {
	result := stmt.NewResult("word", "expected", "warmer")
	result.Note("model", c.Model(), "guesses", len(a.Guesses))
	if a.Guesses.winner() >= 0 {
		c.Warn("this game is solved; NEW SEMANTLE starts another")
		return result, nil
	}
	bayes := semantle.NewBayes(a.view.Space, a.opts)
	unknown, err := a.replay(bayes)
	if err != nil {
		return nil, err
	}
	warnOfUnknownGuesses(c, unknown)
	hint, err := bayes.Hint(c.Ctx)
	warnOfSuspects(c, hint.Suspects)
	switch {
	case err != nil:
		return nil, err
	case hint.Word != "":
		result.Add(hint.Word, hint.Expected, hint.Warmer)
		result.Brief = stmt.NewResult("word", "expected")
		result.Brief.Add(hint.Word, fmt.Sprintf("%8.2f", hint.Expected))
		result.Message = fmt.Sprintf("Try it: the chance that it is warmer than your best is %s. Tell its SCORE for "+
			"a better hint.", prose.PercentInWords(hint.Warmer))
	case len(unknown) == len(a.Guesses):
		c.Warn("a hint needs a score to beat; guess any word first, and tell its SCORE")
	default:
		c.Warn("no word is likely to beat your best without giving the answer away; SUGGEST lists the likely secrets")
	}
	return result, nil
}
