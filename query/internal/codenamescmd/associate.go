package codenamescmd

import (
	"fmt"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/suggest"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/associations"
	"github.com/cluedb/cluedb/store"
)

var associateStatement = stmt.Statement{
	Verb: "ASSOCIATE", Parse: parseAssociate,
	Help: stmt.Help{
		Summary: "Show what an English word or name brings to mind.",
		Syntax:  "ASSOCIATE word [LIMIT n]",
		About: "It reads the built-in association lists, which are model-labelled, and needs no model. Case, spaces " +
			"and punctuation do not matter, and an inflection has the list of its base form.",
		Examples: []string{"ASSOCIATE bat", "ASSOCIATE Big Ben LIMIT 5"},
		Fields: "Rows, strongest first across the senses: `word`, `sense` (1 is the commonest), `kind` (`category`, " +
			"`compound` or `related`), `strength` (from 1 down towards 0). Summary: `headword`.",
	},
}

// associate = words [ "LIMIT" count ]
func parseAssociate(p *syntax.Parser) stmt.Action {
	// A phrase can end in the word: speed limit.
	word := p.Words(syntax.WordSlot, func(t syntax.Token) bool {
		return t.Text == "LIMIT" || t.Is("LIMIT") && (p.PeekSecond().IsNumber() || p.PeekSecond().Is("-"))
	})
	limit := syntax.NoMost
	p.Clauses(stmt.CountClause(p, "LIMIT", 0, &limit))
	return func(*stmt.Call) (*stmt.Result, error) {
		headword, ok := associations.Headword(word.Text)
		if !ok {
			e := &errs.Error{Code: errs.CodeUnknownWord, Err: store.ErrNotFound}
			e.Message = fmt.Sprintf("%.60q has no association list; NEAR finds words that are like it", word.Text)
			e.Suggestions = suggest.Words([]string{word.Text}, associations.Headwords())[0]
			return nil, errs.At(word.Span, e)
		}
		result, links := stmt.NewResult("word", "sense", "kind", "strength"), associations.Of(headword)
		for _, link := range links[:min(limit, len(links))] {
			result.Add(link.Word, link.Sense, link.Kind.String(), link.Strength)
		}
		if solve.Fold(headword) != solve.Fold(word.Text) {
			result.Message = "The list is that of " + strings.ReplaceAll(headword, "_", " ") + "."
		}
		result.Note("headword", headword)
		return result, nil
	}
}
