package semantlecmd

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/expr"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/query/internal/textfile"
	"github.com/cluedb/cluedb/solve/semantle"
)

// This file reads a page's game from a statement, a file or a paste.

type typedScore struct {
	semantle.Result
	syntax.Span
}

var decimalsAfterComma = regexp.MustCompile(`^\d\d?$`)

// score = word { word } number [ mark ]
func parseScore(p *syntax.Parser) (s typedScore) {
	word := p.Words(syntax.WordSlot, syntax.Token.IsNumber)
	s.Word = word.Text
	if strings.TrimSpace(s.Word) == "" {
		p.FailAt(word.Span, "expected a word, found empty quotes")
	}
	var number syntax.Span
	s.Score, number = p.Number(64)
	comma, digits := p.Peek(), p.PeekSecond()
	if comma.Is(",") && digits.Start == number.End+1 && decimalsAfterComma.MatchString(digits.Text) {
		if score, ok := textfile.Number(p.Source(syntax.Span{Start: number.Start, End: digits.End})); ok {
			p.Next()
			p.Next()
			s.Score = score
		}
	}
	s.Rank, s.Cold = parseMark(p)
	s.Span = p.Since(word.Start)
	return s
}

// mark = "RANK" count [ "/" "1000" ] | count "/" "1000" | "COLD" | "(" ( "COLD" | "TEPID" ) ")" | "FOUND" [ "!" ]
func parseMark(p *syntax.Parser) (rank int, cold bool) {
	switch next, second := p.Peek(), p.PeekSecond(); {
	case p.StartsLine() && (next.Is("COLD") || next.Is("FOUND")) && (second.IsNumber() || second.Is("-")):
		return 0, false // It is a list's next guess.
	case next.Is("FOUND"):
		p.Next()
		if p.Peek().Is("!") {
			p.Next()
		}
		return 0, false
	case p.Accept("RANK") || next.IsNumber() && second.Is("/"):
		rank = p.Int("RANK", 1, semantle.TopRank)
		if p.Peek().Is("/") {
			p.Next()
			p.Require(strconv.Itoa(semantle.TopRank))
		}
		return rank, false
	case next.Is("(") && (second.Is("COLD") || second.Is("TEPID")):
		p.Next()
		p.Next()
		p.Require(")")
		return 0, true
	}
	return 0, p.Accept("COLD")
}

// A scoreSource is where a statement takes a game's scores from.
type scoreSource struct {
	given  bool
	listed []typedScore
	file   *stmt.Input
	paste  bool
}

// source = "(" score { "," score } ")" | "FROM" input | "PASTE"
func (s *scoreSource) clauses(p *syntax.Parser) []syntax.Clause {
	once := func() {
		if s.given {
			p.FailAt(p.Since(p.Peek().Start), "the scores come from one of a list, FROM and PASTE")
		}
		s.given = true
	}
	return []syntax.Clause{
		{Keywords: "(", Parse: func() {
			once()
			for p.Err() == nil && !p.Accept(")") {
				s.listed = append(s.listed, parseScore(p))
				if len(s.listed) > semantle.MaxResults {
					p.TooLarge("%v", semantle.ErrTooLong)
				}
				// A new line separates scores as well as a comma does.
				if !p.Accept(",") && !p.StartsLine() {
					p.Require(")")
					return
				}
			}
		}},
		{Keywords: "FROM", Parse: func() { once(); s.file = new(stmt.ParseInput(p)) }},
		{Keywords: "PASTE", Parse: func() { once(); s.paste = true }},
	}
}

// game returns a new game of the scores.
func (s *scoreSource) game(c *stmt.Call) (*pageGame, error) {
	if s.file == nil && !s.paste {
		return s.listedGame()
	}
	text, name := c.Pasted, "the paste"
	if s.file != nil {
		var err error
		if text, err = c.ReadText(*s.file); err != nil {
			return nil, err
		}
		name = s.file.Text
	}
	table, err := semantle.ParseTable(text)
	if err != nil {
		e := semantleError(err)
		e.Message = name + ": " + e.Message
		if s.file != nil {
			return nil, errs.InFile(s.file.Word, e)
		}
		if errors.Is(err, semantle.ErrTable) && strings.TrimSpace(text) == "" {
			e.Message += "; paste it on the lines after PASTE, and end with a blank one"
		}
		return nil, e
	}
	if n := len(table.Ignored); n > 0 {
		c.Warn("%s: left out %s around the table, from line %d", name, prose.Count(n, "line"), table.Ignored[0])
	}
	g := &pageGame{Nearest: [3]float64{table.Nearest.First, table.Nearest.Tenth, table.Nearest.Thousandth}}
	for _, result := range table.Results {
		g.Guesses = append(g.Guesses, savedGuessOf(result))
	}
	return g, nil
}

func (s *scoreSource) listedGame() (*pageGame, error) {
	if len(s.listed) == 0 {
		return nil, errs.Invalid("the list of scores is empty; NEW SEMANTLE starts a game without any")
	}
	g := &pageGame{}
	for _, score := range s.listed {
		if err := score.Validate(); err != nil {
			return nil, errs.Blame(score.Span, err)
		}
		if i := g.Guesses.index(score.Word); i < 0 {
			g.Guesses = append(g.Guesses, savedGuessOf(score.Result))
		} else if earlier := g.Guesses[i].Score; earlier != score.Score {
			return nil, errs.InvalidAt(score.Span, "%.60q has two scores: %v and %v", score.Word, earlier, score.Score)
		}
	}
	return g, nil
}

// gameTerms are the clauses that a page's game keeps.
type gameTerms struct {
	nearest   *[3]float64
	strategy  string
	where     *expr.Node
	whereText string
}

// terms = { "NEAREST" "(" number "," number "," number ")" | "USING" agent | "WHERE" expression }
func (t *gameTerms) clauses(p *syntax.Parser) []syntax.Clause {
	return []syntax.Clause{
		{Keywords: "NEAREST", Parse: func() { t.nearest = parseNearest(p) }},
		agentClause(p, &t.strategy),
		{Keywords: "WHERE", Parse: func() {
			start := p.Peek().Start
			t.where = expr.Parse(p)
			if p.Err() == nil {
				t.whereText = p.Source(p.Since(start))
			}
			if _, found := p.FindParam(p.Since(start)); found && p.HasParams() {
				p.FailAt(p.Since(start),
					"the game keeps its WHERE for later statements, so that can have no parameters")
			}
		}},
	}
}

func parseNearest(p *syntax.Parser) *[3]float64 {
	var scores []float64
	start := p.Peek().Start
	p.Items(func() { scores = append(scores, p.Float("a score", -100, 100)) })
	if len(scores) != 3 {
		p.FailAt(p.Since(start), "NEAREST takes three scores: those of the nearest, the tenth and the thousandth word")
		return nil
	}
	if err := (semantle.Nearest{First: scores[0], Tenth: scores[1], Thousandth: scores[2]}).Validate(); err != nil {
		p.FailAt(p.Since(start), "%v", err)
	}
	return new([3]float64(scores))
}

// apply changes a game's terms to those that were given, and reports whether any was.
func (t *gameTerms) apply(g *pageGame) bool {
	if t.nearest != nil {
		g.Nearest = *t.nearest
	}
	if t.strategy != "" {
		g.Strategy = t.strategy
	}
	if t.where != nil {
		g.Where = t.whereText
	}
	return t.nearest != nil || t.strategy != "" || t.where != nil
}
