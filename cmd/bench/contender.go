package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

//go:embed peers.py
var peersProgram string

// A request is what a contender is told to do: build, save, load, search, board, import, forget or write.
type request struct {
	Do      string   `json:"do"`
	Threads int      `json:"threads"`
	Effort  int      `json:"effort"`
	First   int      `json:"first"`
	Count   int      `json:"count"`
	Repeats int      `json:"repeats"` // how many more times to run the search, all timed together
	Batch   bool     `json:"batch"`
	Cards   []string `json:"cards"`
	File    string   `json:"file"`
	Where   string   `json:"where"`   // the name of the subset to search, if any
	Rescore int      `json:"rescore"` // faiss's k_factor under a filter
}

type response struct {
	Seconds float64 `json:"seconds"`
	Found   [][]int `json:"found"`
}

// A contender is a running process. After an error it ignores all requests.
type contender struct {
	name      string
	cmd       *exec.Cmd
	requests  io.WriteCloser
	responses *json.Decoder
	err       error
}

func (c *contender) ours() bool { return strings.HasPrefix(c.name, "cluedb") }

func (c *contender) graph() bool { return !strings.Contains(c.name, "IVF") }

func (r *run) launch(d *dataset, name string) *contender {
	c := &contender{name: name, cmd: exec.Command(r.python, "-c", peersProgram, name, d.dir)}
	if goEngines[name] != nil {
		c.cmd = exec.Command(os.Args[0], "serve", name, d.dir)
	}
	// Idle threads of one contender must not spin through another's turn.
	c.cmd.Env, c.cmd.Stderr = append(os.Environ(), "GOMP_SPINCOUNT=30000", "OPENBLAS_THREAD_TIMEOUT=20"), os.Stderr
	var responses io.Reader
	c.requests, c.err = c.cmd.StdinPipe()
	if c.err == nil {
		responses, c.err = c.cmd.StdoutPipe()
	}
	if c.err == nil {
		c.responses, c.err = json.NewDecoder(responses), c.cmd.Start()
	}
	c.call(request{Do: "nothing"})
	return c
}

// launchAll starts the named contenders, except for peers that -only leaves out.
func (r *run) launchAll(names ...string) (all contenders) {
	for _, name := range names {
		if strings.HasPrefix(name, "cluedb") || strings.Contains(name, r.only) {
			all = append(all, r.launch(r.data, name))
		}
	}
	return all
}

func (c *contender) call(req request) (resp response) {
	if c.err != nil {
		return resp
	}
	req.Threads = max(req.Threads, 1)
	c.err = json.NewEncoder(c.requests).Encode(req)
	if c.err == nil {
		c.err = c.responses.Decode(&resp)
	}
	return resp
}

func (c *contender) memory() (mebibytes float64) {
	if c.err == nil {
		mebibytes, c.err = anonymousMiB(c.cmd.Process)
	}
	return mebibytes
}

// anonymousMiB returns how much memory a process holds that no file backs.
func anonymousMiB(p *os.Process) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Pid))
	if err != nil {
		return 0, err
	}
	_, rest, _ := bytes.Cut(status, []byte("RssAnon:"))
	var kiB float64
	_, err = fmt.Sscan(string(rest), &kiB)
	return kiB / 1024, err
}

// stop ends the process, and returns the first error that it had.
func (c *contender) stop() error {
	if c.cmd.Process != nil {
		c.requests.Close()
		if err := c.cmd.Wait(); err != nil {
			c.err = err
		}
	}
	if c.err != nil {
		return fmt.Errorf("%s: %w", c.name, c.err)
	}
	return nil
}

type contenders []*contender

func (all contenders) stop() (first error) {
	for _, c := range slices.Backward(all) {
		if err := c.stop(); err != nil {
			first = err
		}
	}
	return first
}

// An engine is a contender written in Go.
type engine interface {
	build(d *dataset) error
	search(query []float32, req *request) ([]int, error)
}

var goEngines = map[string]func() engine{
	"cluedb":       func() engine { return &cluedbEngine{} },
	"cluedb exact": func() engine { return &cluedbEngine{exact: true} },
	"coder/hnsw":   func() engine { return &coderGraph{} },
	"chromem-go":   func() engine { return &chromemStore{} },
	"gonum":        func() engine { return &gonumScan{} },
}

// serve is a contender's main loop. It handles the requests on standard input.
func serve(name, dir string) error {
	d, err := openDataset(dir)
	if err != nil {
		return err
	}
	d.Words = nil // Until they are needed, they would only add to the collector's headroom.
	debug.FreeOSMemory()
	e, requests, responses := goEngines[name](), json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var req request
		err := requests.Decode(&req)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		runtime.GOMAXPROCS(req.Threads)
		if req.Do == "build" && d.vectors == nil {
			d, err = openDataset(dir)
			if err == nil {
				d.vectors, err = readFloats(d.path("vectors.f32"))
			}
			if err != nil {
				return err
			}
		}
		start := time.Now()
		found, err := handle(e, d, req)
		for i := 0; i < req.Repeats && err == nil; i++ {
			found, err = handle(e, d, req)
		}
		if err := errors.Join(err, responses.Encode(response{time.Since(start).Seconds(), found})); err != nil {
			return err
		}
	}
}

func handle(e engine, d *dataset, req request) ([][]int, error) {
	cluedb, _ := e.(*cluedbEngine)
	switch {
	case req.Do == "nothing":
		return nil, nil
	case req.Do == "build":
		return nil, e.build(d)
	case req.Do == "search":
		queries := make([][]float32, req.Count)
		for i := range queries {
			queries[i] = d.row(d.queries, req.First+i)
		}
		if cluedb != nil && req.Batch {
			return cluedb.searchBatch(queries, &req)
		}
		return searchEach(e, queries, req)
	case cluedb != nil:
		return nil, cluedb.handle(d, req)
	}
	return nil, fmt.Errorf("cannot %s", req.Do)
}

func searchEach(e engine, queries [][]float32, req request) ([][]int, error) {
	found, workers := make([][]int, len(queries)), 1
	if req.Batch {
		workers = req.Threads
	}
	var group errgroup.Group
	for worker := range workers {
		group.Go(func() (err error) {
			for i := worker; i < len(queries) && err == nil; i += workers {
				found[i], err = e.search(queries[i], &req)
			}
			return err
		})
	}
	return found, group.Wait()
}
