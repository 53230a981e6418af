package semantle

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"
)

// MaxResults is the most guesses in one game.
const MaxResults = 5000

var (
	// ErrTable is returned for a table that is empty, unreadable or contradicts itself.
	ErrTable = errors.New("bad table")
	// ErrTooLong is returned for a table of more than [MaxResults] guesses.
	ErrTooLong = fmt.Errorf("a game has at most %d guesses", MaxResults)
)

// A Table is what was copied from the game's page.
type Table struct {
	// Results are in the order of guessing, if the rows are numbered.
	Results []Result
	// Nearest is set if the page's sentence about the nearest words was copied too.
	Nearest Nearest
	// Ignored has the numbers of the lines around the table that are not part of it.
	Ignored []int
}

// badTable returns an [ErrTable]. "%.0w" wraps that without repeating its text.
func badTable(format string, args ...any) error {
	return fmt.Errorf("%.0w%s", ErrTable, fmt.Sprintf(format, args...))
}

type line struct {
	number int
	text   string
}

// nearestSentence matches the page's sentence with the scores of the 1st, 10th and 1,000th nearest words.
var nearestSentence = regexp.MustCompile(`(?is)nearest word has a similarity of\s+(\d+(?:[.,]\d+)?)` +
	strings.Repeat(`.{1,80}?similarity of\s+(\d+(?:[.,]\d+)?)`, 2))

// ParseTable reads guesses as the page copies them, or as a person or a spreadsheet
// saves them: on each line an optional number, the word, its score, and an optional
// rank or cold mark. Its errors name the line, and are [ErrTable], [ErrScore] or [ErrTooLong].
func ParseTable(text string) (table Table, err error) {
	lines, err := tableLines(text)
	if err != nil {
		return Table{}, err
	}
	if found := nearestSentence.FindStringSubmatch(text); found != nil {
		table.Nearest.First, _ = parseNumber(found[1])
		table.Nearest.Tenth, _ = parseNumber(found[2])
		table.Nearest.Thousandth, _ = parseNumber(found[3])
		if err := table.Nearest.Validate(); err != nil {
			return Table{}, err
		}
	}
	rows := readRows(lines)
	if !slices.ContainsFunc(rows, row.isGuess) {
		if regrouped := readRows(joinCells(lines)); slices.ContainsFunc(regrouped, row.isGuess) {
			rows = regrouped
		}
	}
	rows, table.Ignored, err = trimToTable(rows)
	if err == nil {
		rows, err = distinct(rows)
	}
	if err != nil {
		return Table{}, err
	}
	if !slices.ContainsFunc(rows, func(r row) bool { return !r.numbered }) {
		slices.SortStableFunc(rows, func(a, b row) int { return a.turn - b.turn })
	}
	for _, r := range rows {
		table.Results = append(table.Results, r.Result)
	}
	return table, nil
}

var colourCode = regexp.MustCompile(`\x1B\[[\d;]*m`)

var cleanup = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00A0", " ", "\u202F", " ", "−", "-", "–", "-",
	"\uFEFF", "", "\u200B", "", "\u200E", "", "\u200F", "", "\x1A", "")

// tableLines leaves out empty lines, rules, fences and Excel's "sep=" line.
func tableLines(text string) (lines []line, err error) {
	const longestLine, linesPerGuess = 2000, 5
	number := 0
	for raw := range strings.Lines(cleanup.Replace(width.Fold.String(colourCode.ReplaceAllString(text, "")))) {
		number++
		switch trimmed := strings.TrimSpace(raw); {
		case len(lines) > linesPerGuess*MaxResults:
			return nil, ErrTooLong
		case len(trimmed) > longestLine:
			return nil, badTable("line %d is too long for a guess; put each guess on a line of its own", number)
		case strings.Trim(trimmed, "-=|:+ ,;\t\"`") != "" && !strings.HasPrefix(trimmed, "sep="):
			lines = append(lines, line{number, strings.TrimRight(raw, "\n")})
		}
	}
	return lines, nil
}

// joinCells puts together the rows of a page that copies each cell as a line.
func joinCells(cells []line) (lines []line) {
	scored := true
	for _, cell := range cells {
		text := strings.TrimSpace(cell.text)
		_, mark := parseMark(text)
		_, number := parseNumber(text)
		switch heading := columnNamed(text) != otherColumn; {
		case heading && scored:
		case len(lines) == 0 || scored && !mark:
			lines, scored = append(lines, line{cell.number, text}), false
		default:
			lines[len(lines)-1].text += "\t" + text
			scored = scored || number && strings.ContainsAny(text, ".,")
		}
	}
	return lines
}

// trimToTable drops the prose before and after the guesses. Among them, or where it
// looks like a guess, a line that cannot be read is an error.
func trimToTable(rows []row) (guesses []row, ignored []int, err error) {
	numbered, headed := 0, slices.IndexFunc(rows, func(r row) bool { return r.heading })
	for _, r := range rows {
		if r.isGuess() && r.numbered {
			numbered++
		} else if r.isGuess() {
			numbered--
		}
	}
	// "Semantle 412" parses as a guess, so a row must also match the numbering or follow the heading.
	belongs := func(r row) bool {
		return r.isGuess() &&
			(r.numbered || r.marked || numbered <= 0 && (headed < 0 || r.number > rows[headed].number))
	}
	first, last := slices.IndexFunc(rows, belongs), len(rows)-1
	for last >= 0 && !belongs(rows[last]) {
		last--
	}
	for i, r := range rows {
		switch inside := first <= i && i <= last; {
		case r.heading:
		case inside && r.isGuess():
			guesses = append(guesses, r)
		case strings.HasPrefix(strings.TrimSpace(r.text), "#") || nearestSentence.MatchString(r.text):
		case inside || r.problem != "" && (r.numbered || r.marked || first < 0):
			return nil, nil, badTable("line %d, %.60q, %s",
				r.number, strings.Join(strings.Fields(r.text), " "), r.problem)
		default:
			ignored = append(ignored, r.number)
		}
	}
	if len(guesses) == 0 {
		return nil, nil, badTable("the table is empty; it needs a line for each guess, with the word and its score")
	}
	if len(guesses) > 1 && !slices.ContainsFunc(guesses, func(r row) bool { return !turnPattern.MatchString(r.Word) }) {
		return nil, nil, badTable("the table has only numbers; it needs the guessed words too")
	}
	return guesses, ignored, nil
}

// distinct checks the rows, and drops those that repeat another.
func distinct(rows []row) (kept []row, err error) {
	places := map[string]int{}
	for _, r := range rows {
		if err := r.Validate(); err != nil {
			return nil, fmt.Errorf("line %d: %w", r.number, err)
		}
		switch i, seen := places[r.Word]; {
		case !seen && len(kept) == MaxResults:
			return nil, ErrTooLong
		case !seen:
			places[r.Word], kept = len(kept), append(kept, r)
		case kept[i].Score != r.Score:
			return nil, badTable("%.60q has two scores: %v on line %d and %v on line %d",
				r.Word, kept[i].Score, kept[i].number, r.Score, r.number)
		case !kept[i].marked:
			kept[i].Result = r.Result
		}
	}
	return kept, nil
}
