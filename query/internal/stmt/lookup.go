package stmt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/suggest"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// Lookup is the setting for how strictly words are looked up.
var Lookup = Choice("lookup", "whether searches try other spellings of a word; auto is exact for a model imported "+
	"with KEY or TEXT", "auto", "exact", "loose")

func (c *Call) exactLookup(v *View) bool {
	return Lookup.In(c) == "exact" || Lookup.In(c) == "auto" && v.Info().ExactKeys
}

// Find looks a word up for a search, as strictly as the setting asks.
func (c *Call) Find(v *View, word string) (solve.Term, bool) {
	if !c.exactLookup(v) {
		return v.Resolve(word)
	}
	entry, ok := v.Get(word)
	return solve.Term{Typed: word, Keys: []string{word}, Vector: entry.Vector}, ok
}

// Resolve is [Call.Find] for several words. It reports
// all that are unknown at once.
func (c *Call) Resolve(v *View, words []syntax.Word) ([]solve.Term, error) {
	terms := make([]solve.Term, len(words))
	var unknown []syntax.Word
	for i, word := range words {
		term, ok := c.Find(v, word.Text)
		if !ok {
			unknown = append(unknown, word)
		} else if err := c.Accept(word, term); err != nil {
			return nil, err
		}
		terms[i] = term
	}
	if len(unknown) > 0 {
		e := v.UnknownWords(unknown...)
		if text := unknown[0].Text; len(strings.Fields(text)) > 2 || v.Info().TextModel != "" {
			e.Message += fmt.Sprintf("; to search by its meaning, write TEXT %.80s", syntax.Quote(text))
		}
		return nil, e
	}
	return terms, nil
}

// Accept warns if a word was taken for another, and fails if its vector is of no use.
func (c *Call) Accept(word syntax.Word, term solve.Term) error {
	switch {
	case solve.Length(term.Vector) == 0:
		return errs.Because(store.ErrZeroVector,
			errs.InvalidAt(word.Span, "%.60q has a zero vector, which is similar to nothing", word.Text))
	case term.Fit == solve.Respelled:
		c.Warn("%q is not in the model; using %q", word.Text, term.Keys[0])
	case term.Fit == solve.BaseForm:
		c.Warn("%q is not in the model; using its base form %q", word.Text, term.Keys[0])
	case term.Fit == solve.MeanOfParts:
		c.Warn("%q is not in the model; using the mean of its parts, %s",
			word.Text, strings.Join(prose.Quoted(term.Keys), " and "))
	}
	return nil
}

// UnknownWords returns the error for words that the model lacks.
func (v *View) UnknownWords(words ...syntax.Word) *errs.Error {
	const mostToSuggestFor, mostToName = 50, 100
	typed := syntax.Texts(words[:min(len(words), mostToName)])
	suggestions := suggest.Words(typed[:min(len(typed), mostToSuggestFor)], v.vocabulary())
	names := prose.Quoted(typed)
	e := &errs.Error{Code: errs.CodeUnknownWord, Err: store.ErrNotFound}
	for i, similar := range suggestions {
		// GET and DELETE take exact keys, so suggest first the key that a search would have used.
		term, ok := v.Resolve(typed[i])
		if ok && term.Fit != solve.MeanOfParts && !slices.Contains(similar, term.Keys[0]) {
			similar = append(term.Keys, similar...)
		}
		switch {
		case len(words) == 1:
			e.Suggestions = similar
		case len(similar) > 0:
			names[i] += " (" + syntax.Either(similar) + "?)"
			e.Suggestions = append(e.Suggestions, similar[0])
		}
	}
	if len(words) > mostToName {
		names = append(names, fmt.Sprintf("and %d more", len(words)-mostToName))
	}
	e.Message = fmt.Sprintf("unknown %s in model %s: %s",
		prose.Plural(len(words), "word"), v.Info().Name, strings.Join(names, ", "))
	for first := range v.Words() {
		if strings.HasPrefix(first, "/c/") {
			e.Message += fmt.Sprintf(
				"; its keys look like %q, so import it with LANGUAGE en to keep one language's plain words", first)
		}
		break
	}
	return errs.At(words[0].Span, e)
}
