package codenamescmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve/codenames"
)

// whatToRelax says which limits rule out every clue. It searches again without each in turn.
func (q *clue) whatToRelax(c *stmt.Call, v *stmt.View, spymaster codenames.Spymaster, strict codenames.Request) string {
	type limit struct {
		advice string
		drop   func(*codenames.Request)
	}
	var limits []limit
	add := func(advice string, drop func(*codenames.Request)) { limits = append(limits, limit{advice, drop}) }
	if q.threshold != nil {
		add(fmt.Sprint("lower THRESHOLD ", *q.threshold), func(r *codenames.Request) { r.Threshold = nil })
	}
	if q.margin != nil {
		add(fmt.Sprint("lower MARGIN ", *q.margin), func(r *codenames.Request) { r.Margin = nil })
	}
	if q.where != nil {
		add("relax WHERE", func(r *codenames.Request) { r.Candidates = nil })
	}
	if len(q.exclude) > 0 {
		add("shorten EXCLUDE", func(r *codenames.Request) { r.Exclude = r.Exclude[:len(r.Exclude)-len(q.exclude)] })
	}
	var all, enough []string
	for _, l := range limits {
		all = append(all, l.advice)
	}
	if strict.MinTargets > 1 {
		add("allow fewer cards with N", func(r *codenames.Request) { r.MinTargets = 1 })
	}
	for _, l := range limits {
		req := strict
		req.Limit, req.Plan = 1, nil
		l.drop(&req)
		if clues, _ := spymaster.Clues(c.Ctx, v.Space, req); len(clues) > 0 {
			enough = append(enough, fmt.Sprintf("%s (%s)", l.advice, describeBest(clues[0])))
		}
	}
	switch {
	case len(enough) > 0:
		return "no clue meets the limits; " + syntax.Either(enough)
	case len(all) > 1:
		return "no clue meets the limits; " + strings.Join(all, " and ")
	}
	return fmt.Sprintf("no word of model %s is a legal clue for these cards", c.Model())
}

func describeBest(clue codenames.Clue) string {
	text := fmt.Sprintf("%s %d has similarity %s", clue.Word, len(clue.Targets), prose.Hundredths(clue.Weakest()))
	if margin, ok := clue.Margin(); ok {
		text += " and margin " + prose.Hundredths(margin)
	}
	return text
}

// longShot is the chance below which a clue gets a warning.
const longShot = 0.15

func isLongShot(clue codenames.Clue) bool {
	return clue.Chance < longShot || slices.Contains(clue.Reasons, codenames.NoReason)
}

// warnOfLongShot warns if even the best clue is unlikely to work, and says how to get a surer
// one. least is the fewest cards that the statement allowed.
func warnOfLongShot(c *stmt.Call, best codenames.Clue, least int) {
	switch n := len(best.Targets); {
	case !isLongShot(best) || n == 1:
	case n == least:
		c.Warn("even the best clue is a long shot; N 1 TO %d lets it cover fewer cards", least)
	default:
		c.Warn("%s is a long shot for all its cards; N %d or SET risk careful gives surer clues",
			saidAs(best.Word, n), n-1)
	}
}
