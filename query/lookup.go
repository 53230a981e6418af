package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/suggest"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// resolve looks words up for a search, which forgives their spelling. It reports
// all that are unknown at once.
func (c *call) resolve(v *view, words []syntax.Word) ([]solve.Term, error) {
	terms := make([]solve.Term, len(words))
	var unknown []syntax.Word
	for i, word := range words {
		term, ok := v.Resolve(word.Text)
		if !ok {
			unknown = append(unknown, word)
		} else if err := c.accept(word, term); err != nil {
			return nil, err
		}
		terms[i] = term
	}
	if len(unknown) > 0 {
		return nil, v.unknownWords(unknown...)
	}
	return terms, nil
}

// accept warns if a word was taken for another, and fails if its vector is of no use.
func (c *call) accept(word syntax.Word, term solve.Term) error {
	switch {
	case solve.Length(term.Vector) == 0:
		return invalidAt(word.Span, "%.60q has a zero vector, which is similar to nothing", word.Text).because(store.ErrZeroVector)
	case term.Fit == solve.Respelled:
		c.warn("%q is not in the model; using %q", word.Text, term.Keys[0])
	case term.Fit == solve.BaseForm:
		c.warn("%q is not in the model; using its base form %q", word.Text, term.Keys[0])
	case term.Fit == solve.MeanOfParts:
		c.warn("%q is not in the model; using the mean of its parts, %s", word.Text, strings.Join(quoted(term.Keys), " and "))
	}
	return nil
}

// unknownWords returns the error for words that the model lacks.
func (v *view) unknownWords(words ...syntax.Word) *Error {
	const mostToSuggestFor = 50
	typed := syntax.Texts(words)
	suggestions := suggest.Words(typed[:min(len(typed), mostToSuggestFor)], v.vocabulary())
	names := quoted(typed)
	e := &Error{Code: CodeUnknownWord, Err: store.ErrNotFound}
	for i, similar := range suggestions {
		// Where keys are exact, the likeliest miss is one that a search would forgive.
		if term, ok := v.Resolve(typed[i]); ok && term.Fit != solve.MeanOfParts && !slices.Contains(similar, term.Keys[0]) {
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
	e.Message = fmt.Sprintf("unknown %s in model %s: %s", plural(len(words), "word"), v.Info().Name, strings.Join(names, ", "))
	for first := range v.Words() {
		if strings.HasPrefix(first, "/c/") {
			e.Message += fmt.Sprintf("; its keys look like %q, so import it with LANGUAGE en to keep one language's plain words", first)
		}
		break
	}
	return e.at(words[0].Span)
}

func vectorsOf(terms []solve.Term) [][]float32 {
	vectors := make([][]float32, len(terms))
	for i, term := range terms {
		vectors[i] = term.Vector
	}
	return vectors
}
