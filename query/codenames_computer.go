package query

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/stat/sampleuv"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
)

// reply has the computer play until it is the person's move, and tells what it
// did. It tells only what everyone at a table would hear and see.
func (c *call) reply(b *board) (news []string, err error) {
	for b.role() != "" && !b.over() {
		_, guessing := b.Current()
		if b.Playing == codenames.Team && guessing == (b.role() == operativeRole) {
			break
		}
		name := b.saved.Play.Partner
		if b.Playing == codenames.Opponent {
			name = b.saved.Play.Against
		}
		strategy, err := c.strategy(name)
		if err != nil {
			return nil, err
		}
		step := c.computerGives
		if guessing {
			step = c.computerGuesses
		}
		line, err := step(b, strategy)
		if err != nil {
			return nil, err
		}
		news = append(news, line)
	}
	return news, nil
}

func (c *call) computerGives(b *board, strategy codenames.Strategy) (string, error) {
	req, _ := b.Request(b.Playing)
	req.Engine = c.searchOptions(false).Engine
	clues, err := strategy.Clues(c.ctx, b.view.Space, req)
	speaker := sentenceCase(whose(b.Playing)) + " spymaster"
	switch {
	case err != nil:
		e := Classify(err)
		if b.betrays(e.Message) && e.Code != CodeCancelled {
			e = &Error{Code: e.Code, Message: "the computer's spymaster failed, and the reason is not shown as it names cards"}
		}
		return "", e
	case len(clues) == 0 && b.Playing == codenames.Team:
		return "", invalid("your spymaster finds no legal clue in model %s; USE a larger one", c.model)
	case len(clues) == 0:
		b.pass()
		return speaker + " has no clue.", nil
	}
	clue := clues[0]
	if clue.Warning != "" && b.Playing == codenames.Team && !b.betrays(clue.Warning) {
		c.warn("%s", clue.Warning)
	}
	b.give(b.Playing, clue.Word, len(clue.Targets))
	return fmt.Sprintf("%s says: %s.", speaker, saidAs(clue.Word, len(clue.Targets))), nil
}

// betrays reports whether text from a spymaster names a card whose side is hidden.
func (b *board) betrays(text string) bool {
	spaced := func(text string) string {
		words := strings.FieldsFunc(solve.Fold(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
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

func (c *call) computerGuesses(b *board, strategy codenames.Strategy) (string, error) {
	turn, places, _ := b.Turn()
	guesses, err := strategy.Guess(c.ctx, b.view.Space, turn)
	if err != nil {
		return "", err
	}
	picks, by := picksOf(guesses), b.Playing
	if _, human := strategy.(codenames.Human); human && by == codenames.Opponent {
		picks = b.drawPicks(guesses, turn.N)
	}
	var touched []string
	for _, pick := range picks {
		if _, guessing := b.Current(); !guessing {
			break
		}
		card := places[pick]
		b.reveal(card)
		touched = append(touched, fmt.Sprintf("%s (%s)", b.Cards[card].Typed, b.visibleSide(card)))
	}
	told := "touches " + strings.Join(touched, ", ")
	if _, guessing := b.Current(); guessing {
		b.pass()
		if told += " and stops"; len(touched) == 0 {
			told = "passes"
		}
	}
	return fmt.Sprintf("%s operative %s.", sentenceCase(whose(by)), told), nil
}

func picksOf(guesses []codenames.Guess) (cards []int) {
	for _, guess := range guesses {
		if guess.Pick {
			cards = append(cards, guess.Card)
		}
	}
	return cards
}

// drawPicks picks n cards by their probabilities, as a person would. A guesser who
// shares its spymaster's model never errs, which would be no fair game.
func (b *board) drawPicks(guesses []codenames.Guess, n int) (cards []int) {
	// The same position gets the same luck, so UNDO does not roll again.
	seed := 0
	if b.saved.Seed != nil {
		seed = *b.saved.Seed
	}
	weights := make([]float64, len(guesses))
	for i, guess := range guesses {
		weights[i] = guess.Probability
	}
	urn := sampleuv.NewWeighted(weights, rand.NewPCG(uint64(seed), uint64(len(b.saved.Moves))))
	for len(cards) < n {
		i, ok := urn.Take()
		if !ok {
			break
		}
		cards = append(cards, guesses[i].Card)
	}
	return cards
}
