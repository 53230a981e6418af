// Command bench measures cluedb beside its peers, and writes the tables and charts
// of docs/performance.md. Run it with make bench, on Linux.
//
// Each library under test, a contender, runs in its own process. It reads requests from a
// pipe and times each one itself. Contenders take turns, so noise affects them all alike.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
)

// A run holds what the contests share.
type run struct {
	python, cluedb string
	rounds         int
	threads        int
	only           string
	data           *dataset
	report         *report
}

type contest struct {
	name    string
	measure func(*run) error
}

var contests = []contest{
	{"graph", (*run).graphs}, {"exact", (*run).exact}, {"board", (*run).board},
	{"start", (*run).start}, {"import", (*run).importText}, {"growth", (*run).growth}, {"scale", (*run).scale},
	{"filter", (*run).filter},
}

func main() {
	log.SetFlags(log.Ltime)
	action := compare
	if len(os.Args) == 4 && os.Args[1] == "serve" {
		action = func() error { return serve(os.Args[2], os.Args[3]) }
	}
	if err := action(); err != nil {
		log.Fatal(err)
	}
}

func compare() (err error) {
	r := &run{threads: runtime.GOMAXPROCS(0)}
	flag.StringVar(&r.python, "python", "python3", "a Python that has the peers")
	flag.StringVar(&r.cluedb, "cluedb", "cluedb", "the command to start")
	flag.IntVar(&r.rounds, "rounds", 7, "how often to measure each thing")
	flag.StringVar(&r.only, "only", "", "leave out the peers whose names lack this")
	var (
		vectors = flag.String("vectors", "", "a vector file, in place of the built-in model")
		name    = flag.String("name", "", "what to call the vectors")
		glosses = flag.String("glosses", "", "the file that glosses.py wrote, for the filter contest")
		docs    = flag.String("docs", "", "the folder of performance.md, to update it")
		chosen  = flag.String("contests", "graph,exact,board,start",
			"any of graph, exact, board, start, import, growth and scale; or filter alone")
	)
	flag.Parse()
	var selected []contest
	for name := range strings.SplitSeq(*chosen, ",") {
		i := slices.IndexFunc(contests, func(c contest) bool { return c.name == name })
		if i < 0 {
			return fmt.Errorf("there is no contest %q", name)
		}
		selected = append(selected, contests[i])
	}
	filtering := slices.ContainsFunc(selected, func(c contest) bool { return c.name == "filter" })
	if filtering && (*glosses == "" || len(selected) > 1) {
		return errors.New("the filter contest runs alone, on its own data: use make bench-filter")
	}
	dir, err := os.MkdirTemp("", "cluedb-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if filtering {
		r.data, err = loadGlosses(dir, *glosses)
	} else {
		r.data, err = loadDataset(dir, *vectors, *name)
	}
	if err != nil {
		return err
	}
	for _, c := range selected {
		r.report = &report{name: r.data.Name + "-" + c.name, docs: *docs}
		if err := c.measure(r); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		if err := r.report.publish(); err != nil {
			return err
		}
	}
	return nil
}
