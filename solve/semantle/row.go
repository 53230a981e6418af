package semantle

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cluedb/cluedb/store/plaintext"
)

// A row is a line of a table, as far as it could be read.
type row struct {
	line
	Result
	turn                      int
	heading, numbered, marked bool
	// problem says why the line is not a guess, as the end of an error message.
	problem string
}

func (r row) isGuess() bool { return !r.heading && r.problem == "" }

type column int

const (
	otherColumn column = iota
	turnColumn
	wordColumn
	scoreColumn
	markColumn
)

func columnNamed(name string) column {
	switch strings.Trim(strings.ReplaceAll(strings.ToLower(name), "_", " "), "?.:* ") {
	case "#", "no", "n", "number", "turn":
		return turnColumn
	case "guess", "word":
		return wordColumn
	case "similarity", "score":
		return scoreColumn
	case "getting close", "getting", "rank", "proximity", "closeness":
		return markColumn
	}
	return otherColumn
}

func readRows(lines []line) []row {
	rows, texts := make([]row, len(lines)), make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.text
	}
	var columns []column
	for i, cells := range plaintext.Split(texts) {
		spaced := !anySeparator.MatchString(strings.TrimSpace(texts[i]))
		if spaced {
			cells = strings.Fields(texts[i])
		}
		names := make([]column, len(cells))
		for j := range cells {
			cells[j] = strings.TrimSpace(cells[j])
			names[j] = columnNamed(cells[j])
		}
		r := readByName(cells, columns)
		if slices.Contains(names, wordColumn) && slices.Contains(names, scoreColumn) {
			r, columns = row{heading: true}, names
		} else if spaced || !r.isGuess() && len(cells) != len(columns) {
			r = readByPosition(cells, slices.Contains(columns, markColumn))
		}
		r.line = lines[i]
		rows[i] = r
	}
	return rows
}

// anySeparator matches a separator of cells, other than what may be a decimal comma.
var anySeparator = regexp.MustCompile(`[\t;|]|\D,|,\D|\.\d+,|^,|,$`)

// readByName reads cells in whatever order their heading gives.
func readByName(cells []string, columns []column) (r row) {
	var scored, unread bool
	for i, cell := range cells {
		switch {
		case cell == "":
		case i >= len(columns):
			unread = true
		case columns[i] == turnColumn:
			r.turn, r.numbered = parseTurn(cell)
			unread = unread || !r.numbered
		case columns[i] == wordColumn:
			r.Word = cleanWord(cell)
		case columns[i] == scoreColumn:
			r.Score, scored = parseNumber(cell)
		case columns[i] == markColumn:
			mark, ok := parseMark(cell)
			if !ok {
				mark.Rank, ok = parseTurn(cell)
			}
			r.Rank, r.Cold, r.marked, unread = mark.Rank, mark.Cold, ok, unread || !ok
		}
	}
	switch {
	case !scored:
		r.problem = "has no score that is a number"
	case r.Word == "":
		r.problem = "has no word"
	case unread:
		r.problem = "has a cell that does not suit its heading"
	}
	return r
}

var spacedRank = regexp.MustCompile(`(?i)\brank (\d+)(?: ?/ ?1000)?$|\b(\d+) ?/ ?1000\b`)

// readByPosition reads a row from both ends, so that a word may hold spaces or be a number.
func readByPosition(cells []string, hasRanks bool) (r row) {
	fields := strings.Fields(spacedRank.ReplaceAllString(strings.TrimSpace(strings.Join(cells, " ")), "$1$2/1000"))
	if len(fields) > 1 {
		r.turn, r.numbered = parseTurn(fields[0])
	}
	if n := len(fields); n > 2 {
		mark, ok := parseMark(fields[n-1])
		if _, afterNumber := parseNumber(fields[n-2]); !ok && afterNumber {
			// A bare rank needs a score with decimals before it: "dog,12,31" may be 12.31.
			mark.Rank, ok = parseTurn(fields[n-1])
			if ok && !hasRanks && !strings.ContainsAny(fields[n-2], ".,") {
				r.problem = "has two whole numbers; write the score with a decimal point, and a rank as in 972/1000"
				return r
			}
		}
		if ok {
			r.Result, r.marked, fields = mark, true, fields[:n-1]
		}
	}
	var scored bool
	if n := len(fields); n > 1 {
		r.Score, scored = parseNumber(fields[n-1])
		fields = fields[:n-1]
	}
	// A lone number is a guess, as in "1990 12.31", unless the line has its cell empty.
	if r.numbered && (len(fields) > 1 || r.marked || len(cells) > 2) {
		fields = fields[1:]
	} else if scored {
		r.numbered = false
	}
	r.Word = cleanWord(strings.Join(fields, " "))
	switch {
	case !scored:
		r.problem = "has no score after its word"
	case r.Word == "":
		r.problem = "has no word before its score"
	case !slices.Contains(cells, r.Word) && slices.ContainsFunc(fields[1:], numberPattern.MatchString):
		r.problem = "has more than one score; give each guess a line, and each score a decimal point"
	}
	return r
}

func cleanWord(cell string) string {
	return strings.Trim(strings.Join(strings.Fields(cell), " "), `"“”*:= `)
}

var (
	numberPattern    = regexp.MustCompile(`^[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,2})?%?$`)
	accountantsMinus = regexp.MustCompile(`^(?:\((\d+[.,]\d+)\)|(\d+[.,]\d+)-)$`)
	turnPattern      = regexp.MustCompile(`^#?(\d{1,6})(?:[.):]|[.,]0)?$`)
	rankPattern      = regexp.MustCompile(`^(\d{1,6}) ?/ ?1000$`)
)

func parseNumber(text string) (float64, bool) {
	text = accountantsMinus.ReplaceAllString(text, "-$1$2")
	if !numberPattern.MatchString(text) {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(strings.TrimSuffix(text, "%"), ",", "."), 64)
	return value, err == nil
}

func parseTurn(text string) (int, bool) { return matchInt(turnPattern, text) }

func matchInt(pattern *regexp.Regexp, text string) (int, bool) {
	found := pattern.FindStringSubmatch(text)
	if found == nil {
		return 0, false
	}
	n, err := strconv.Atoi(found[1])
	return n, err == nil
}

// parseMark reads what the page says under "Getting close?".
func parseMark(text string) (Result, bool) {
	switch strings.ToLower(strings.Trim(text, "()!")) {
	case "cold", "tepid":
		return Result{Cold: true}, true
	case "found":
		return Result{Rank: TopRank}, true
	case "????", "???", "-", "na", "n/a", "null":
		// The page gives "????" to a near word that its ranking leaves out.
		return Result{}, true
	}
	rank, ok := matchInt(rankPattern, text)
	return Result{Rank: rank}, ok
}
