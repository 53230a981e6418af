package coderhnsw

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
)

// ErrMalformed means that a graph file is damaged or cut short, or that its keys
// are neither strings nor ints.
var ErrMalformed = errors.New("malformed coder/hnsw graph")

// Bounds on what a file may claim, so that a damaged length allocates little.
const (
	maxDistanceName = 64
	maxLayers       = 1 << 10
	maxKeyBytes     = 1 << 16
	maxDimensions   = 1 << 16
	keySampleBytes  = 1 << 20
)

// A Reader reads the keys and vectors of a graph that the library saved. It does
// not use the library, which panics on a damaged file.
type Reader struct {
	r       *bufio.Reader
	offset  int64
	intKeys bool
	err     error

	layers, nodes int // still to come; nodes counts within the current layer
	layer         int // from 1, the base layer, which has every node
	raw           []byte
	vector        []float32
}

// IsGraph reports whether head is the start of a saved graph.
func IsGraph(head []byte) bool {
	r := Reader{r: bufio.NewReader(bytes.NewReader(head))}
	r.readHeader()
	return r.err == nil
}

// NewReader starts to read a saved Graph[string] or Graph[int].
func NewReader(r io.Reader) (*Reader, error) {
	reader := &Reader{r: bufio.NewReaderSize(r, keySampleBytes)}
	sample, err := reader.r.Peek(keySampleBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	// The file does not name its key type, but the wrong one soon gives nonsense.
	reader.intKeys = countValidNodes(sample, true) > countValidNodes(sample, false)
	reader.readHeader()
	if reader.err != nil {
		return nil, reader.err
	}
	return reader, nil
}

// countValidNodes returns how many nodes of sample parse with the given kind of key.
func countValidNodes(sample []byte, intKeys bool) (nodes int) {
	r := Reader{r: bufio.NewReader(bytes.NewReader(sample)), intKeys: intKeys}
	for r.readHeader(); r.err == nil; nodes++ {
		key, _, err := r.Read()
		switch {
		case errors.Is(err, io.EOF):
			return math.MaxInt
		case err == nil && key == "" && nodes == 0: // the int 0, read as a string
			return 0
		}
	}
	return nodes
}

// Read returns the next node, or io.EOF after the last. An int key is given in
// decimal. Vectors have one width, and each is valid until the next call.
func (r *Reader) Read() (key string, vector []float32, err error) {
	for r.err == nil {
		switch {
		case r.nodes > 0:
			r.nodes--
			key := r.readNode()
			if r.layer == 1 && r.err == nil {
				return key, r.vector, nil
			}
		case r.layers > 0:
			r.layers--
			r.layer++
			r.nodes = r.readCount("node count", math.MaxInt32)
		default:
			_, r.err = r.r.Peek(1)
			if r.err == nil {
				r.malformed("data follows the last layer")
			}
		}
	}
	return "", nil, r.err
}

// Offset returns the number of bytes that have been decoded.
func (r *Reader) Offset() int64 { return r.offset }

func (r *Reader) readHeader() {
	version := r.readInt()
	if version != 1 {
		r.malformed("unknown version %d", version)
	}
	r.readCount("neighbour limit", math.MaxInt32)
	r.readBytes(8) // the level factor
	r.readCount("search effort", math.MaxInt32)
	distance := r.readBytes(r.readCount("length of the distance's name", maxDistanceName))
	if len(distance) == 0 || bytes.ContainsFunc(distance, func(c rune) bool { return c < ' ' || c > '~' }) {
		r.malformed("the distance has no name")
	}
	r.layers = r.readCount("layer count", maxLayers)
}

func (r *Reader) readNode() (key string) {
	if r.intKeys {
		key = strconv.FormatInt(r.readInt(), 10)
	} else {
		key = string(r.readStringKey())
	}
	dimensions := r.readCount("dimension count", maxDimensions)
	if r.vector == nil {
		r.vector = make([]float32, dimensions)
	}
	if dimensions == 0 || dimensions != len(r.vector) {
		r.malformed("a vector has %d dimensions, after vectors of %d", dimensions, len(r.vector))
	}
	raw := r.readBytes(4 * dimensions)
	for i := range len(raw) / 4 {
		r.vector[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
	}
	for n := r.readCount("neighbour count", math.MaxInt32); n > 0 && r.err == nil; n-- {
		if r.intKeys {
			r.readInt()
		} else {
			r.readStringKey()
		}
	}
	return key
}

// The methods below do nothing once r.err is set, so that callers check it once.

func (r *Reader) readStringKey() []byte {
	return r.readBytes(r.readCount("key length", maxKeyBytes))
}

func (r *Reader) readCount(what string, limit int64) int {
	count := r.readInt()
	if count < 0 || count > limit {
		r.malformed("the %s is %d", what, count)
		return 0
	}
	return int(count)
}

func (r *Reader) readInt() int64 {
	if r.err != nil {
		return 0
	}
	window, err := r.r.Peek(binary.MaxVarintLen64)
	value, n := binary.Varint(window)
	switch {
	case n > 0:
		r.readBytes(n)
	case err != nil:
		r.fail(err)
	default:
		r.malformed("a number overflows")
	}
	return value
}

func (r *Reader) readBytes(n int) []byte {
	if r.err != nil {
		return nil
	}
	if cap(r.raw) < n {
		r.raw = make([]byte, n)
	}
	if _, err := io.ReadFull(r.r, r.raw[:n]); err != nil {
		r.fail(err)
		return nil
	}
	r.offset += int64(n)
	return r.raw[:n]
}

func (r *Reader) fail(err error) {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		r.malformed("the file is cut short")
	} else {
		r.err = err
	}
}

func (r *Reader) malformed(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%w at offset %d: %s", ErrMalformed, r.offset, fmt.Sprintf(format, args...))
	}
}
