package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
	"github.com/cluedb/cluedb/store"
)

const modelName = "bench"

// ours is cluedb, through its public API.
type ours struct {
	exact    bool
	db       *store.Store
	snapshot *store.Snapshot
	space    *solve.Space
}

// open reads the model in dir, once fill has put it there.
func (e *ours) open(dir string, fill func(*store.Store) error) (err error) {
	if e.db != nil {
		defer e.db.Close()
	}
	if e.db, err = store.Open(dir, store.Options{}); err != nil {
		return err
	}
	err = fill(e.db)
	if err == nil {
		e.snapshot, err = e.db.Model(modelName).Snapshot(context.Background())
		e.space = solve.NewSpace(e.snapshot)
	}
	return err
}

func (e *ours) build(d *dataset) error {
	return e.open(store.Memory, func(db *store.Store) error {
		_, err := db.Import(context.Background(), modelName, &rowSource{dataset: d}, store.ImportOptions{NoIndex: e.exact})
		return err
	})
}

// save moves the model to disk by way of a backup, which spares building it again.
func (e *ours) save(d *dataset) error {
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

func (e *ours) options(effort int) store.SearchOptions {
	switch {
	case e.exact:
		return store.SearchOptions{Limit: topK, Engine: store.Scan}
	case effort == 0:
		return store.SearchOptions{}
	}
	return store.SearchOptions{Limit: topK, Engine: store.HNSW, Effort: effort}
}

func (e *ours) search(query []float32, effort int) ([]int, error) {
	matches, err := e.snapshot.Search(context.Background(), query, e.options(effort))
	return appendRows(make([]int, 0, topK), matches), err
}

func (e *ours) searchBatch(queries [][]float32, effort int) ([][]int, error) {
	results, err := e.snapshot.SearchBatch(context.Background(), queries, e.options(effort))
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

func (e *ours) obey(d *dataset, o order) error {
	switch o.Do {
	case "save":
		return e.save(d)
	case "load":
		return e.open(d.path("store"), func(*store.Store) error { return nil })
	case "import":
		return e.open(d.path("imported"+rand.Text()), func(db *store.Store) error { return importFile(db, modelName, o.File) })
	case "board":
		return e.bestClue(o.Cards)
	}
	return fmt.Errorf("cannot %s", o.Do)
}

// bestClue finds the best clue for any subset of the team's cards, as CLUE does.
func (e *ours) bestClue(words []string) error {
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
