package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"golang.org/x/sync/errgroup"
)

// An engine is a contender written in Go.
type engine interface {
	build(d *dataset) error
	search(query []float32, effort int) ([]int, error)
}

var goEngines = map[string]func() engine{
	"cluedb":       func() engine { return &ours{} },
	"cluedb exact": func() engine { return &ours{exact: true} },
	"coder/hnsw":   func() engine { return &coderGraph{} },
	"chromem-go":   func() engine { return &chromemStore{} },
	"gonum":        func() engine { return &gonumScan{} },
}

// serve carries out the orders on standard input.
func serve(name, dir string) error {
	d, err := openDataset(dir)
	if err != nil {
		return err
	}
	d.Words = nil // Until they are needed, they would only add to the collector's headroom.
	debug.FreeOSMemory()
	e, orders, answers := goEngines[name](), json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var o order
		if err := orders.Decode(&o); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		runtime.GOMAXPROCS(o.Threads)
		if o.Do == "build" && d.vectors == nil {
			d, err = openDataset(dir)
			if err == nil {
				d.vectors, err = readFloats(d.path("vectors.f32"))
			}
			if err != nil {
				return err
			}
		}
		start := time.Now()
		found, err := obey(e, d, o)
		for i := 0; i < o.Repeats && err == nil; i++ {
			found, err = obey(e, d, o)
		}
		if err := errors.Join(err, answers.Encode(answer{time.Since(start).Seconds(), found})); err != nil {
			return err
		}
	}
}

func obey(e engine, d *dataset, o order) ([][]int, error) {
	us, _ := e.(*ours)
	switch {
	case o.Do == "nothing":
		return nil, nil
	case o.Do == "build":
		return nil, e.build(d)
	case o.Do == "search":
		queries := make([][]float32, o.Count)
		for i := range queries {
			queries[i] = d.row(d.queries, o.First+i)
		}
		if us != nil && o.Batch {
			return us.searchBatch(queries, o.Effort)
		}
		return searchEach(e, queries, o)
	case us != nil:
		return nil, us.obey(d, o)
	}
	return nil, fmt.Errorf("cannot %s", o.Do)
}

func searchEach(e engine, queries [][]float32, o order) ([][]int, error) {
	found, workers := make([][]int, len(queries)), 1
	if o.Batch {
		workers = o.Threads
	}
	var group errgroup.Group
	for worker := range workers {
		group.Go(func() (err error) {
			for i := worker; i < len(queries) && err == nil; i += workers {
				found[i], err = e.search(queries[i], o.Effort)
			}
			return err
		})
	}
	return found, group.Wait()
}
