package text

import (
	"bytes"
	"iter"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

// A rowCutter finds where rows end. That is at the end of a line, unless a quoted cell goes on past it.
type rowCutter struct {
	lineEnd   byte
	delimiter byte // 0 if cells cannot span lines
	// isRow, if set, tells whether a line is a row on its own. Programs that write no quotes of their own leave
	// words such as `"` bare, and those must not swallow the rows below them.
	isRow func(line []byte) bool
}

// A span is the offsets of a row of several lines, with its last line end.
type span struct{ start, end int }

// longRows returns the rows of text that span lines. Text must end at a line end, or be final.
// The last row may be unfinished, so only text[:settled] is to be used.
func (c rowCutter) longRows(text []byte, final bool) (rows []span, settled int) {
	for start := 0; c.delimiter != 0; {
		quote := bytes.IndexByte(text[start:], '"')
		if quote < 0 {
			break
		}
		start += bytes.LastIndexByte(text[start:start+quote], c.lineEnd) + 1
		length, open := c.rowLength(text[start:])
		if open && !final && len(text)-start <= base.MaxLineBytes {
			return rows, start
		}
		if length > c.lineLength(text[start:]) {
			rows = append(rows, span{start, start + length})
		}
		start += length
	}
	return rows, len(text)
}

func (c rowCutter) lineLength(text []byte) int {
	if i := bytes.IndexByte(text, c.lineEnd); i >= 0 {
		return i + 1
	}
	return len(text)
}

// rowLength measures text's first row. As in cutCell, a quote is literal unless quotes enclose the whole cell.
// open is set if more text might close a quote.
func (c rowCutter) rowLength(text []byte) (length int, open bool) {
	firstLine := c.lineLength(text)
	length = firstLine
	for at := 0; ; {
		quote := bytes.IndexByte(text[at:length], '"')
		if quote < 0 {
			return length, false
		}
		quote += at
		at = quote + 1
		if before := bytes.TrimRight(text[:quote], " "); len(before) > 0 && before[len(before)-1] != c.delimiter {
			continue
		}
		_, rest, closed := cutQuoted(text[quote:])
		if !closed {
			return length, true
		}
		if !c.endsCell(rest) {
			continue
		}
		at = len(text) - len(rest)
		if at <= length {
			continue
		}
		if length == firstLine && c.startsWithTwoRows(text) {
			return length, false
		}
		length = at + c.lineLength(rest)
	}
}

func (c rowCutter) endsCell(rest []byte) bool {
	rest = bytes.TrimLeft(rest, " ")
	return len(rest) == 0 || rest[0] == c.delimiter || rest[0] == '\n' || rest[0] == '\r' || rest[0] == dosEOF
}

func (c rowCutter) startsWithTwoRows(text []byte) bool {
	for rows := 0; c.isRow != nil && len(text) > 0; {
		var line []byte
		line, text = cutLine(text, c.lineEnd)
		switch {
		case isBlank(line):
		case !c.isRow(line):
			return false
		case rows == 1:
			return true
		default:
			rows++
		}
	}
	return false
}

// rows yields each row of text that longRows has looked at, without its line end.
func (c rowCutter) rows(text []byte, long []span) iter.Seq[sampleLine] {
	return func(yield func(sampleLine) bool) {
		for number, offset := 1, 0; offset < len(text); {
			end, lines := offset+c.lineLength(text[offset:]), 1
			if len(long) > 0 && long[0].start == offset {
				end, long = long[0].end, long[1:]
				lines += bytes.Count(text[offset:end-1], []byte{c.lineEnd})
			}
			if !yield(sampleLine{trimLineEnd(text[offset:end]), number, offset}) {
				return
			}
			number, offset = number+lines, end
		}
	}
}
