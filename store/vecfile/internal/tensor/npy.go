package tensor

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
	"github.com/cluedb/cluedb/store/vecfile/internal/text"
)

const (
	// NpyMagic starts a .npy file.
	NpyMagic = "\x93NUMPY"
	// SaveAsNumPy tells a user how to make a file that can be read.
	SaveAsNumPy = "save the matrix with numpy.save and the words one to a line"
)

var (
	npyType        = regexp.MustCompile(`['"]descr['"]: *['"]([<>|=]?)([A-Za-z]\d*)['"]`)
	npyShape       = regexp.MustCompile(`['"]shape['"]: *\(([\d, L]*)\)`)
	npyColumnMajor = regexp.MustCompile(`['"]fortran_order['"]: *True`)

	npyElements = map[string]element{
		"f2": float16Element, "f4": float32Element, "f8": float64Element,
		"i1": int8Element, "i4": int32Element, "i8": int64Element,
	}
)

// An npyHeader describes the array in a .npy file.
type npyHeader struct {
	size                   int    // in bytes
	kind                   string // such as "f4" or "U12"
	bigEndian, columnMajor bool
	shape                  []int64
}

func parseNpyHeader(head []byte) (h npyHeader, err error) {
	const versionEnd = len(NpyMagic) + 2
	if len(head) < versionEnd+4 {
		return h, base.CutShort(io.EOF, "the .npy header")
	}
	start, length := versionEnd+2, int64(le.Uint16(head[versionEnd:]))
	if head[len(NpyMagic)] > 1 {
		start, length = versionEnd+4, int64(le.Uint32(head[versionEnd:]))
	}
	if length > int64(len(head)-start) {
		return h, base.CutShort(io.EOF, "the .npy header")
	}
	h.size = start + int(length)
	text := head[start:h.size]
	kind, shape := npyType.FindSubmatch(text), npyShape.FindSubmatch(text)
	if kind == nil || shape == nil {
		return h, base.Errorf(base.ErrFormat, "the .npy file does not hold a plain array: %s; %s",
			base.Excerpt(text), SaveAsNumPy)
	}
	h.kind, h.bigEndian, h.columnMajor = string(kind[2]), string(kind[1]) == ">", npyColumnMajor.Match(text)
	if h.kind[0] == 'O' {
		return h, base.Refusal("a NumPy array of pickled Python objects",
			"save it after astype('float32'), or astype(str) for words")
	}
	for _, extent := range bytes.FieldsFunc(shape[1], func(r rune) bool { return strings.ContainsRune(", L", r) }) {
		h.shape = append(h.shape, base.ParseCount(extent))
	}
	return h, nil
}

// matrixElement returns the type of the numbers, if the array could be vectors.
func (h npyHeader) matrixElement() (element, error) {
	e, ok := npyElements[h.kind]
	if !ok || len(h.shape) != 2 {
		return e, base.Errorf(base.ErrFormat,
			"the .npy array has type %s and shape %v; vectors need floats and two axes", h.kind, h.shape)
	}
	if h.bigEndian {
		e = e.bigEndian()
	}
	return e, nil
}

// npyDecoder pairs an array's rows with a word list.
type npyDecoder struct {
	words   []string
	numbers io.Reader // row by row
	element element
	raw     []byte
	vector  []float32
	rows    int
}

func openNumPy(j *base.Job, in *base.Input) (base.Format, base.Decoder, error) {
	header, err := parseNpyHeader(in.Ahead)
	if err != nil {
		return "", nil, err
	}
	e, err := header.matrixElement()
	if err != nil {
		return "", nil, err
	}
	rows, columns := header.shape[0], header.shape[1]
	if err := base.CheckDimensions(columns); err != nil {
		return "", nil, err
	}
	d := &npyDecoder{element: e, raw: make([]byte, int(columns)*e.size), vector: make([]float32, columns)}
	d.words, err = findWordList(j, in, rows)
	if err != nil {
		return "", nil, err
	}
	if !header.columnMajor {
		in.Skip(header.size)
		d.numbers = bufio.NewReaderSize(in, base.ReadSize)
		return base.NumPy, d, nil
	}
	file, err := j.RandomAccess(in)
	if err != nil {
		return "", nil, err
	}
	d.numbers = &transposer{file: file, start: int64(header.size), rows: rows, columns: columns, size: int64(e.size)}
	return base.NumPy, d, nil
}

func (d *npyDecoder) Position() string { return fmt.Sprintf("row %d", d.rows) }

func (d *npyDecoder) Next() (string, []float32, error) {
	if d.rows == len(d.words) {
		return "", nil, io.EOF
	}
	d.rows++
	if _, err := io.ReadFull(d.numbers, d.raw); err != nil {
		return "", nil, fmt.Errorf("%s: %w", d.Position(), base.CutShort(err, "the array"))
	}
	d.element.decode(d.vector, d.raw)
	return d.words[d.rows-1], d.vector, nil
}

