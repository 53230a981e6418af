package codenamescmd

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"unicode"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
)

// computerReplies has the computer play until it is the person's move, and tells what it
// did. It tells only what everyone at a table would hear and see.
func computerReplies(c *stmt.Call, b *board) (news []string, err error) {
	if b.role() == "" {
		return nil, nil
	}
	table := codenames.Table{
		Game: b.Game, Space: b.view.Space, Luck: b.luck,
		Prepare: func(_ codenames.Side, req *codenames.Request) { req.Engine = c.SearchOptions(false).Engine },
		Seat: func(by codenames.Side, guesser bool) (codenames.Strategy, error) {
			switch {
			case by == codenames.Opponent:
				return newStrategy(c, b.saved.Play.Against)
			case guesser == (b.role() == operativeRole):
				return nil, nil
			}
			return newStrategy(c, b.saved.Play.Partner)
		},
	}
	for move, err := range table.Play(c.Ctx) {
		ours := move.By == codenames.Team
		switch {
		case err != nil && !move.Guessing && c.Ctx.Err() == nil && b.namesHiddenCard(err.Error()):
			const message = "the computer's spymaster failed, and the reason is not shown as it names cards"
			return nil, &errs.Error{Code: errs.Classify(err).Code, Message: message}
		case err != nil:
			return nil, err
		case ours && !move.Guessing && move.Passed:
			return nil, errs.Invalid("your spymaster finds no legal clue in model %s; USE a larger one", c.Model())
		case ours && move.Clue.Warning != "" && !b.namesHiddenCard(move.Clue.Warning):
			c.Warn("%s", move.Clue.Warning)
		}
		b.saved.record(move)
		news = append(news, prose.Capitalise(whose(move.By))+" "+b.describe(move)+".")
	}
	return news, nil
}

// luck makes the opponent's human guesser err as a person would.
func (b *board) luck(by codenames.Side, guesser codenames.Strategy) rand.Source {
	if _, human := guesser.(codenames.Human); !human || by != codenames.Opponent {
		return nil
	}
	// The same position gets the same luck, so UNDO does not roll again.
	seed := cmp.Or(b.saved.Seed, new(0))
	return rand.NewPCG(uint64(*seed), uint64(len(b.saved.Moves)))
}

func (b *board) describe(move codenames.Move) string {
	var touched []string
	for _, card := range move.Touched {
		touched = append(touched, fmt.Sprintf("%s (%s)", b.Cards[card].Typed, b.visibleSide(card)))
	}
	switch {
	case !move.Guessing && move.Passed:
		return "spymaster has no clue"
	case !move.Guessing:
		return "spymaster says: " + saidAs(move.Clue.Word, len(move.Clue.Targets))
	case len(touched) == 0:
		return "operative passes"
	case move.Passed:
		return "operative touches " + strings.Join(touched, ", ") + " and stops"
	}
	return "operative touches " + strings.Join(touched, ", ")
}

// namesHiddenCard reports whether text from a spymaster names a card whose side is hidden.
func (b *board) namesHiddenCard(text string) bool {
	spaced := func(text string) string {
		words := strings.FieldsFunc(solve.Fold(text), func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r)
		})
		return " " + strings.Join(words, " ") + " "
	}
	text = spaced(text)
	for i, card := range b.Cards {
		if b.visibleSide(i) == "" && strings.Contains(text, spaced(card.Typed)) {
			return true
		}
	}
	return false
}
