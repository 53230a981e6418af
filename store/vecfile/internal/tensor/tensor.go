// Package tensor reads the formats that store numbers in binary: word2vec, fastText, NumPy, safetensors and coder/hnsw.
package tensor

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/x448/float16"

	"github.com/cluedb/cluedb/index/coderhnsw"
	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

// Detect returns the opener of the format that head starts, or nil if it is none of this package's.
func Detect(head []byte) base.Opener {
	switch {
	case base.HasPrefix(head, fastTextMagic):
		return openFastText
	case base.HasPrefix(head, NpyMagic):
		return openNumPy
	case isSafetensors(head):
		return openSafetensors
	case coderhnsw.IsGraph(head):
		return openCoder
	case isWord2VecBinary(head):
		return openWord2VecBinary
	}
	return nil
}

// NeedsWords reports whether head starts a format that takes its words from another file. It returns an error for a
// NumPy array that cannot hold vectors.
func NeedsWords(head []byte) (bool, error) {
	if !base.HasPrefix(head, NpyMagic) {
		return isSafetensors(head), nil
	}
	header, err := parseNpyHeader(head)
	if err == nil {
		_, err = header.matrixElement()
	}
	return true, err
}

// coderDecoder takes the vectors from a coder/hnsw graph and leaves its links.
type coderDecoder struct{ graph *coderhnsw.Reader }

func openCoder(_ *base.Job, in *base.Input) (base.Format, base.Decoder, error) {
	graph, err := coderhnsw.NewReader(in)
	return base.Coder, coderDecoder{graph}, err
}

func (d coderDecoder) Next() (string, []float32, error) {
	key, vector, err := d.graph.Read()
	switch {
	case errors.Is(err, coderhnsw.ErrMalformed):
		err = base.Malformed("%v (only graphs with string or int keys can be read)", err)
	case err == nil:
		err = base.CheckDimensions(int64(len(vector)))
	}
	return key, vector, err
}

func (d coderDecoder) Position() string {
	return fmt.Sprintf("the node before offset %d", d.graph.Offset())
}

// An element is one way to store a number.
type element struct {
	size   int
	decode func(dst []float32, littleEndian []byte)
}

func elementOf(size int, decode func([]byte) float32) element {
	return element{size, func(dst []float32, data []byte) {
		for i := range dst {
			dst[i] = decode(data[i*size:])
		}
	}}
}

var (
	le = binary.LittleEndian

	float32Element  = element{4, decodeFloat32s}
	float64Element  = elementOf(8, func(b []byte) float32 { return float32(math.Float64frombits(le.Uint64(b))) })
	float16Element  = elementOf(2, func(b []byte) float32 { return float16.Frombits(le.Uint16(b)).Float32() })
	bfloat16Element = elementOf(2, func(b []byte) float32 { return math.Float32frombits(uint32(le.Uint16(b)) << 16) })
	int8Element     = elementOf(1, func(b []byte) float32 { return float32(int8(b[0])) })
	int32Element    = elementOf(4, func(b []byte) float32 { return float32(int32(le.Uint32(b))) })
	int64Element    = elementOf(8, func(b []byte) float32 { return float32(int64(le.Uint64(b))) })
)

func decodeFloat32s(vector []float32, data []byte) {
	for i := range vector {
		vector[i] = math.Float32frombits(le.Uint32(data[4*i:]))
	}
}

// bigEndian returns e with its bytes reversed. It reverses them in place.
func (e element) bigEndian() element {
	return element{e.size, func(dst []float32, data []byte) {
		for number := range slices.Chunk(data, e.size) {
			slices.Reverse(number)
		}
		e.decode(dst, data)
	}}
}

// A matrix gives random access to rows that are stored one after another.
type matrix struct {
	file    io.ReaderAt
	start   int64
	rows    int64
	element element
	raw     []byte
	values  []float32
}

func newMatrix(file *io.SectionReader, start, rows, columns int64, e element) (*matrix, error) {
	if err := base.CheckDimensions(columns); err != nil {
		return nil, err
	}
	rowBytes := columns * int64(e.size)
	if start < 0 || start > file.Size() || rows < 0 || rows > (file.Size()-start)/rowBytes {
		return nil, base.Malformed("offset %d: the file ends in the middle of its matrix of %d by %d; "+
			"was it fully downloaded?", file.Size(), rows, columns)
	}
	return &matrix{file, start, rows, e, make([]byte, rowBytes), make([]float32, columns)}, nil
}

// row returns row i, which is valid until the next call.
func (m *matrix) row(i int64) ([]float32, error) {
	if i < 0 || i >= m.rows {
		return nil, base.Malformed("there is no row %d in a matrix of %s", i, base.Plural(m.rows, "row"))
	}
	if _, err := m.file.ReadAt(m.raw, m.start+i*int64(len(m.raw))); err != nil {
		return nil, base.CutShort(err, "its matrix")
	}
	m.element.decode(m.values, m.raw)
	return m.values, nil
}
