package store

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/cluedb/cluedb/index"
	"github.com/cluedb/cluedb/index/coderhnsw"
	"github.com/cluedb/cluedb/store/internal/fault"
	"github.com/cluedb/cluedb/store/internal/wordlist"
)

// A base is a generation in memory: a model's rows at one time, in rank order.
type base struct {
	words    *wordlist.List
	ranks    []uint32
	nextRank int
	fields   []Fields // nil if the schema is empty
	schema   schema
	rows     *index.Rows
	graph    *index.Graph // nil without an index

	coderMu sync.Mutex
	coder   *coderhnsw.Engine
}

// withoutGraph returns a base that shares the rows of b.
func (b *base) withoutGraph() *base {
	return &base{words: b.words, ranks: b.ranks, nextRank: b.nextRank, fields: b.fields, schema: b.schema, rows: b.rows}
}

// withGraph returns a base that shares the rows of b and has a new graph.
func (b *base) withGraph(ctx context.Context, progress func(done, total int)) (*base, error) {
	indexed := b.withoutGraph()
	return indexed, indexed.setGraph(index.Build(ctx, b.rows, progress))
}

// setGraph takes the results of a call that makes a graph, and keeps the graph if there is no error.
func (b *base) setGraph(graph *index.Graph, err error) error {
	if err == nil {
		b.graph, b.rows = graph, graph.Rows()
	}
	return err
}

// coderEngine loads the graph into coder/hnsw the first time that it is needed.
func (b *base) coderEngine(ctx context.Context) (_ *coderhnsw.Engine, err error) {
	b.coderMu.Lock()
	defer b.coderMu.Unlock()
	if b.coder == nil {
		b.coder, err = coderhnsw.NewEngine(ctx, b.graph)
	}
	return b.coder, err
}

type baseBuilder struct {
	words  wordlist.List
	ranks  []uint32
	fields []Fields
	schema schema
	rows   *index.Builder
}

func newBaseBuilder(dims int) *baseBuilder { return &baseBuilder{rows: index.NewBuilder(dims)} }

// add appends a row, unless the word is there already. After an error the builder must not be used.
func (b *baseBuilder) add(word string, rank int, vector []float32, fields Fields) (added bool, err error) {
	if err := validateWord(word); err != nil {
		return false, err
	}
	added, err = b.words.Add(word)
	if !added {
		return false, err
	}
	if err := validateSize(b.words.Len()); err != nil {
		return false, err
	}
	b.schema, err = b.schema.with(fields)
	if err != nil {
		return false, err
	}
	if len(b.schema) > 0 {
		// The rows before the first with a field have none.
		b.fields = append(append(b.fields, make([]Fields, len(b.ranks)-len(b.fields))...), fields)
	}
	b.ranks = append(b.ranks, uint32(rank))
	return true, b.rows.Add(vector)
}

func (b *baseBuilder) finish(ctx context.Context, nextRank int) (*base, error) {
	rows, err := b.rows.Rows(ctx)
	if err != nil {
		return nil, err
	}
	return &base{
		words: &b.words, ranks: b.ranks, nextRank: nextRank, fields: b.fields, schema: b.schema, rows: rows,
	}, nil
}

// A base is kept as these blobs, in a generation or in a backup.
const (
	shapeBlob   = "shape"
	wordsBlob   = "words"
	ranksBlob   = "ranks"
	vectorsBlob = "vectors"
	fieldsBlob  = "fields"
	codesBlob   = "codes"
	graphBlob   = "graph"
)

type (
	createBlob func(name string) (io.Writer, error)
	openBlob   func(name string) (blob io.Reader, size int64, err error)
)

type shape struct {
	Rows       int `json:"rows"`
	Dimensions int `json:"dimensions"`
	NextRank   int `json:"nextRank"`
	// The versions of the blobs that can be rebuilt, or 0 for one left out.
	Codes   int    `json:"codes"`
	Graph   int    `json:"graph"`
	Columns schema `json:"columns,omitempty"`
}

func (b *base) write(create createBlob, withCodes bool) error {
	s := shape{Rows: b.rows.Len(), Dimensions: b.rows.Dimensions(), NextRank: b.nextRank}
	var err error
	write := func(name string, fill func(io.Writer) error) {
		if err == nil {
			err = writeBlob(create, name, fill)
		}
	}
	write(wordsBlob, b.words.Write)
	write(ranksBlob, func(w io.Writer) error { return binary.Write(w, binary.LittleEndian, b.ranks) })
	write(vectorsBlob, b.rows.WriteVectors)
	if len(b.schema) > 0 {
		s.Columns = b.schema
		write(fieldsBlob, b.writeFields)
	}
	if withCodes {
		s.Codes = index.CodesVersion
		write(codesBlob, b.rows.WriteCodes)
	}
	if b.graph != nil {
		s.Graph = index.GraphVersion
		write(graphBlob, b.graph.Write)
	}
	write(shapeBlob, asJSON(s))
	return err
}

// writeFields writes each row's fields after a uint32 with their length.
func (b *base) writeFields(w io.Writer) error {
	buffered := bufio.NewWriter(w)
	for _, f := range b.fields {
		_, _ = buffered.Write(binary.LittleEndian.AppendUint32(buffered.AvailableBuffer(), uint32(len(f.encoded))))
		_, _ = buffered.WriteString(f.encoded) // Flush returns the error.
	}
	return buffered.Flush()
}

