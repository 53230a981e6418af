package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

const (
	maxWorkers    = 8
	maxBlankBytes = 16 << 20
)

// A lineParser reads the rows of one text layout. It is safe for concurrent use.
type lineParser interface {
	// parse fills vector from a line that is not blank, and appends its word and other cells to out.
	parse(line []byte, vector []float32, out *parsed) error
}

// parsed collects what a lineParser finds.
type parsed struct {
	words   []byte
	cells   []base.Cell
	members []jsonMember // scratch space
	// numbered is set for a word such as "apollo 11", which could also be a row with one number too many.
	numbered bool
}

// A block is a run of whole lines on its way from the file, through a worker, to the caller. Blocks are reused.
type block struct {
	text    []byte
	long    []span // the rows of several lines
	readErr error  // what follows text; io.EOF after the last block
	ready   chan struct{}

	scratch  parsed
	words    string // one allocation for all the rows
	rows     []blockRow
	values   []float32
	lines    int   // the number parsed without error
	parseErr error // in the line after those
}

type blockRow struct {
	line               int // from 1, within the block
	wordStart, wordEnd int
	cellStart, cellEnd int
	numbered           bool
}

// lineDecoder parses blocks in parallel and returns their rows in order.
type lineDecoder struct {
	job    *base.Job
	layout textLayout

	free, unparsed, ordered chan *block

	current     *block
	row         int // the next in current
	linesBefore int // current
	line        int // of the latest row
	word        string
	cells       []base.Cell
	returned    int
	blankBytes  int

	numbered      int
	firstNumbered string
}

func newLineDecoder(j *base.Job, r io.Reader, layout textLayout) *lineDecoder {
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	blocks := 2*workers + 2
	d := &lineDecoder{
		job:         j,
		layout:      layout,
		free:        make(chan *block, blocks),
		unparsed:    make(chan *block, blocks),
		ordered:     make(chan *block, blocks),
		current:     &block{ready: make(chan struct{}, 1)},
		linesBefore: layout.skippedLines,
	}
	for range blocks - 1 {
		d.free <- &block{ready: make(chan struct{}, 1)}
	}
	var running sync.WaitGroup
	running.Go(func() { d.split(r) })
	for range workers {
		running.Go(func() {
			for b := range d.unparsed {
				d.parse(b)
				b.ready <- struct{}{}
			}
		})
	}
	j.OnClose(func() error { running.Wait(); return nil })
	return d
}

// split cuts r into blocks at the ends of rows.
func (d *lineDecoder) split(r io.Reader) {
	defer close(d.unparsed)
	var partialLine []byte
	// Blocks start small, so that a small file or a low limit costs little.
	for size := 4096; ; size = min(2*size, base.ReadSize) {
		var b *block
		select {
		case b = <-d.free:
		case <-d.job.Ctx.Done():
			return
		}
		b.text, b.readErr = appendFrom(append(b.text[:0], partialLine...), r, size)
		end := len(b.text)
		if !errors.Is(b.readErr, io.EOF) {
			end = bytes.LastIndexByte(b.text, d.layout.cutter.lineEnd) + 1
			if len(b.text)-end > base.MaxLineBytes {
				b.readErr = longLineError()
			}
		}
		b.long, end = d.layout.cutter.longRows(b.text[:end], errors.Is(b.readErr, io.EOF))
		b.text, partialLine = b.text[:end], append(partialLine[:0], b.text[end:]...)
		last := b.readErr != nil
		d.ordered <- b
		d.unparsed <- b
		if last {
			return
		}
	}
}

// appendFrom appends n bytes from r to text, or fewer with an error.
func appendFrom(text []byte, r io.Reader, n int) ([]byte, error) {
	text = slices.Grow(text, n)
	for end := len(text) + n; len(text) < end; {
		count, err := r.Read(text[len(text):end])
		text = text[:len(text)+count]
		if err != nil {
			return text, err
		}
	}
	return text, nil
}

func longLineError() error {
	return base.Errorf(base.ErrLimit, "the line is longer than the limit of %s", humanize.IBytes(base.MaxLineBytes))
}

