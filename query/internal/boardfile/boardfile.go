// Package boardfile reads a Codenames board in the layouts that people save one in.
package boardfile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hbollon/go-edlib"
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
	// Skipped are the titles and the columns that were not read as cards.
	Skipped []string
}

// copiedMarkup matches what comes along with pasted text: a terminal's colours, a code fence, a comment.
var copiedMarkup = regexp.MustCompile("(?m)\x1b\\[[0-9;]*m|^[ \t]*(```|//).*")

// Read reads a board. Where only spaces separate the cards, isPhrase tells which two words are one card.
func Read(text string, isPhrase func(string) bool) (board Board, err error) {
	if len(text) > MaxBytes {
		return Board{}, ErrTooLarge
	}
	text = width.Fold.String(copiedMarkup.ReplaceAllString(text, ""))
	if looksLikeJSON.MatchString(text) {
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
		// A Markdown heading that names a side is not a comment.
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
	type layout func() (Board, error)
	for _, read := range []layout{s.headedRows, s.gridAndKey, s.bareRows, s.columns, s.taggedCards, s.labelledLines} {
		if board, err := read(); err != nil || len(board.Cards) > 0 {
			return board, err
		}
	}
	return s.grid()
}

// newBoard returns an empty board that lists the titles as skipped.
func newBoard(titles []textfile.Line) (board Board) {
	for _, line := range titles {
		board.Skipped = append(board.Skipped, strings.Join(line.Filled(), ", "))
	}
	return board
}

func (b *Board) add(side string, words ...string) {
	for _, word := range words {
		word = strings.Join(strings.Fields(textfile.TrimMarker(strings.TrimSpace(word))), " ")
		if word != "" {
			b.Cards = append(b.Cards, Card{Word: word, Side: side})
		}
	}
}

func lineError(line textfile.Line, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", line.Number, fmt.Sprintf(format, args...))
}

var sideNames = map[string][]string{
	Team:     {"team", "our", "ours", "us", "my", "mine", "own", "friendly", "good", "green"},
	Opponent: {"opponent", "opponents", "opposing", "other", "their", "theirs", "them", "enemy", "avoid", "bad"},
	Red:      {"red", "reds"},
	Blue:     {"blue", "blues"},
	Neutral: {
		"neutral", "neutrals", "bystander", "bystanders", "civilian", "civilians", "innocent",
		"white", "grey", "gray", "beige", "tan", "yellow",
	},
	Assassin: {"assassin", "assassins", "black", "bomb", "death"},
}

var camelCase = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// sideOf returns the side that a label such as "Red team (9):" names, or nothing.
func sideOf(label string) string {
	label = strings.ToLower(camelCase.ReplaceAllString(label, "$1 $2"))
	words := strings.FieldsFunc(label, func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) > 1 {
		words = slices.DeleteFunc(words, func(word string) bool {
			return slices.Contains([]string{"the", "board", "card", "cards", "word", "words", "agents", "s"}, word)
		})
	}
	if len(words) == 2 && (words[0] == "team" || words[0] == "innocent") {
		words = words[1:]
	} else if len(words) == 2 && words[1] == "team" {
		words = words[:1]
	}
	for side, names := range sideNames {
		if len(words) == 1 && slices.Contains(names, words[0]) {
			return side
		}
	}
	return ""
}

// bareSideOf is sideOf for a place where a card may also appear.
func bareSideOf(cell string) string {
	if slices.Contains([]string{"bomb", "death", "mine", "green", "tan"}, strings.ToLower(cell)) {
		return ""
	}
	return sideOf(cell)
}

// isMisspeltSide reports whether label is one edit away from a side, which tells a typo from a title.
func isMisspeltSide(label string) bool {
	const longest = 12
	for side := range sideNames {
		if len(label) <= longest && edlib.OSADamerauLevenshteinDistance(strings.ToLower(label), side) == 1 {
			return true
		}
	}
	return false
}

// sideInKey is sideOf for a place where only a side may appear, so that an initial is enough.
func sideInKey(cell string) string {
	return cmp.Or(initials[strings.ToLower(cell)], sideOf(cell))
}

var initials = map[string]string{
	"t": Team, "o": Opponent, "r": Red, "b": Blue, "n": Neutral, "a": Assassin, "x": Assassin,
}

// The roles of a column in a table, or of a field in an object.
const (
	wordField = iota
	sideField
	revealedField
	fieldCount
)

var fieldNames = [fieldCount][]string{
	wordField:     {"word", "words", "card", "cards", "codename", "name", "text"},
	sideField:     {"side", "team", "colour", "color", "type", "role", "owner", "key", "label", "category", "identity"},
	revealedField: {"revealed", "covered", "guessed", "flipped"},
}

// findFields returns the place of each field among some names, or -1.
func findFields(names []string) (places [fieldCount]int) {
	for field, known := range fieldNames {
		places[field] = -1
		for _, name := range slices.Backward(known) {
			if i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) }); i >= 0 {
				places[field] = i
			}
		}
	}
	return places
}

// cardOf makes a card from the values of its fields.
func cardOf(values []string, places [fieldCount]int) (Card, error) {
	value := func(field int) string {
		if i := places[field]; i >= 0 && i < len(values) {
			return strings.Join(strings.Fields(values[i]), " ")
		}
		return ""
	}
	card := Card{Word: value(wordField), Side: sideInKey(value(sideField))}
	switch {
	case card.Word == "":
		return card, errors.New("a card has no word")
	case card.Side == "" && value(sideField) != "":
		return card, unknownSide(value(sideField))
	}
	switch revealed := strings.ToLower(value(revealedField)); revealed {
	case "true", "yes", "y", "x", "1":
		card.Revealed = true
	case "false", "no", "n", "0", "":
	default:
		return card, fmt.Errorf("whether a card is revealed is true or false, not %.60q", revealed)
	}
	return card, nil
}

func unknownSide(label string) error {
	return fmt.Errorf("%.60q is no side; they are team and opponent (or red and blue), neutral and assassin", label)
}
