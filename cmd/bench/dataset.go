package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
	"github.com/cluedb/cluedb/store/starter"
	"github.com/cluedb/cluedb/store/vecfile"
)

const (
	topK       = 10
	queryCount = 1000
)

// A dataset is a folder that every contender reads: these fields as JSON, and the
// vectors and queries as raw float32s.
type dataset struct {
	Name       string   `json:"name"`
	Dimensions int      `json:"dimensions"`
	Words      []string `json:"words"`
	Subsets    []subset `json:"subsets,omitempty"`

	dir              string
	vectors, queries []float32
	truth            [][]int
}

func (d *dataset) title() string {
	return fmt.Sprintf("%s, %s × %d", d.Name, humanize.Comma(int64(len(d.Words))), d.Dimensions)
}

func (d *dataset) path(file string) string { return filepath.Join(d.dir, file) }

func (d *dataset) row(of []float32, i int) []float32 { return of[i*d.Dimensions:][:d.Dimensions] }

func loadDataset(dir, file, name string) (*dataset, error) {
	d := &dataset{dir: dir}
	st, err := store.Open(store.Memory, store.Options{})
	if err != nil {
		return nil, err
	}
	defer st.Close()
	// Passing through a store drops a file's duplicates.
	if file == "" {
		d.Name, err = starter.Name, starter.Install(context.Background(), st, false)
	} else {
		base, _, _ := strings.Cut(filepath.Base(file), ".")
		d.Name = cmp.Or(name, base)
		err = importFile(st, d.Name, file)
	}
	if err != nil {
		return nil, err
	}
	snapshot, err := st.Model(d.Name).Snapshot(context.Background())
	if err != nil {
		return nil, err
	}
	for word, vector := range snapshot.All() {
		if solve.Length(vector) > 0 {
			d.Words, d.vectors, d.Dimensions = append(d.Words, word), append(d.vectors, vector...), len(vector)
		}
	}
	return d, d.prepare()
}

func importFile(st *store.Store, name, file string) error {
	source, err := vecfile.Open(context.Background(), file, vecfile.Options{})
	if err != nil {
		return err
	}
	defer source.Close()
	_, err = st.Import(context.Background(), name, source, store.ImportOptions{NoIndex: true})
	return err
}

// prepare draws the queries, finds their true neighbours and writes the folder.
func (d *dataset) prepare() error {
	const minRows = 1000
	if len(d.Words) < minRows {
		return errors.New("the benchmark needs at least 1,000 vectors")
	}
	rng := rand.New(rand.NewPCG(1, 1))
	d.queries = make([]float32, queryCount*d.Dimensions)
	for i := range 2 * queryCount {
		solve.AddUnit(d.row(d.queries, i/2), d.row(d.vectors, rng.IntN(min(len(d.Words), solve.CommonWords))), 1)
	}
	d.findTruth()
	return d.write()
}

func (d *dataset) write() error {
	description, err := json.Marshal(d)
	return errors.Join(err, os.MkdirAll(d.dir, 0o777),
		os.WriteFile(d.path("dataset.json"), description, 0o666),
		os.WriteFile(d.path("vectors.f32"), bytesOf(d.vectors), 0o666),
		os.WriteFile(d.path("queries.f32"), bytesOf(d.queries), 0o666))
}

// findTruth scans in float64, with none of the product's code.
func (d *dataset) findTruth() {
	const block = 4096
	queries := d.units(d.queries)
	nearest := make([]topRows, len(d.queries)/d.Dimensions)
	for first := 0; first < len(d.Words); first += block {
		var cosines mat.Dense
		cosines.Mul(queries, d.units(d.vectors[first*d.Dimensions:min(first+block, len(d.Words))*d.Dimensions]).T())
		for q := range nearest {
			for i, cosine := range cosines.RawRowView(q) {
				nearest[q].offer(first+i, cosine)
			}
		}
	}
	d.truth = nil
	for _, list := range nearest {
		d.truth = append(d.truth, list.rows)
	}
}

func (d *dataset) units(vectors []float32) *mat.Dense {
	wide := make([]float64, len(vectors))
	for i, x := range vectors {
		wide[i] = float64(x)
	}
	for row := range slices.Chunk(wide, d.Dimensions) {
		floats.Scale(1/floats.Norm(row, 2), row)
	}
	return mat.NewDense(len(vectors)/d.Dimensions, d.Dimensions, wide)
}

// recall returns the share of the first queries' true neighbours that were found.
func (d *dataset) recall(found [][]int) float64 {
	hits := 0
	for q, rows := range found {
		for _, row := range d.truth[q] {
			if slices.Contains(rows, row) {
				hits++
			}
		}
	}
	return float64(hits) / float64(topK*len(found))
}

// A topRows keeps the topK rows of highest score, best first.
type topRows struct {
	rows   []int
	scores []float64
}

func (s *topRows) offer(row int, score float64) {
	at := len(s.rows)
	for at > 0 && s.scores[at-1] < score {
		at--
	}
	if at < topK {
		n := min(len(s.rows)+1, topK)
		s.rows, s.scores = slices.Insert(s.rows, at, row)[:n], slices.Insert(s.scores, at, score)[:n]
	}
}

// openDataset reads a folder's description and queries, but not yet its vectors.
func openDataset(dir string) (d *dataset, err error) {
	d = &dataset{dir: dir}
	description, err := os.ReadFile(d.path("dataset.json"))
	if err != nil {
		return nil, err
	}
	d.queries, err = readFloats(d.path("queries.f32"))
	return d, errors.Join(err, json.Unmarshal(description, d))
}

func readFloats(path string) ([]float32, error) {
	data, err := os.ReadFile(path)
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/4), err
}

func bytesOf(values []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values))
}

// A rowSource gives a dataset's rows to a store.
type rowSource struct {
	*dataset
	next int
}

func (s *rowSource) ByFrequency() bool { return true }

func (s *rowSource) Fields() map[string]any {
	if len(s.Subsets) == 0 {
		return nil
	}
	fields := map[string]any{}
	for name, value := range s.fields(s.next - 1) {
		fields[name] = value
	}
	return fields
}

func (s *rowSource) Read() (string, []float32, error) {
	if s.next == len(s.Words) {
		return "", nil, io.EOF
	}
	s.next++
	return s.Words[s.next-1], s.row(s.vectors, s.next-1), nil
}
