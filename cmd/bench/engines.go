package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"sync"

	"github.com/coder/hnsw"
	"github.com/philippgille/chromem-go"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
	"github.com/cluedb/cluedb/store"
)

const modelName = "bench"

// A cluedbEngine is cluedb, through its public API.
type cluedbEngine struct {
	exact      bool
	db         *store.Store
	snapshot   *store.Snapshot
	space      *solve.Space
	predicates map[string]*store.Predicate // by subset
}

// open reads the model in dir, once fill has put it there.
func (e *cluedbEngine) open(dir string, fill func(*store.Store) error) (err error) {
	if e.db != nil {
		defer e.db.Close()
	}
	e.db, err = store.Open(dir, store.Options{})
	if err != nil {
		return err
	}
	err = fill(e.db)
	if err == nil {
		e.snapshot, err = e.db.Model(modelName).Snapshot(context.Background())
		e.space = solve.NewSpace(e.snapshot)
	}
	return err
}

func (e *cluedbEngine) build(d *dataset) error {
	return e.open(store.Memory, func(db *store.Store) error {
		options := store.ImportOptions{NoIndex: e.exact}
		_, err := db.Import(context.Background(), modelName, &rowSource{dataset: d}, options)
		return err
	})
}

// save moves the model to disk by way of a backup, which avoids building it again.
func (e *cluedbEngine) save(d *dataset) error {
	backup := d.path("backup")
	defer os.Remove(backup)
	if _, err := e.db.Backup(context.Background(), backup); err != nil {
		return err
	}
	db, err := store.Open(d.path("store"), store.Options{})
	if err != nil {
		return err
	}
	_, err = db.Restore(context.Background(), backup)
	if err == nil {
		_, err = db.Model(modelName).Check(context.Background())
	}
	return errors.Join(err, db.Close())
}

func (e *cluedbEngine) predicate(subset string) *store.Predicate {
	if e.predicates == nil {
		e.predicates = map[string]*store.Predicate{}
	}
	if e.predicates[subset] == nil {
		e.predicates[subset] = store.Where(func(_ string, f store.Fields) bool { return f.Text(subset) == "yes" })
	}
	return e.predicates[subset]
}

func (e *cluedbEngine) options(req *request) store.SearchOptions {
	switch {
	case req.Where != "":
		return store.SearchOptions{Where: e.predicate(req.Where)}
	case e.exact:
		return store.SearchOptions{Limit: topK, Engine: store.Scan}
	case req.Effort == 0:
		return store.SearchOptions{}
	}
	return store.SearchOptions{Limit: topK, Engine: store.HNSW, Effort: req.Effort}
}

func (e *cluedbEngine) search(query []float32, req *request) ([]int, error) {
	matches, err := e.snapshot.Search(context.Background(), query, e.options(req))
	return appendRows(make([]int, 0, topK), matches), err
}

func (e *cluedbEngine) searchBatch(queries [][]float32, req *request) ([][]int, error) {
	results, err := e.snapshot.SearchBatch(context.Background(), queries, e.options(req))
	found, rows := make([][]int, len(results)), make([]int, 0, topK*len(results))
	for i, matches := range results {
		first := len(rows)
		rows = appendRows(rows, matches)
		found[i] = rows[first:]
	}
	return found, err
}

func appendRows(rows []int, matches []store.Match) []int {
	for _, match := range matches {
		rows = append(rows, match.Rank-1)
	}
	return rows
}

func (e *cluedbEngine) handle(d *dataset, req request) error {
	switch req.Do {
	case "save":
		return e.save(d)
	case "load":
		return e.open(d.path("store"), func(*store.Store) error { return nil })
	case "import":
		dir := d.path("imported" + rand.Text())
		return e.open(dir, func(db *store.Store) error { return importFile(db, modelName, req.File) })
	case "board":
		return e.bestClue(req.Cards)
	case "forget":
		delete(e.predicates, req.Where)
		return nil
	case "write":
		return e.rewrite(d.Words[0])
	}
	return fmt.Errorf("cannot %s", req.Do)
}

