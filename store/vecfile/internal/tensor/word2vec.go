package tensor

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
	"github.com/cluedb/cluedb/store/vecfile/internal/text"
)

var binaryHeader = regexp.MustCompile(`^(?:\x{feff})? *(\d+)[ \t]+(\d+) *(\r?)\n`)

// isWord2VecBinary reports whether head is a "rows dimensions" line followed by something other than lines of numbers.
func isWord2VecBinary(head []byte) bool {
	header := binaryHeader.FindSubmatch(head)
	if header == nil {
		return false
	}
	body := head[len(header[0]):]
	const minLength = 64 // A float or two may look like letters.
	if (len(body) > minLength || base.ParseCount(header[2]) > 1) && text.IsPlainText(body) {
		return false
	}
	return !text.LooksLikeRows(body)
}

// word2vecDecoder reads records of a word, a space and little-endian floats.
type word2vecDecoder struct {
	r      *bufio.Reader
	vector []float32

	rows          int
	start, offset int64 // of the latest record and of the next
	newlines      bool  // whether a newline follows each record
	word          string
	wordTail      int // see textBeforeSpace
}

func openWord2VecBinary(j *base.Job, in *base.Input) (base.Format, base.Decoder, error) {
	header := binaryHeader.FindSubmatch(in.Ahead)
	if len(header[3]) > 0 {
		return "", nil, base.Malformed("line 1 ends in CRLF but binary data follows: " +
			"a transfer in text mode has damaged this file")
	}
	dimensions := base.ParseCount(header[2])
	if err := base.CheckDimensions(dimensions); err != nil {
		return "", nil, fmt.Errorf("line 1: %w", err)
	}
	j.PromisedRows = base.ParseCount(header[1])
	in.Skip(len(header[0]))
	return base.Word2VecBinary, &word2vecDecoder{
		r:      bufio.NewReaderSize(in, base.ReadSize),
		vector: make([]float32, dimensions),
		offset: int64(len(header[0])),
	}, nil
}

func (d *word2vecDecoder) Position() string {
	return fmt.Sprintf("offset %d (row %d)", d.start, d.rows)
}

func (d *word2vecDecoder) Next() (string, []float32, error) {
	err := d.readRecord()
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("%s: %w", d.Position(), err)
	}
	return d.word, d.vector, err
}

func (d *word2vecDecoder) readRecord() error {
	vectorBytes := 4 * len(d.vector)
	window, readErr := d.r.Peek(1 + base.MaxWordBytes + 1 + vectorBytes)
	if readErr != nil && !errors.Is(readErr, io.EOF) {
		return readErr
	}
	record := bytes.TrimLeft(window, "\n")
	if len(record) == 0 && readErr != nil {
		return io.EOF
	}
	gap := len(window) - len(record)
	d.start = d.offset + int64(gap)
	d.rows++
	if d.rows == 2 {
		d.newlines = gap > 0
	}

	word, rest, found := bytes.Cut(record, []byte(" "))
	switch {
	case d.newlines && gap == 0, d.isMisaligned(word):
		return base.Malformed("the record before, %s, does not end after %s: its word has a space in it, "+
			"which this format cannot hold, or the header is wrong",
			base.Excerpt(d.word), base.Plural(len(d.vector), "number"))
	case len(word) > base.MaxWordBytes:
		return base.LongWordError()
	case !found || len(rest) < vectorBytes:
		return base.Malformed("the file ends in the middle of the record for %s", base.Excerpt(word))
	}
	d.word, d.wordTail = string(word), textBeforeSpace(rest[:vectorBytes])
	decodeFloat32s(d.vector, rest)
	n, err := d.r.Discard(gap + len(word) + 1 + vectorBytes)
	d.offset += int64(n)
	return err
}

// isMisaligned reports whether word starts with the end of the previous vector. gensim writes "ice cream" as it is.
// That reads as "ice", with a vector that starts "cream " and leaves its last six bytes to the next word.
func (d *word2vecDecoder) isMisaligned(word []byte) bool {
	if d.rows == 1 {
		return false
	}
	if bytes.IndexByte(word, 0) >= 0 || bytes.IndexByte(word, '\n') >= 0 {
		return true
	}
	if d.newlines || d.wordTail == 0 || len(word) < d.wordTail {
		return false
	}
	exponent := word[d.wordTail-1] &^ 0x80
	usualMagnitude := exponent >= 0x3a && exponent <= 0x40 // 0.0005 to 8
	return usualMagnitude && slices.ContainsFunc(d.vector, isImplausible)
}

// isImplausible reports whether value has a magnitude that is common in random bytes and rare in a model.
func isImplausible(value float32) bool {
	magnitude := math.Abs(float64(value))
	return magnitude > 1e6 || magnitude > 0 && magnitude < 1e-12
}

// textBeforeSpace returns the length of the words, each with its space, that data starts with.
func textBeforeSpace(data []byte) int {
	text := data[:len(data)-len(bytes.TrimLeftFunc(data, isPhraseRune))]
	return bytes.LastIndexByte(text, ' ') + 1
}

func isPhraseRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .-'&", r)
}
