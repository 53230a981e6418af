package boardfile

import (
	"regexp"
	"slices"

	"github.com/cluedb/cluedb/query/internal/textfile"
)

// As in "ship (red)" and "ship: red".
var taggedCard = regexp.MustCompile(`^(.+?)\s*[(\[:=]\s*([\pL ]+)[)\]]?$`)

// isTag tells "ship: red" from a label and its first card, as in "red: bomb".
func isTag(word, tag string) bool {
	return sideInKey(tag) != "" && (bareSideOf(word) == "" || bareSideOf(tag) != "")
}

// taggedCards reads cards that each have their side after them.
func (s *sheet) taggedCards() (Board, error) {
	var (
		board    Board
		untagged []textfile.Line
	)
	for i, line := range s.lines {
		for _, cell := range line.Filled() {
			if m := taggedCard.FindStringSubmatch(cell); m != nil && isTag(m[1], m[2]) {
				if board.Cards == nil && i <= textfile.MostTitles {
					board, untagged = titled(s.lines[:i]), slices.DeleteFunc(untagged, func(l textfile.Line) bool { return l.Number < line.Number })
				}
				board.add(sideInKey(m[2]), m[1])
			} else {
				untagged = append(untagged, textfile.Line{Number: line.Number, Text: cell})
			}
		}
	}
	switch {
	case len(board.Cards) < 2 || len(untagged) >= len(board.Cards):
		return Board{}, nil
	case len(untagged) > 0:
		return Board{}, lineError(untagged[0], "expected a card and its side, found %.60q", untagged[0].Text)
	}
	return board, nil
}
