// Package boardfile reads a Codenames board in the layouts that people save one in.
package boardfile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/cluedb/cluedb/query/internal/textfile"
)

// MaxBytes is the size of the largest board file.
const MaxBytes = 1 << 20

// ErrTooLarge is returned for text past [MaxBytes].
var ErrTooLarge = fmt.Errorf("it is larger than %d MiB, which no board is", MaxBytes>>20)

var errNoCards = errors.New("it holds no cards")

// The sides that a file can name.
const (
	Team     = "team"
	Opponent = "opponent"
	Red      = "red"
	Blue     = "blue"
	Neutral  = "neutral"
	Assassin = "assassin"
)

// A Card has no side if the file gives it none.
type Card struct {
	Word, Side string
	Revealed   bool
}

// A Board is what a file holds.
type Board struct {
	Cards []Card
	// Skipped are the titles and the columns that were taken for no part of the board.
	Skipped []string
}

// wrapping is what copying adds: a terminal's colours, a code fence, a comment.
var wrapping = regexp.MustCompile("(?m)\x1b\\[[0-9;]*m|^[ \t]*(```|//).*")

// Read reads a board. Where only spaces part the cards, isPhrase tells which
// two words are one card.
func Read(text string, isPhrase func(string) bool) (board Board, err error) {
	if len(text) > MaxBytes {
		return Board{}, ErrTooLarge
	}
	if text = width.Fold.String(wrapping.ReplaceAllString(text, "")); looksLikeJSON.MatchString(text) {
		board.Cards, err = readJSON(text)
	} else {
		board, err = newSheet(text, isPhrase).read()
	}
	if err == nil && len(board.Cards) == 0 {
		err = errNoCards
	}
	for i, card := range board.Cards {
		if strings.ContainsAny(card.Word, `,"`) {
			return Board{}, fmt.Errorf("%.60q is not one card; check the separators and quotes on its line", card.Word)
		}
		board.Cards[i].Word = emphasis.ReplaceAllString(card.Word, "$1")
	}
	return board, err
}

// A sheet is a file of lines and cells.
type sheet struct {
	raw      []string
	lines    []textfile.Line
	isPhrase func(string) bool
}

var (
	heading  = regexp.MustCompile(`^\s*#+\s+`)
	emphasis = regexp.MustCompile("^[*`]+([^*`]+)[*`]+$")
)

func newSheet(text string, isPhrase func(string) bool) *sheet {
	s := &sheet{raw: strings.Split(text, "\n"), isPhrase: isPhrase}
	for i, line := range s.raw {
		// A Markdown heading that names a side is no comment.
		if rest := heading.ReplaceAllString(line, ""); rest != line && sideOf(rest) != "" {
			s.raw[i] = strings.TrimRight(rest, ": ") + ":"
		}
	}
	s.lines = slices.DeleteFunc(textfile.Lines(strings.Join(s.raw, "\n")), func(line textfile.Line) bool {
		return len(line.Filled()) == 0 || strings.HasPrefix(line.Text, "##")
	})
	return s
}

// read tries each layout, the strictest first. One that does not apply finds no cards.
func (s *sheet) read() (Board, error) {
	for _, layout := range []func() (Board, error){s.headedRows, s.gridAndKey, s.bareRows, s.columns, s.taggedCards, s.labelledLines} {
		if board, err := layout(); err != nil || len(board.Cards) > 0 {
			return board, err
		}
	}
	return s.grid()
}

// titled returns a board with no cards yet.
func titled(titles []textfile.Line) (board Board) {
	for _, line := range titles {
		board.Skipped = append(board.Skipped, strings.Join(line.Filled(), ", "))
	}
	return board
}

func (b *Board) add(side string, words ...string) {
	for _, word := range words {
		if word = strings.Join(strings.Fields(textfile.TrimMarker(strings.TrimSpace(word))), " "); word != "" {
			b.Cards = append(b.Cards, Card{Word: word, Side: side})
		}
	}
}

func lineError(line textfile.Line, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", line.Number, fmt.Sprintf(format, args...))
}
