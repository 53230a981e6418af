package codenamescmd

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
)

const (
	usualCards = 25
	smallCards = 19
)

var dealStatement = stmt.Statement{
	Verb: "DEAL", Parse: parseDeal,
	Help: stmt.Help{
		Summary: "Start a game with random cards.",
		Syntax:  "DEAL [SEED n] [WORDS 'file'] [CARDS 25|19]",
		About: "It deals from the built-in English deck or from the words of a file, as far as the model knows them. " +
			"Your team has 9 cards and starts. Of 25, the opponent has 8 and 7 are neutral; of 19, the opponent has " +
			"9. One is the assassin. The same seed, words and model give the same board.",
		Examples: []string{"DEAL SEED 7", "DEAL WORDS 'deck.txt' CARDS 19"},
		Fields:   boardFields + ".",
	},
}

// A dealer holds the clauses that DEAL, PLAY and SIMULATE share.
type dealer struct {
	seed  *int
	file  syntax.Word
	cards int // zero for the usual number
}

func (d *dealer) clauses(p *syntax.Parser) []syntax.Clause {
	return []syntax.Clause{
		stmt.SeedClause(p, &d.seed),
		stmt.WordClause(p, "WORDS", syntax.FileSlot, &d.file),
		{Keywords: "CARDS", Parse: func() {
			start := p.Peek().Start
			d.cards = p.Int("CARDS", 0, syntax.NoMost)
			if d.cards != usualCards && d.cards != smallCards {
				p.FailAt(p.Since(start), "CARDS is %d or %d", usualCards, smallCards)
			}
		}},
	}
}

func (d *dealer) size() int {
	if d.cards == 0 {
		return usualCards
	}
	return d.cards
}

// deal = { "SEED" count | "WORDS" file | "CARDS" count }
func parseDeal(p *syntax.Parser) stmt.Action {
	d := new(dealer)
	p.Clauses(d.clauses(p)...)
	return func(c *stmt.Call) (*stmt.Result, error) {
		v, err := c.Current()
		if err != nil {
			return nil, err
		}
		saved, err := d.deal(c, v)
		if err != nil {
			return nil, err
		}
		return layOut(c, replayBoard(saved, v), "DEAL")
	}
}

// deck returns the words to deal from that every model knows, as the first knows them.
func (d *dealer) deck(c *stmt.Call, views ...*stmt.View) (terms []solve.Term, err error) {
	words, source := codenames.Deck(), "the built-in English deck"
	if d.file.Text != "" {
		if words, err = c.ReadWordList(views[0], d.file); err != nil {
			return nil, err
		}
		source = d.file.Text
	}
	var unknown []string
	for _, word := range words {
		if term, ok := knownToAll(word, views); ok {
			terms = append(terms, term)
		} else {
			unknown = append(unknown, word)
		}
	}
	knower := "model " + views[0].Info().Name + " knows"
	if last := views[len(views)-1]; last != views[0] {
		knower = fmt.Sprintf("models %s and %s both know", views[0].Info().Name, last.Info().Name)
	}
	const examples = 5
	switch {
	case len(terms) < d.size() && d.file.Text == "":
		return nil, errs.Invalid("a board needs %d cards, and %s %d of %s; WORDS 'file' deals from your own",
			d.size(), knower, len(terms), source)
	case len(terms) < d.size():
		return nil, errs.InvalidAt(d.file.Span, "a board needs %d cards, and %s %d of the %s in %s",
			d.size(), knower, len(terms), prose.Count(len(words), "word"), source)
	case len(unknown) > 0 && d.file.Text != "":
		c.Warn("%s only %d of the %s in %s; the others, such as %s, are not dealt",
			knower, len(terms), prose.Count(len(words), "word"),
			source, strings.Join(prose.Quoted(unknown[:min(len(unknown), examples)]), ", "))
	}
	return terms, nil
}

func knownToAll(word string, views []*stmt.View) (first solve.Term, ok bool) {
	for i, v := range views {
		term, ok := v.Recognize(word)
		if !ok || term.Fit == solve.MeanOfParts || solve.Length(term.Vector) == 0 {
			return first, false
		}
		if i == 0 {
			first = term
		}
	}
	return first, true
}

func (d *dealer) deal(c *stmt.Call, v *stmt.View) (*savedBoard, error) {
	terms, err := d.deck(c, v)
	if err != nil {
		return nil, err
	}
	saved := &savedBoard{Seed: d.seed}
	if saved.Seed == nil {
		saved.Seed = new(rand.IntN(stmt.MaxSeed))
	}
	cards, err := codenames.Deal(terms, d.size(), uint64(*saved.Seed))
	for _, card := range cards {
		saved.Cards = append(saved.Cards, savedCard{card.Typed, card.Side.String()})
	}
	return saved, err
}
