package codenamescmd

import (
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/boardfile"
	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve/codenames"
)

// The keywords of the sides. A colour means a side only once the team's is known.
var (
	colourKeywords    = []string{"RED", "BLUE"}
	teamKeywords      = slices.Concat([]string{"TEAM", "OPPONENT"}, colourKeywords)
	boardSideKeywords = slices.Concat([]string{"TEAM", "OPPONENT", "NEUTRAL", "ASSASSIN"}, colourKeywords)
)

// sideNamed undoes [codenames.Side.String].
func sideNamed(name string) codenames.Side {
	for side := codenames.Team; side <= codenames.Assassin; side++ {
		if side.String() == name {
			return side
		}
	}
	return codenames.Unknown
}

// parseSide parses one of some keywords, and returns it in lower case.
func parseSide(p *syntax.Parser, keywords []string) syntax.Word {
	span := p.Peek().Span
	return syntax.Word{Text: strings.ToLower(keywords[p.RequireOne(keywords...)]), Span: span}
}

func asClause(p *syntax.Parser, keywords []string, side *syntax.Word) syntax.Clause {
	return syntax.Clause{Keywords: "AS", Parse: func() { *side = parseSide(p, keywords) }}
}

func isColour(name string) bool { return name == boardfile.Red || name == boardfile.Blue }

func otherColour(colour string) string {
	return map[string]string{boardfile.Red: boardfile.Blue, boardfile.Blue: boardfile.Red}[colour]
}

// side returns the side that a keyword stands for in this game. With none it is the team.
func (s *savedBoard) side(keyword syntax.Word) (codenames.Side, error) {
	switch {
	case keyword.Text == "" || keyword.Text == s.Colour:
		return codenames.Team, nil
	case !isColour(keyword.Text):
		return sideNamed(keyword.Text), nil
	case s.Colour == "":
		return 0, errs.InvalidAt(keyword.Span,
			"this board's teams have no colours, which BOARD … AS RED gives; say TEAM or OPPONENT")
	}
	return codenames.Opponent, nil
}

// colourOf returns the colour of the named side, if it has one.
func (s *savedBoard) colourOf(side string) string {
	switch sideNamed(side) {
	case codenames.Team:
		return s.Colour
	case codenames.Opponent:
		return otherColour(s.Colour)
	}
	return ""
}

// teamName names a team in a sentence.
func teamName(side codenames.Side) string {
	if side == codenames.Team {
		return "your team"
	}
	return "the opponent"
}

// whose completes "the card is …".
func whose(side codenames.Side) string {
	return [...]string{
		codenames.Unknown: "unknown", codenames.Team: "your team's", codenames.Opponent: "the opponent's",
		codenames.Neutral: "neutral", codenames.Assassin: "the assassin",
	}[side]
}
