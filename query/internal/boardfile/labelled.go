package boardfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/textfile"
)

var (
	// As in "Red: ship", "team = ship", "Red - ship", "[red]" and "TEAM (ship".
	markedLabel = regexp.MustCompile(`^([^:=]+)[:=]\**\s*(.*)$|^(.+?)\s+[-–—]\s+(.*)$|^\[(.+)\]()$|^([\pL ]+)\((\D.*)$`)
	// Another label on the same line.
	nextLabel = regexp.MustCompile(`[;,]\s*(\pL[\pL ]*):|\)\s+(\pL+)\s*\(`)
)

// A labelled line is the name of a side, if it starts with one, and its cells after that.
type labelled struct {
	textfile.Line
	label  string
	marked bool // by punctuation, so that it cannot be a card
	cells  []string
}

func cutLabel(line textfile.Line) labelled {
	cells := line.Filled()
	if m := markedLabel.FindStringSubmatch(textfile.TrimMarker(cells[0])); m != nil {
		label, first := m[1]+m[3]+m[5]+m[7], m[2]+m[4]+m[8]
		if sideOf(label) != "" || m[1] != "" {
			// A tab after the label hides the commas between the cards.
			rest := strings.Join(append([]string{first}, cells[1:]...), ",")
			cells = strings.FieldsFunc(rest, func(r rune) bool { return r == ',' || r == ';' })
			for i, cell := range cells {
				cells[i] = strings.Trim(cell, ` ()[]"'“”‘’`)
			}
			return labelled{line, label, true, slices.DeleteFunc(cells, func(cell string) bool { return cell == "" })}
		}
	}
	if bareSideOf(cells[0]) != "" {
		if len(cells) == 2 {
			return labelled{line, cells[0], false, strings.Split(cells[1], ",")}
		}
		return labelled{line, cells[0], false, cells[1:]}
	}
	if label, rest, _ := strings.Cut(cells[0], " "); sideOf(label) == strings.ToLower(label) {
		return labelled{line, label, false, append([]string{rest}, cells[1:]...)}
	}
	return labelled{Line: line, cells: cells}
}

// cutLabels is cutLabel for a line that may hold several sides.
func cutLabels(line textfile.Line) (parts []labelled) {
	whole, from := cutLabel(line), 0
	if !whole.marked || sideOf(whole.label) == "" {
		return []labelled{whole}
	}
	cutAt := func(end int) {
		for _, part := range textfile.Lines(line.Text[from:end]) {
			part.Number = line.Number
			if len(part.Filled()) > 0 {
				parts = append(parts, cutLabel(part))
			}
		}
		from = end
	}
	for _, m := range nextLabel.FindAllStringSubmatchIndex(line.Text, -1) {
		cutAt(max(m[2], m[4]))
	}
	if from == 0 {
		return []labelled{whole}
	}
	cutAt(len(line.Text))
	return parts
}

// labels finds the lines that start with a side, or returns nil if there are too
// few to be sure. Without punctuation a label may also be a card, such as "red".
func (s *sheet) labels() (lines []labelled) {
	marked, namedInFull, titled := false, map[string]bool{}, false
	for _, line := range s.lines {
		lines = append(lines, cutLabels(line)...)
	}
	for i, line := range lines {
		side := sideOf(line.label)
		marked, titled = marked || side != "" && line.marked, titled || i == 0 && side == ""
		if side != "" && strings.Contains(strings.ToLower(line.label), side) {
			namedInFull[side] = true
		}
	}
	if !marked && (len(namedInFull) < 2 || titled && len(namedInFull) < 3) {
		return nil
	}
	everyLine := !slices.ContainsFunc(lines, func(line labelled) bool {
		return len(line.cells) == 0 || line.label == ""
	})
	for i, line := range lines {
		side := sideOf(line.label)
		isCard := namedInFull[side] && !strings.Contains(strings.ToLower(line.label), side) ||
			(side == Red || side == Blue) && namedInFull[Opponent] ||
			(side == Team || side == Opponent) && namedInFull[Red] && namedInFull[Blue] && !namedInFull[Opponent]
		if !line.marked && !everyLine && (marked || isCard) {
			lines[i].label, lines[i].cells = "", line.Filled()
		}
	}
	return lines
}

// labelledLines reads lines that start with a side, and gives that side to the unlabelled lines below.
func (s *sheet) labelledLines() (Board, error) {
	lines := s.labels()
	first := slices.IndexFunc(lines, func(line labelled) bool { return sideOf(line.label) != "" })
	if first < 0 {
		return Board{}, nil
	}
	for _, line := range lines[:first] {
		switch {
		case line.marked && (len(line.cells) > 2 || isMisspeltSide(line.label)):
			return Board{}, lineError(line.Line, "%v", unknownSide(line.label))
		case len(line.cells) > 2 || first > textfile.MostTitles:
			return Board{}, lineError(line.Line, "%.60q is under no side's name", line.Text)
		}
	}
	board, side, spaced := newBoard(s.lines[:first]), "", s.isSpaceSeparated(lines[first:])
	for _, line := range lines[first:] {
		if line.label != "" {
			side = sideOf(line.label)
			if side == "" {
				return Board{}, lineError(line.Line, "%v", unknownSide(line.label))
			}
		}
		if spaced && len(line.cells) == 1 {
			line.cells = s.splitAtSpaces(line.cells[0], 0)
		}
		board.add(side, line.cells...)
	}
	return board, nil
}

// isSpaceSeparated reports whether spaces separate the cards. They do so only if there is no other separator.
func (s *sheet) isSpaceSeparated(lines []labelled) (spaced bool) {
	const maxPhraseWords = 3
	for _, line := range lines {
		if len(line.cells) > 1 {
			return false
		}
		for _, cell := range line.cells {
			cards := len(s.splitAtSpaces(textfile.TrimMarker(cell), 0))
			spaced = spaced || cards > maxPhraseWords || cards > 1 && line.label != "" && len(lines) <= len(sideNames)
		}
	}
	return spaced
}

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
					board = newBoard(s.lines[:i])
					untagged = slices.DeleteFunc(untagged, func(l textfile.Line) bool { return l.Number < line.Number })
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
