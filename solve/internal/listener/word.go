package listener

import (
	"context"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/associations"
	"github.com/cluedb/cluedb/store"
)

// usualLinks is enough room for most lists.
const usualLinks = 40

// A word is a clue or a card, with what it brings to mind.
type word struct {
	// key is how the lists spell it.
	key    string
	vector []float32 // of length one, or zero
	// links is its association list, sense by sense, and is empty if it has none.
	links []associations.Link
	// associates are its links or, without any, its nearest words.
	associates []associations.Link
}

func (l *Listener) word(ctx context.Context, term solve.Term) (*word, error) {
	w := &word{key: strings.ReplaceAll(solve.Fold(term.Typed), " ", "_"), vector: make([]float32, len(term.Vector))}
	if !l.weights.UsesLists || solve.Length(term.Vector) == 0 {
		solve.AddUnit(w.vector, term.Vector, 1)
		return w, ctx.Err()
	}
	solve.AddUnit(w.vector, l.space.Centred(term.Vector), 1)
	headword, ok := associations.Headword(term.Typed)
	if !ok && len(term.Keys) == 1 {
		headword, ok = associations.Headword(term.Keys[0])
	}
	if ok {
		w.links = slices.AppendSeq(make([]associations.Link, 0, usualLinks), associations.BySense(headword))
		w.key, w.associates = headword, w.links
		return w, ctx.Err()
	}
	// The nearest words stand in for a list, so that the evidence keeps its usual range.
	const neighbours = 25
	matches, err := l.space.Search(ctx, term.Vector, store.SearchOptions{Limit: neighbours, Exclude: term.Keys})
	for place, match := range matches {
		link := associations.Link{Word: strings.ToLower(match.Word), Sense: 1, Strength: 1 / float64(1+place)}
		w.associates = append(w.associates, link)
	}
	return w, err
}

func (l *Listener) words(ctx context.Context, terms []solve.Term) ([]*word, error) {
	words := make([]*word, len(terms))
	for i, term := range terms {
		w, err := l.word(ctx, term)
		if err != nil {
			return nil, err
		}
		words[i] = w
	}
	return words, nil
}

func (w *word) isInitialOf(other *word) bool {
	return len(w.key) == 1 && strings.HasPrefix(other.key, w.key)
}

// linkTo returns the link to another word, which has no strength if the list lacks it.
func (w *word) linkTo(other *word) associations.Link {
	for i := range w.links {
		if w.links[i].Word == other.key {
			return w.links[i]
		}
	}
	return associations.Link{}
}
