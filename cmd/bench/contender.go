package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

//go:embed peers.py
var peersProgram string

// An order is what a contender is told to do: build, save, load, search, board or import.
type order struct {
	Do      string   `json:"do"`
	Threads int      `json:"threads"`
	Effort  int      `json:"effort"`
	First   int      `json:"first"`
	Count   int      `json:"count"`
	Repeats int      `json:"repeats"` // how often to do a search again within the time
	Batch   bool     `json:"batch"`
	Cards   []string `json:"cards"`
	File    string   `json:"file"`
}

type answer struct {
	Seconds float64 `json:"seconds"`
	Found   [][]int `json:"found"`
}

// A contender is a running process. After an error it ignores all orders.
type contender struct {
	name    string
	cmd     *exec.Cmd
	orders  io.WriteCloser
	answers *json.Decoder
	err     error
}

func (c *contender) ours() bool { return strings.HasPrefix(c.name, "cluedb") }

func (c *contender) graph() bool { return !strings.Contains(c.name, "IVF") }

func (r *run) enter(d *dataset, name string) *contender {
	c := &contender{name: name, cmd: exec.Command(r.python, "-c", peersProgram, name, d.dir)}
	if goEngines[name] != nil {
		c.cmd = exec.Command(os.Args[0], "serve", name, d.dir)
	}
	// Idle threads of one contender must not spin through another's turn.
	c.cmd.Env, c.cmd.Stderr = append(os.Environ(), "GOMP_SPINCOUNT=30000", "OPENBLAS_THREAD_TIMEOUT=20"), os.Stderr
	var answers io.Reader
	c.orders, c.err = c.cmd.StdinPipe()
	if c.err == nil {
		answers, c.err = c.cmd.StdoutPipe()
	}
	if c.err == nil {
		c.answers, c.err = json.NewDecoder(answers), c.cmd.Start()
	}
	c.ask(order{Do: "nothing"})
	return c
}

// enterAll starts those of the contenders that the run is for.
func (r *run) enterAll(names ...string) (all contenders) {
	for _, name := range names {
		if strings.HasPrefix(name, "cluedb") || strings.Contains(name, r.only) {
			all = append(all, r.enter(r.data, name))
		}
	}
	return all
}

func (c *contender) ask(o order) (a answer) {
	if c.err != nil {
		return a
	}
	o.Threads = max(o.Threads, 1)
	c.err = json.NewEncoder(c.orders).Encode(o)
	if c.err == nil {
		c.err = c.answers.Decode(&a)
	}
	return a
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

// leave ends the process, and returns the first error that it had.
func (c *contender) leave() error {
	if c.cmd.Process != nil {
		c.orders.Close()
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

func (all contenders) leave() (first error) {
	for _, c := range slices.Backward(all) {
		if err := c.leave(); err != nil {
			first = err
		}
	}
	return first
}
