package codenamescmd

import (
	"github.com/cluedb/cluedb/query/figure"
	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/expr"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve/codenames"
	"github.com/cluedb/cluedb/store"
)

var clueStatement = stmt.Statement{
	Verb: "CLUE", Parse: parseClue, Explains: true, Plots: true,
	Help: stmt.Help{
		Summary: "Find one-word clues for some cards, or for the board.",
		Syntax: "CLUE [FOR (card, …) [ON BOARD]] [AVOID (…)] [NEUTRAL (…)] [ASSASSIN (…)] [AS OPPONENT]\n" +
			"     [N 3 | N 2 TO 4] [THRESHOLD cosine] [MARGIN gap] [EXCLUDE (word, …)] [WHERE condition]\n" +
			"     [USING human|naive|centroid|cluster|cipher|llm] [LIMIT 5] [EXACT]",
		About: "Without `FOR`, the clues are for your team's cards on the board, or with `AS OPPONENT` for theirs. " +
			"`CLUE FOR` ignores the board, unless `ON BOARD` has it avoid the cards there that are not the " +
			"team's.\n\n" +
			"`N` is how many cards the clue is for. Without it, a list of up to four cards is covered whole, and " +
			"from more or from a board the best group is picked. `AVOID` cards count as the opponent's. `THRESHOLD` " +
			"is the least similarity to each target, and `MARGIN` the least gap between the weakest target and the " +
			"nearest card to avoid. No clue is a form of a card or of an `EXCLUDE` word. A card that the model lacks " +
			"is left out with a warning, unless it is listed as a target or an assassin. The candidates come from " +
			"the association lists or, on a large model, from the index; `EXACT` seeks them in the whole model. `SET " +
			"risk careful` or `bold` tunes `human`.",
		Examples: []string{
			"CLUE FOR (drama, musical) AVOID (afternoon)",
			"CLUE FOR (whale, ship, piano, ice cream, opera) NEUTRAL (bank) ASSASSIN (shark) N 2 TO 3 MARGIN 0.1",
			"BOARD FROM 'board.txt' AS RED", "CLUE",
			"CLUE AS OPPONENT USING naive", "CLUE FOR (drama, musical) ON BOARD",
		},
		Fields: "Rows: `clue`, `n`, `targets` (nearest first), `chance` (that a person finds all n; from `human` and " +
			"`llm`), `score`, `margin`, `danger` (the nearest card to avoid) and `danger_side` (as the clue's team " +
			"sees it; all three are null without one), `similarities` (card → cosine), `warning` (or null). From " +
			"`human` and `llm`, and otherwise null: `reasons` (target → a few words on why) and `likeliest_miss` " +
			"(the card to avoid that a person is likeliest to pick, which the table shows as the danger). `naive` " +
			"adds `frequency`, `target_distance` and, for the sides that have cards, `neutral_distance`, " +
			"`opponent_distance` and `assassin_distance`; `cluster` adds `mean_distance`. Summary: `model`, " +
			"`strategy`.",
	},
}

type clue struct {
	clueCards
	least, most       int
	numberSpan        syntax.Span
	threshold, margin *float64
	exclude           []syntax.Word
	where             *expr.Node
	strategy          string
	limit             int
	exact             bool
}

// clue = { ("FOR" | "AVOID" | "NEUTRAL" | "ASSASSIN" | "EXCLUDE") list | "N" range | … }
func parseClue(p *syntax.Parser) stmt.Action {
	q := &clue{clueCards: clueCards{verb: "CLUE"}, limit: 5}
	p.Clauses(append(q.clauses(p),
		syntax.Clause{Keywords: "N", Parse: func() { q.least, q.most, q.numberSpan = parseRange(p) }},
		stmt.BoundClause(p, "THRESHOLD", 1, &q.threshold), stmt.BoundClause(p, "MARGIN", 2, &q.margin),
		stmt.ListClause(p, "EXCLUDE", &q.exclude),
		stmt.WhereClause(p, &q.where), strategyClause(p, "USING", &q.strategy),
		stmt.CountClause(p, "LIMIT", 0, &q.limit), stmt.FlagClause("EXACT", &q.exact))...)
	if next := p.Peek(); next.IsNumber() {
		p.FailAt(next.Span, "the number of cards follows N, as in: CLUE N 2")
	}
	return q.run
}

// range = count [ "TO" count ]
func parseRange(p *syntax.Parser) (least, most int, span syntax.Span) {
	start := p.Peek().Start
	least = p.Int("N", 1, codenames.MaxTargets)
	most = least
	// Under PLOT, a file can follow TO.
	if after := p.PeekSecond(); (after.IsNumber() || after.Kind == syntax.End) && p.Accept("TO") {
		most = p.Int("the end of N's range", least, codenames.MaxTargets)
	}
	return least, most, p.Since(start)
}

// maxClues bounds LIMIT, as each clue is compared with those before it.
const maxClues = 1000

func (q *clue) run(c *stmt.Call) (*stmt.Result, error) {
	v, err := c.Current()
	if err != nil {
		return nil, err
	}
	req, err := q.request(c, v)
	if err != nil {
		return nil, err
	}
	name := strategyOr(c, q.strategy)
	spymaster, err := newStrategy(c, name)
	if err != nil {
		return nil, err
	}
	var clues []codenames.Clue
	if q.limit > 0 {
		if clues, err = spymaster.Clues(c.Ctx, v.Space, req); err != nil {
			return nil, err
		}
		if req.Plan.Engine != "" {
			c.SearchStep(*req.Plan)
		}
		if len(clues) == 0 {
			c.Warn("%s", q.whatToRelax(c, v, spymaster, req))
		}
	}
	forPeople := name == "human" || name == "llm"
	if forPeople && len(clues) > 0 {
		warnOfLongShot(c, clues[0], req.MinTargets)
	}
	warnOfClues(c, clues)
	result := clueTable(req.Cards, clues, forPeople)
	result.Note("model", c.Model(), "strategy", name)
	result.Figures = func() ([]figure.Figure, error) { return plotClues(v, req.Cards, clues) }
	return result, c.Ctx.Err() // Advice from searches that were cut short would be wrong.
}

func (q *clue) request(c *stmt.Call, v *stmt.View) (req codenames.Request, err error) {
	if q.limit > maxClues {
		return req, errs.Limit("CLUE lists at most %d clues", maxClues)
	}
	if req, err = q.lookUp(c, v); err != nil {
		return req, err
	}
	req.MinTargets, req.MaxTargets, req.Threshold, req.Margin = q.least, q.most, q.threshold, q.margin
	req.Exclude = append(req.Exclude, syntax.Texts(q.exclude)...)
	req.Limit, req.Engine, req.Plan = q.limit, c.SearchOptions(q.exact).Engine, new(store.Plan)
	const coveredWhole = 4
	switch team := countSide(req.Cards, codenames.Team); {
	case team == 0:
		return req, errs.Invalid("the team has no card left that model %s can give a clue for", c.Model())
	case q.least > team:
		return req, errs.InvalidAt(q.numberSpan, "a clue cannot be for %d cards when there %s",
			q.least, prose.AreOnly(team))
	case q.least == 0 && q.listed() && team <= coveredWhole:
		req.MinTargets, req.MaxTargets = team, team
	}
	req.Candidates, err = c.Condition(c.Scope(v), q.where)
	return req, err
}
