package codenamescmd

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/suggest"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
	"github.com/cluedb/cluedb/store"
)

func errNoBoard() *errs.Error {
	return errs.Invalid(
		"there is no board; BOARD or DEAL lays one out, which a script's next run finds only under --game")
}

func errNoTeam() *errs.Error { return errs.Invalid("your team needs at least one card") }

func errNoOpponent() *errs.Error { return errs.Invalid("the opponent has no cards on this board") }

// card = word { word }, up to the given keyword
func parseCard(p *syntax.Parser, slot syntax.Slot, before string) syntax.Word {
	return p.Words(slot, func(t syntax.Token) bool { return t.Is(before) })
}

func (b *board) words() []string {
	words := make([]string, len(b.Cards))
	for i, card := range b.Cards {
		words[i] = card.Typed
	}
	return words
}

// index returns where a card is, or -1. Case, spacing and accents may differ, as
// long as that leaves one card.
func (b *board) index(typed string) int {
	for _, form := range []func(string) string{solve.Fold, bareLetters} {
		wanted := form(typed)
		same := func(c codenames.Card) bool { return form(c.Typed) == wanted }
		if i := slices.IndexFunc(b.Cards, same); i >= 0 && !slices.ContainsFunc(b.Cards[i+1:], same) {
			return i
		}
	}
	return -1
}

// bareLetters drops what a keyboard may lack, such as accents and Hebrew's vowel
// points, and the direction marks that come along when a word is copied.
func bareLetters(word string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || unicode.In(r, unicode.Mn, unicode.Cf) {
			return -1
		}
		return r
	}, norm.NFD.String(cases.Fold().String(solve.Fold(word))))
}

// find returns the indexes of cards, and reports all that are not on the board at once.
func (b *board) find(words ...syntax.Word) (indexes []int, err error) {
	var (
		missing []string
		e       = &errs.Error{Code: errs.CodeUnknownWord, Err: store.ErrNotFound}
	)
	for _, word := range words {
		index := b.index(word.Text)
		indexes = append(indexes, index)
		if index >= 0 {
			continue
		}
		name, similar := fmt.Sprintf("%.60q", word.Text), suggest.Among(word.Text, b.words())
		if len(words) > 1 && len(similar) > 0 {
			name += " (" + syntax.Either(similar) + "?)"
		}
		missing, e.Suggestions = append(missing, name), append(e.Suggestions, similar...)
		e = errs.At(word.Span, e)
	}
	if len(missing) > 0 {
		e.Message = fmt.Sprintf("no such %s on the board: %s",
			prose.Plural(len(missing), "card"), strings.Join(missing, ", "))
		return nil, e
	}
	return indexes, nil
}

// separate splits what was typed without commas, if each word of it is a card.
func (b *board) separate(words []syntax.Word) (cards []syntax.Word) {
	for _, word := range words {
		parts := strings.Fields(word.Text)
		if b.index(word.Text) >= 0 || len(parts) == 0 ||
			slices.ContainsFunc(parts, func(part string) bool { return b.index(part) < 0 }) {
			parts = []string{word.Text}
		}
		for _, part := range parts {
			cards = append(cards, syntax.Word{Text: part, Span: word.Span})
		}
	}
	return cards
}

// completeCards offers the cards in play. A covered card is named only to correct a
// mistake, so it comes last, and only once its name is begun.
func completeCards(c *stmt.Call, tab *stmt.Completer) {
	b := peekAtBoard(c)
	if b == nil {
		return
	}
	for i, card := range b.Cards {
		if !b.Revealed[i] && tab.Matches(card.Typed) {
			tab.Offer(syntax.QuoteName(card.Typed), b.visibleSide(i))
		}
	}
	for i, card := range b.Cards {
		if b.Revealed[i] && tab.Typed != "" && tab.Matches(card.Typed) {
			tab.Offer(syntax.QuoteName(card.Typed), b.visibleSide(i)+", covered")
		}
	}
}