// A transposer reads a column-major array, as pandas often gives, row by row.
type transposer struct {
	file                       io.ReaderAt
	start, rows, columns, size int64
	nextRow                    int64
	band                       bytes.Reader // some rows, transposed
	buffer                     []byte
}

func (t *transposer) Read(p []byte) (int, error) {
	if t.band.Len() > 0 {
		return t.band.Read(p)
	}
	const bandBytes = 8 << 20
	rows := min(t.rows-t.nextRow, bandBytes/(t.columns*t.size))
	if t.buffer == nil {
		t.buffer = make([]byte, rows*t.columns*t.size)
	}
	piece := make([]byte, rows*t.size)
	for column := range t.columns {
		if _, err := t.file.ReadAt(piece, t.start+(column*t.rows+t.nextRow)*t.size); err != nil {
			return 0, err
		}
		for row := range rows {
			copy(t.buffer[(row*t.columns+column)*t.size:], piece[row*t.size:(row+1)*t.size])
		}
	}
	t.nextRow += rows
	t.band.Reset(t.buffer[:rows*t.columns*t.size])
	return t.band.Read(p)
}

// WordListSuffix ends the name of the word list that WriteFile writes.
const WordListSuffix = ".words.txt"

// WordListNames returns where the words of the named array may be, likeliest first.
func WordListNames(array string) []string {
	var names []string
	switch array { // numpy.savez numbers the arrays that it is given without names.
	case "arr_0.npy":
		names = append(names, "arr_1.npy")
	case "arr_1.npy":
		names = append(names, "arr_0.npy")
	}
	if array != "" {
		stem := strings.TrimSuffix(array, path.Ext(array))
		suffixes := []string{WordListSuffix, ".words", ".vocab", ".vocab.txt", "_words.txt", "_vocab.txt", ".txt"}
		for _, suffix := range suffixes {
			names = append(names, stem+suffix)
		}
	}
	for _, stem := range []string{"words", "vocab", "vocabulary", "tokens", "keys"} {
		names = append(names, stem+".txt", stem+".json", stem+".npy")
	}
	return names
}

func findWordList(j *base.Job, in *base.Input, rows int64) ([]string, error) {
	names, chosen := WordListNames(in.Name), j.TakeMember()
	switch {
	case chosen != "":
		names = []string{chosen}
	case in.Name == "":
		return nil, base.Errorf(base.ErrMember, "a .npy array has no words; name its word list with MEMBER")
	}
	for _, name := range names {
		data, err := in.ReadCompanion(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		words, err := ParseWordList(data, rows)
		if err != nil {
			return nil, fmt.Errorf("word list %s: %w", base.Excerpt(name), err)
		}
		return words, nil
	}
	return nil, base.Errorf(base.ErrMember, "a .npy array has no words, and there is no word list %s beside it; "+
		"save one word to a line there, or name the list with MEMBER", base.Excerpt(names[0]))
}

// ParseWordList reads exactly rows words from lines, JSON or a NumPy array.
func ParseWordList(data []byte, rows int64) (words []string, err error) {
	if base.HasPrefix(data, NpyMagic) {
		words, err = parseNpyWords(data)
	} else {
		words, err = text.ParseWords(data, rows)
	}
	if err == nil && int64(len(words)) != rows {
		err = base.WordCountError(len(words), rows)
	}
	return words, err
}

// parseNpyWords reads an array of fixed-width strings: bytes, or UTF-32.
func parseNpyWords(data []byte) ([]string, error) {
	header, err := parseNpyHeader(data)
	if err != nil {
		return nil, err
	}
	width, unicode := base.ParseCount([]byte(header.kind[1:])), header.kind[0] == 'U'
	if !unicode && header.kind[0] != 'S' || header.bigEndian || len(header.shape) != 1 || width < 1 ||
		width > base.MaxLineBytes {
		return nil, base.Malformed("expected one axis of strings, not type %s and shape %v", header.kind, header.shape)
	}
	if unicode {
		width *= 4
	}
	data = data[header.size:]
	if header.shape[0] > int64(len(data))/width {
		return nil, base.CutShort(io.EOF, "the array")
	}
	var words []string
	for item := range slices.Chunk(data[:header.shape[0]*width], int(width)) {
		text := item
		if unicode {
			text = nil
			for unit := range slices.Chunk(item, 4) {
				text = utf8.AppendRune(text, rune(le.Uint32(unit)))
			}
		}
		words = append(words, string(bytes.TrimRight(text, "\x00")))
	}
	return words, nil
}
