package vecfile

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
	"unicode/utf8"
)

var binaryHeader = regexp.MustCompile(`^(?:\x{feff})? *(\d+)[ \t]+(\d+) *(\r?)\n`)

// isWord2VecBinary reports whether head is a "rows dimensions" line followed by
// something other than lines of numbers.
func isWord2VecBinary(head []byte) bool {
	header := binaryHeader.FindSubmatch(head)
	if header == nil {
		return false
	}
	body := head[len(header[0]):]
	const tooLongForChance = 64 // A float or two may look like letters.
	if (len(body) > tooLongForChance || parseCount(header[2]) > 1) && isPlainText(body) {
		return false
	}
	textual, other := 0, 0
	for line := range bytes.Lines(body) {
		fields := bytes.FieldsFunc(line, isAnySeparator)
		switch {
		case len(fields) == 0:
		case !bytes.ContainsFunc(line, isControl) && slices.ContainsFunc(fields[1:], isNumber):
			textual++
		default:
			other++
		}
		if textual+other == sampleLines {
			break
		}
	}
	return other > textual
}

func isControl(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }

func isPlainText(data []byte) bool { return utf8.Valid(data) && !bytes.ContainsFunc(data, isControl) }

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

func openWord2VecBinary(j *job, in *input) (Format, decoder, error) {
	header := binaryHeader.FindSubmatch(in.ahead)
	if len(header[3]) > 0 {
		return "", nil, malformed("line 1 ends in CRLF but binary data follows: a transfer in text mode has damaged this file")
	}
	dimensions := parseCount(header[2])
	if err := checkDimensions(dimensions); err != nil {
		return "", nil, fmt.Errorf("line 1: %w", err)
	}
	j.promisedRows = parseCount(header[1])
	in.skip(len(header[0]))
	return Word2VecBinary, &word2vecDecoder{
		r:      bufio.NewReaderSize(in, readSize),
		vector: make([]float32, dimensions),
		offset: int64(len(header[0])),
	}, nil
}

func (d *word2vecDecoder) position() string {
	return fmt.Sprintf("offset %d (row %d)", d.start, d.rows)
}

func (d *word2vecDecoder) next() (string, []float32, error) {
	err := d.readRecord()
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("%s: %w", d.position(), err)
	}
	return d.word, d.vector, err
}

func (d *word2vecDecoder) readRecord() error {
	vectorBytes := 4 * len(d.vector)
	window, readErr := d.r.Peek(1 + maxWordBytes + 1 + vectorBytes)
	if readErr != nil && !errors.Is(readErr, io.EOF) {
		return readErr
	}
	record := bytes.TrimLeft(window, "\n")
	if len(record) == 0 && readErr != nil {
		return io.EOF
	}
	gap := len(window) - len(record)
	d.start = d.offset + int64(gap)
	if d.rows++; d.rows == 2 {
		d.newlines = gap > 0
	}

	word, rest, found := bytes.Cut(record, []byte(" "))
	switch {
	case d.newlines && gap == 0, d.isMisaligned(word):
		return malformed("the record before, %s, does not end after %s: its word has a space in it, "+
			"which this format cannot hold, or the header is wrong", excerpt(d.word), plural(len(d.vector), "number"))
	case len(word) > maxWordBytes:
		return longWordError()
	case !found || len(rest) < vectorBytes:
		return malformed("the file ends in the middle of the record for %s", excerpt(word))
	}
	d.word, d.wordTail = string(word), textBeforeSpace(rest[:vectorBytes])
	decodeFloat32s(d.vector, rest)
	n, err := d.r.Discard(gap + len(word) + 1 + vectorBytes)
	d.offset += int64(n)
	return err
}

// isMisaligned reports whether word starts with the end of the previous vector.
// gensim writes "ice cream" as it is. That reads as "ice", with a vector that
// starts "cream " and leaves its last six bytes to the next word.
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
	return usualMagnitude && slices.ContainsFunc(d.vector, isWild)
}

// isWild reports whether value has a magnitude that is common in random bytes
// and rare in a model.
func isWild(value float32) bool {
	magnitude := math.Abs(float64(value))
	return magnitude > 1e6 || magnitude > 0 && magnitude < 1e-12
}

// textBeforeSpace returns the length of the words, each with its space, that data
// starts with.
func textBeforeSpace(data []byte) int {
	text := data[:len(data)-len(bytes.TrimLeftFunc(data, isPhraseRune))]
	return bytes.LastIndexByte(text, ' ') + 1
}

func isPhraseRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .-'&", r)
}
