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

// Resolve looks words up for a search, allowing for other spellings. It reports
// all that are unknown at once.
func (c *Call) Resolve(v *View, words []syntax.Word) ([]solve.Term, error) {
	terms := make([]solve.Term, len(words))
	var unknown []syntax.Word
	for i, word := range words {
		term, ok := v.Resolve(word.Text)
		if !ok {
			unknown = append(unknown, word)
		} else if err := c.Accept(word, term); err != nil {
			return nil, err
		}
		terms[i] = term
	}
	if len(unknown) > 0 {
		return nil, v.UnknownWords(unknown...)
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
