package tensor

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

const (
	fastTextMagic      = "\xba\x16\x4f\x2f"
	fastTextVersion    = 12
	fastTextSupervised = 3
	fastTextEndOfLine  = "</s>" // the one word without subwords
	maxSubwordLength   = 64
)

// fastTextHeader is the start of a model, in the file's order. The dictionary
// follows, then a matrix with a row for each word and each bucket of subwords.
type fastTextHeader struct {
	_, Version, Dimensions int32
	_                      [6]int32 // training settings
	Model, Buckets         int32
	MinLength, MaxLength   int32 // of subwords, in characters
	_                      [3]int32
	Entries, Words, _      int32 // the words, then a classifier's labels
	_, PrunedBuckets       int64
}

// fastTextDecoder gives each word the mean of its own row and its subwords' rows.
type fastTextDecoder struct {
	header     fastTextHeader
	dictionary *bufio.Reader
	matrix     *matrix
	rows       int64
	bracketed  []byte
	sum        []float32
}

func openFastText(j *base.Job, in *base.Input) (base.Format, base.Decoder, error) {
	file, err := j.RandomAccess(in)
	if err != nil {
		return "", nil, err
	}
	d := &fastTextDecoder{}
	r := bufio.NewReaderSize(io.NewSectionReader(file, 0, file.Size()), base.ReadSize)
	if err := d.header.read(r); err != nil {
		return "", nil, err
	}
	start := int64(binary.Size(d.header))
	end := start
	for range d.header.Entries {
		word, err := readFastTextEntry(r)
		if err != nil {
			return "", nil, fmt.Errorf("offset %d: %w", end, err)
		}
		end += int64(len(word)) + fastTextEntryTail
	}

	var shape struct {
		Quantized     bool
		Rows, Columns int64
	}
	if err := binary.Read(r, le, &shape); err != nil {
		return "", nil, fmt.Errorf("offset %d: %w", end, base.CutShort(err, "the fastText model"))
	}
	if shape.Quantized || d.header.PrunedBuckets >= 0 {
		return "", nil, base.Refusal("a quantized fastText model (.ftz)", "use the .bin or .vec file of the same model")
	}
	if shape.Rows != int64(d.header.Words)+int64(d.header.Buckets) || shape.Columns != int64(d.header.Dimensions) {
		return "", nil, base.Malformed("offset %d: the fastText matrix of %d by %d does not match the header",
			end, shape.Rows, shape.Columns)
	}
	d.matrix, err = newMatrix(file, end+int64(binary.Size(shape)), shape.Rows, shape.Columns, float32Element)
	if err != nil {
		return "", nil, err
	}
	r.Reset(io.NewSectionReader(file, start, end-start))
	d.dictionary, d.sum = r, make([]float32, shape.Columns)
	// Subwords are read many times over, so bytes are no measure of progress.
	j.Meter.Fraction = func() float64 { return float64(d.rows) / float64(d.header.Words) }
	return base.FastText, d, nil
}

func (h *fastTextHeader) read(r io.Reader) error {
	if err := binary.Read(r, le, h); err != nil {
		return base.CutShort(err, "the fastText header")
	}
	if h.Version > fastTextVersion {
		return base.Errorf(base.ErrFormat, "this fastText model has version %d, and only versions up to %d can be read",
			h.Version, fastTextVersion)
	}
	if h.Buckets == 0 || h.Version < fastTextVersion && h.Model == fastTextSupervised {
		h.MaxLength = 0 // Such models have no subwords, whatever they say.
	}
	if h.Words < 0 || h.Entries < h.Words || h.Buckets < 0 || h.MaxLength > maxSubwordLength {
		return base.Malformed("the fastText header is damaged: %d words, %d buckets, subwords of up to %d characters",
			h.Words, h.Buckets, h.MaxLength)
	}
	return nil
}

// After a word come a NUL, a 64-bit count and a byte for its kind.
const fastTextEntryTail = 1 + 8 + 1

func readFastTextEntry(r *bufio.Reader) (string, error) {
	terminated, err := r.ReadSlice(0)
	if errors.Is(err, bufio.ErrBufferFull) {
		return "", base.LongWordError()
	}
	if err != nil {
		return "", base.CutShort(err, "the fastText dictionary")
	}
	word := string(terminated[:len(terminated)-1])
	_, err = r.Discard(fastTextEntryTail - 1)
	return word, base.CutShort(err, "the fastText dictionary")
}

func (d *fastTextDecoder) Position() string { return fmt.Sprintf("row %d", d.rows) }

func (d *fastTextDecoder) Next() (string, []float32, error) {
	if d.rows == int64(d.header.Words) {
		return "", nil, io.EOF
	}
	word, err := readFastTextEntry(d.dictionary)
	if err != nil {
		return "", nil, err
	}
	own, err := d.matrix.row(d.rows)
	if err != nil {
		return "", nil, err
	}
	d.rows++
	copy(d.sum, own)
	if word == fastTextEndOfLine || len(word) > base.MaxWordBytes {
		return word, d.sum, nil
	}

	count := 1
	d.bracketed = append(append(append(d.bracketed[:0], '<'), word...), '>')
	for hash := range d.subwordHashes {
		subword, err := d.matrix.row(int64(d.header.Words) + int64(hash%uint32(d.header.Buckets)))
		if err != nil {
			return "", nil, err
		}
		for i, value := range subword {
			d.sum[i] += value
		}
		count++
	}
	scale := float32(1 / float64(count))
	for i := range d.sum {
		d.sum[i] *= scale
	}
	return word, d.sum, nil
}

// subwordHashes yields the hash of each run of characters in d.bracketed, other
// than a bracket alone. It is FNV-1a, except that fastText's bytes are signed.
func (d *fastTextDecoder) subwordHashes(yield func(uint32) bool) {
	const offsetBasis, prime = 2166136261, 16777619
	text := d.bracketed
	for start := range text {
		if !utf8.RuneStart(text[start]) {
			continue
		}
		hash, length := uint32(offsetBasis), int32(0)
		for i := start; i < len(text) && length < d.header.MaxLength; i++ {
			hash = (hash ^ uint32(int8(text[i]))) * prime
			last := i+1 == len(text)
			if !last && !utf8.RuneStart(text[i+1]) {
				continue
			}
			length++
			bracket := length == 1 && (start == 0 || last)
			if length >= d.header.MinLength && !bracket && !yield(hash) {
				return
			}
		}
	}
}