// rewrite puts a record again as it is, and takes a new snapshot.
func (e *cluedbEngine) rewrite(key string) error {
	entry, _ := e.snapshot.Get(key)
	model, record := e.db.Model(modelName), store.Record{Key: key, Vector: entry.Vector, Fields: entry.Fields.Map()}
	err := model.PutRecord(context.Background(), record)
	if err == nil {
		e.snapshot, err = model.Snapshot(context.Background())
	}
	return err
}

// bestClue finds the best clue for any subset of the team's cards, as CLUE does.
func (e *cluedbEngine) bestClue(words []string) error {
	req := codenames.Request{MaxTargets: teamCards}
	for i, word := range words {
		card := codenames.Card{Side: codenames.Neutral}
		switch {
		case i < teamCards:
			card.Side = codenames.Team
		case i < 2*teamCards-1:
			card.Side = codenames.Opponent
		case i == len(words)-1:
			card.Side = codenames.Assassin
		}
		card.Term, _ = e.space.Resolve(word)
		req.Cards = append(req.Cards, card)
	}
	clues, err := codenames.Human{}.Clues(context.Background(), e.space, req)
	if err == nil && len(clues) == 0 {
		return errors.New("no clue for the board")
	}
	return err
}

type coderGraph struct {
	graph *hnsw.Graph[int]
	data  *dataset
}

func (e *coderGraph) build(d *dataset) error {
	e.graph, e.data = hnsw.NewGraph[int](), d
	for row := range d.Words {
		e.graph.Add(hnsw.MakeNode(row, d.row(d.vectors, row)))
	}
	return nil
}

// search fetches effort rows, as that is what makes the library search widely.
func (e *coderGraph) search(query []float32, req *request) ([]int, error) {
	var best topRows
	for _, node := range e.graph.Search(query, req.Effort) {
		best.offer(node.Key, float64(store.Cosine(query, node.Value)))
	}
	return best.rows, nil
}

type chromemStore struct{ collection *chromem.Collection }

func (e *chromemStore) build(d *dataset) (err error) {
	e.collection, err = chromem.NewDB().CreateCollection(modelName, nil, nil)
	if err != nil {
		return err
	}
	documents := make([]chromem.Document, len(d.Words))
	for row := range documents {
		documents[row] = chromem.Document{ID: strconv.Itoa(row), Embedding: d.row(d.vectors, row)}
		documents[row].Metadata = d.fields(row)
	}
	return e.collection.AddDocuments(context.Background(), documents, runtime.NumCPU())
}

func (e *chromemStore) search(query []float32, req *request) (rows []int, err error) {
	var where map[string]string
	if req.Where != "" {
		where = map[string]string{req.Where: "yes"}
	}
	results, err := e.collection.QueryEmbedding(context.Background(), query, topK, where, nil)
	for _, result := range results {
		row, _ := strconv.Atoi(result.ID) // build wrote it.
		rows = append(rows, row)
	}
	return rows, err
}

// A gonumScan is the exact search that one would write on gonum.
type gonumScan struct{ units blas32.General }

func (e *gonumScan) build(d *dataset) error {
	data := make([]float32, len(d.vectors))
	e.units = blas32.General{Rows: len(d.Words), Cols: d.Dimensions, Stride: d.Dimensions, Data: data}
	for row := range d.Words {
		solve.AddUnit(d.row(e.units.Data, row), d.row(d.vectors, row), 1)
	}
	return nil
}

func (e *gonumScan) search(query []float32, _ *request) ([]int, error) {
	const block = 1024
	lists := make([]topRows, runtime.GOMAXPROCS(0))
	var group sync.WaitGroup
	for worker := range lists {
		group.Go(func() {
			scores := make([]float32, block)
			for first := worker * block; first < e.units.Rows; first += len(lists) * block {
				part := e.units
				part.Rows, part.Data = min(block, part.Rows-first), part.Data[first*part.Stride:]
				blas32.Gemv(blas.NoTrans, 1, part, blas32.Vector{N: part.Cols, Inc: 1, Data: query},
					0, blas32.Vector{N: part.Rows, Inc: 1, Data: scores})
				for i, score := range scores[:part.Rows] {
					lists[worker].offer(first+i, float64(score))
				}
			}
		})
	}
	group.Wait()
	var best topRows
	for _, list := range lists {
		for i, row := range list.rows {
			best.offer(row, list.scores[i])
		}
	}
	return best.rows, nil
}