func (b *base) readFields(open openBlob, s shape) error {
	if len(s.Columns) == 0 {
		return nil
	}
	data, err := readWhole(open, fieldsBlob)
	if err != nil {
		return err
	}
	for _, c := range s.Columns {
		b.schema, err = b.schema.withColumn(c)
		if err != nil {
			return fault.Corrupt("%s: %s", shapeBlob, err.Error())
		}
	}
	for len(data) > 0 {
		var f Fields
		f, data, err = cutFields(data)
		if err != nil {
			return err
		}
		if grown, err := b.schema.with(f); err != nil || len(grown) != len(b.schema) {
			return fault.Corrupt("the fields of row %d do not fit the columns", len(b.fields)+1)
		}
		b.fields = append(b.fields, f)
	}
	if len(b.fields) != s.Rows {
		return fault.Corrupt("%d rows have fields for %d", s.Rows, len(b.fields))
	}
	return nil
}

func writeBlob(create createBlob, name string, fill func(io.Writer) error) error {
	w, err := create(name)
	if err != nil {
		return err
	}
	return fill(w)
}

func asJSON(value any) func(io.Writer) error {
	return func(w io.Writer) error { return json.NewEncoder(w).Encode(value) }
}

// readBase reads a base. If the codes are damaged or of another version, it derives them again. If the graph is,
// it leaves the graph out.
func readBase(ctx context.Context, open openBlob) (*base, error) {
	var s shape
	if err := readJSON(open, shapeBlob, &s); err != nil {
		return nil, err
	}
	if s.Rows < 0 || validateSize(s.Rows) != nil || validateDimensions(s.Dimensions) != nil {
		return nil, fault.Corrupt("impossible shape %d × %d", s.Rows, s.Dimensions)
	}
	b := &base{nextRank: s.NextRank}
	var group errgroup.Group
	group.Go(func() error { return b.readWords(open, s) })
	group.Go(func() error { return b.readFields(open, s) })
	group.Go(func() error {
		err := b.readRows(ctx, open, s, s.Codes == index.CodesVersion)
		if errors.Is(err, ErrCorrupt) {
			err = b.readRows(ctx, open, s, false)
		}
		if err != nil || s.Graph != index.GraphVersion {
			return err
		}
		err = b.readGraph(open)
		if errors.Is(err, ErrCorrupt) {
			return nil
		}
		return err
	})
	return b, group.Wait()
}

func (b *base) readWords(open openBlob, s shape) error {
	words, err := readWhole(open, wordsBlob)
	if err != nil {
		return err
	}
	b.words, err = wordlist.Decode(words, s.Rows)
	if err != nil {
		return fault.Corrupt("%w", err)
	}
	ranks, err := readWhole(open, ranksBlob)
	if err != nil {
		return err
	}
	b.ranks = make([]uint32, s.Rows)
	if _, err := binary.Decode(ranks, binary.LittleEndian, b.ranks); err != nil {
		return fault.Corrupt("%s: %w", ranksBlob, err)
	}
	last := uint32(0)
	for _, rank := range b.ranks {
		if rank <= last {
			return fault.Corrupt("%s: %d follows %d", ranksBlob, rank, last)
		}
		last = rank
	}
	if s.NextRank <= int(last) {
		return fault.Corrupt("%s: the next, %d, is taken", ranksBlob, s.NextRank)
	}
	return nil
}

func (b *base) readRows(ctx context.Context, open openBlob, s shape, withCodes bool) error {
	vectors, size, err := open(vectorsBlob)
	if err != nil {
		return err
	}
	if size != 4*int64(s.Rows)*int64(s.Dimensions) {
		return fault.Corrupt("%d bytes of vectors for %d × %d", size, s.Rows, s.Dimensions)
	}
	var codes io.Reader
	if withCodes {
		codes, _, err = open(codesBlob)
		if err != nil {
			return err
		}
	}
	b.rows, err = index.ReadRows(ctx, s.Dimensions, s.Rows, vectors, codes)
	return unreadableIsCorrupt(vectorsBlob, err)
}

func (b *base) readGraph(open openBlob) error {
	blob, _, err := open(graphBlob)
	if err == nil {
		err = b.setGraph(index.ReadGraph(blob, b.rows))
	}
	return unreadableIsCorrupt(graphBlob, err)
}

func readWhole(open openBlob, name string) ([]byte, error) {
	blob, size, err := open(name)
	if err != nil {
		return nil, err
	}
	data := make([]byte, size)
	_, err = io.ReadFull(blob, data)
	return data, unreadableIsCorrupt(name, err)
}

func readJSON(open openBlob, name string, value any) error {
	data, err := readWhole(open, name)
	if err == nil && json.Unmarshal(data, value) != nil {
		return fault.Corrupt("%s is unreadable", name)
	}
	return err
}

func unreadableIsCorrupt(blob string, err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, index.ErrMalformed) ||
		errors.Is(err, ErrNotFinite) {
		return fault.Corrupt("%s: %w", blob, err)
	}
	return err
}
