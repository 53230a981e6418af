package evalcmd

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/measure"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/query/internal/textfile"
)

// A dataFile is a file that EVALUATE scores a model on.
type dataFile struct {
	syntax.Word
	lines []textfile.Line
}

var (
	wordHeading   = regexp.MustCompile(`(?i)^((word|term|w)[ _]?[1-4a-d]|[a-d])$`)
	ratingHeading = regexp.MustCompile(`(?i)rating|score|sim|human|mean`)
)

// A rowShape is what each row of a file holds.
type rowShape struct {
	words       int
	rated       bool
	description string
}

// headed returns the columns of the words and the rating, if the cells are headings for them.
func (shape rowShape) headed(cells []string) (columns []int) {
	for i, cell := range cells {
		if wordHeading.MatchString(cell) {
			columns = append(columns, i)
		}
	}
	switch rating := slices.IndexFunc(cells, ratingHeading.MatchString); {
	case len(columns) != shape.words, textfile.IsNumber(cells[len(cells)-1]) && rating < 0:
		return nil
	case !shape.rated:
		return columns
	case rating < 0:
		return append(columns, columns[len(columns)-1]+1)
	default:
		return append(columns, rating)
	}
}

// readRows gives each line's cells to take, which reports whether they fit the shape.
func readRows(c *stmt.Call, file dataFile, shape rowShape, take func(cells []string) bool) error {
	lines := file.lines
	var (
		columns []int
		title   *textfile.Line // the last that was skipped
		started bool
	)
	spaced := !textfile.Mostly(lines, func(line textfile.Line) bool { return len(line.Filled()) > 2 })
	for i, line := range lines {
		cells := line.Cells
		if spaced && len(line.Filled()) <= 2 { // A decimal comma makes two.
			cells = strings.Fields(line.Text)
		}
		if headed := shape.headed(cells); headed != nil && !started {
			columns, title = headed, nil
			continue
		}
		if columns != nil && slices.Max(columns) < len(cells) {
			cells = stmt.Pick(cells, columns)
		}
		cells = (textfile.Line{Cells: cells}).Filled()
		switch {
		case len(cells) > 0 && take(cells):
			started = true
		case started || columns != nil:
			return lineError(file, line, shape)
		case i >= textfile.MostTitles || i == len(lines)-1:
			return lineError(file, lines[0], shape)
		default:
			title = &line
		}
	}
	if title != nil {
		c.Warn("%s: all up to line %d, %.60q, is taken for a title", file.Text, title.Number, title.Text)
	}
	return nil
}

func readPairs(c *stmt.Call, file dataFile) (pairs []measure.Pair, err error) {
	err = readRows(c, file, rowShape{2, true, "two words and a rating"}, func(cells []string) bool {
		if len(cells) == 4 && textfile.IsNumber(cells[0]) {
			cells = cells[1:] // As pandas writes it.
		}
		if len(cells) != 3 || !textfile.IsNumber(cells[2]) {
			return false
		}
		rating, _ := textfile.Number(cells[2])
		pairs = append(pairs, measure.Pair{A: cells[0], B: cells[1], Rating: rating})
		return true
	})
	if err == nil && len(pairs) == 0 {
		err = errs.InFile(file.Word, fmt.Errorf("%s holds no pairs", file.Text))
	}
	return pairs, err
}

type section struct {
	name      string
	analogies []measure.Analogy
}

func readAnalogies(c *stmt.Call, file dataFile) (sections []section, err error) {
	name := ""
	err = readRows(c, file, rowShape{4, false, "four words"}, func(cells []string) bool {
		if len(cells) == 1 {
			cells = strings.Fields(cells[0])
		}
		switch {
		case strings.HasPrefix(cells[0], ":"):
			name = strings.TrimSpace(strings.Join(cells, " ")[1:])
		case len(cells) != len(measure.Analogy{}):
			return false
		case len(sections) == 0 || sections[len(sections)-1].name != name:
			sections = append(sections, section{name, []measure.Analogy{measure.Analogy(cells)}})
		default:
			last := &sections[len(sections)-1]
			last.analogies = append(last.analogies, measure.Analogy(cells))
		}
		return true
	})
	if err == nil && len(sections) == 0 {
		err = errs.InFile(file.Word, fmt.Errorf("%s holds no analogies", file.Text))
	}
	return sections, err
}

func lineError(file dataFile, line textfile.Line, shape rowShape) error {
	const message = "%s, line %d: expected %s, found %.60q"
	return errs.InFile(file.Word, fmt.Errorf(message, file.Text, line.Number, shape.description, line.Text))
}
