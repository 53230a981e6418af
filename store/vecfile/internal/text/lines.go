package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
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
	// parse fills vector from a line that is not blank, and appends its word to out.words.
	parse(line []byte, vector []float32, out *parsed) error
}

// parsed collects what a lineParser finds.
type parsed struct {
	words []byte
	// numbered is set for a word such as "apollo 11", which could also be a row with one number too many.
	numbered bool
}

// A block is a run of whole lines on its way from the file, through a worker, to the caller. Blocks are reused.
type block struct {
	text    []byte
	readErr error // what follows text; io.EOF after the last block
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

// split cuts r into blocks at line ends.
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
		if !errors.Is(b.readErr, io.EOF) {
			end := bytes.LastIndexByte(b.text, d.layout.lineEnd) + 1
			b.text, partialLine = b.text[:end], append(partialLine[:0], b.text[end:]...)
			if len(partialLine) > base.MaxLineBytes {
				b.readErr = longLineError()
			}
		}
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
	b.lines, b.parseErr = 0, nil
	for text := b.text; len(text) > 0; b.lines++ {
		var line []byte
		line, text = cutLine(text, d.layout.lineEnd)
		b.parseErr = d.parseLine(b, line)
		if b.parseErr != nil {
			break
		}
	}
	b.words = string(b.scratch.words)
}

func (d *lineDecoder) parseLine(b *block, line []byte) error {
	if len(line) > base.MaxLineBytes {
		return longLineError()
	}
	if isBlank(line) {
		return nil
	}
	wordStart, valueStart := len(b.scratch.words), len(b.values)
	b.values = slices.Grow(b.values, d.layout.dimensions)[:valueStart+d.layout.dimensions]
	b.scratch.numbered = false
	if err := d.layout.parser.parse(line, b.values[valueStart:], &b.scratch); err != nil {
		return err
	}
	b.rows = append(b.rows, blockRow{b.lines + 1, wordStart, len(b.scratch.words), b.scratch.numbered})
	return nil
}

func (d *lineDecoder) Position() string { return fmt.Sprintf("line %d", d.line) }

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
	d.line, d.word = d.linesBefore+row.line, word
	if row.numbered {
		d.numbered++
		if d.numbered == 1 {
			d.firstNumbered = fmt.Sprintf("%s at %s", base.Excerpt(word), d.Position())
		}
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