func (d *lineDecoder) parse(b *block) {
	b.scratch.words, b.rows, b.values = b.scratch.words[:0], b.rows[:0], b.values[:0]
	b.scratch.cells, b.parseErr = b.scratch.cells[:0], nil
	b.lines = bytes.Count(b.text, []byte{d.layout.cutter.lineEnd})
	for line := range d.layout.cutter.rows(b.text, b.long) {
		b.parseErr = d.parseLine(b, line.text, line.number)
		if b.parseErr != nil {
			b.lines = line.number - 1
			break
		}
	}
	b.words = string(b.scratch.words)
}

func (d *lineDecoder) parseLine(b *block, line []byte, number int) error {
	if len(line) > base.MaxLineBytes {
		return longLineError()
	}
	if isBlank(line) {
		return nil
	}
	row := blockRow{line: number, wordStart: len(b.scratch.words), cellStart: len(b.scratch.cells)}
	valueStart := len(b.values)
	b.values = slices.Grow(b.values, d.layout.dimensions)[:valueStart+d.layout.dimensions]
	b.scratch.numbered = false
	if err := d.layout.parser.parse(line, b.values[valueStart:], &b.scratch); err != nil {
		return err
	}
	row.wordEnd, row.cellEnd, row.numbered = len(b.scratch.words), len(b.scratch.cells), b.scratch.numbered
	b.rows = append(b.rows, row)
	return nil
}

func (d *lineDecoder) Position() string { return fmt.Sprintf("line %d", d.line) }

func (d *lineDecoder) Header() base.Header { return d.layout.header }

func (d *lineDecoder) Cells() []base.Cell { return d.cells }

func (d *lineDecoder) Next() (string, []float32, error) {
	for d.row == len(d.current.rows) {
		if err := d.nextBlock(); err != nil {
			return "", nil, err
		}
	}
	row := d.current.rows[d.row]
	word := d.current.words[row.wordStart:row.wordEnd]
	start, end := d.row*d.layout.dimensions, (d.row+1)*d.layout.dimensions
	d.row++
	d.returned++
	if d.job.Columns.Text != "" && d.job.Columns.Key == "" {
		word = strconv.Itoa(d.returned)
	}
	d.line, d.word, d.cells = d.linesBefore+row.line, word, d.current.scratch.cells[row.cellStart:row.cellEnd]
	if row.numbered {
		d.numbered++
		if d.numbered == 1 {
			d.firstNumbered = fmt.Sprintf("%s at %s", base.Excerpt(word), d.Position())
		}
	}
	if start == end {
		return word, nil, nil
	}
	return word, d.current.values[start:end:end], nil
}

func (d *lineDecoder) nextBlock() error {
	done := d.current
	d.linesBefore += done.lines
	d.blankBytes += len(done.text)
	if len(done.rows) > 0 {
		d.blankBytes = 0
	}
	err := done.readErr
	switch {
	case done.parseErr != nil:
		err = done.parseErr
	case d.blankBytes > maxBlankBytes:
		err = base.Errorf(base.ErrLimit, "blank lines run on for more than the limit of %s",
			humanize.IBytes(maxBlankBytes))
	case errors.Is(err, io.EOF):
		d.warnAtEnd()
		return io.EOF
	}
	if err != nil {
		return fmt.Errorf("line %d: %w", d.linesBefore+1, err)
	}

	d.free <- done
	select {
	case d.current = <-d.ordered:
		<-d.current.ready
		d.row = 0
		return nil
	case <-d.job.Ctx.Done():
		return d.job.Ctx.Err()
	}
}

func (d *lineDecoder) warnAtEnd() {
	if d.numbered > 0 {
		d.job.Warn("took a whole number after a space as part of %s, first %s",
			base.Plural(d.numbered, "word"), d.firstNumbered)
	}
	if _, isTable := d.layout.parser.(*tableParser); isTable && totalLabel.MatchString(d.word) {
		d.job.Warn("took the last row, %s at %s, for a word; delete it if it adds up the others",
			base.Excerpt(d.word), d.Position())
	}
}
