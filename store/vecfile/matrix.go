package vecfile

import (
	"encoding/binary"
	"io"
	"math"
	"slices"

	"github.com/x448/float16"
)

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
	if err := checkDimensions(columns); err != nil {
		return nil, err
	}
	rowBytes := columns * int64(e.size)
	if start < 0 || start > file.Size() || rows < 0 || rows > (file.Size()-start)/rowBytes {
		return nil, malformed("offset %d: the file ends in the middle of its matrix of %d by %d; was it fully downloaded?", file.Size(), rows, columns)
	}
	return &matrix{file, start, rows, e, make([]byte, rowBytes), make([]float32, columns)}, nil
}

// row returns row i, which is valid until the next call.
func (m *matrix) row(i int64) ([]float32, error) {
	if i < 0 || i >= m.rows {
		return nil, malformed("there is no row %d in a matrix of %s", i, plural(m.rows, "row"))
	}
	if _, err := m.file.ReadAt(m.raw, m.start+i*int64(len(m.raw))); err != nil {
		return nil, cutShort(err, "its matrix")
	}
	m.element.decode(m.values, m.raw)
	return m.values, nil
}
