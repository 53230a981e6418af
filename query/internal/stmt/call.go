package stmt

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cluedb/cluedb/query/internal/host"
	"github.com/cluedb/cluedb/query/internal/saves"
	"github.com/cluedb/cluedb/solve"
)

// A Call is the run of one statement, and all that the statement can reach.
type Call struct {
	Ctx context.Context
	*Models
	Settings Settings
	Games    *saves.Tx
	Host     host.Host
	// Interactive says that a person types the statements.
	Interactive bool
	// Embedder, unless nil, is the program's own way to embed text.
	Embedder solve.Embedder
	// Pasted holds the lines after a PASTE.
	Pasted string
	// Progress, unless nil, receives progress reports.
	Progress func(Progress)

	// Play is set by a statement after which the session should read moves.
	Play     Play
	Warnings []string
	// Steps are the parts of the work so far, for EXPLAIN.
	Steps []Step

	wrote    bool
	timer    *time.Timer // nil without a time limit
	deadline time.Time
}

// Warn adds a warning to the result, once.
func (c *Call) Warn(format string, args ...any) {
	const most = 1000 // A batch could otherwise give one for each of its items.
	warning := fmt.Sprintf(format, args...)
	if len(c.Warnings) >= most {
		warning = "there are more warnings, which are not shown"
	}
	if len(c.Warnings) <= most && !slices.Contains(c.Warnings, warning) {
		c.Warnings = append(c.Warnings, warning)
	}
}

// Progress is the state of one task of a statement.
type Progress struct {
	Task        string
	Done, Total int64 // Total is -1 if unknown
	Bytes       bool  // whether they count bytes
}

// Counter returns a function that reports how many items of a task are done.
func (c *Call) Counter(task string) func(done, total int) {
	return func(done, total int) { c.report(Progress{task, int64(done), int64(total), false}) }
}

// ByteCounter is [Call.Counter] for bytes.
func (c *Call) ByteCounter(task string) func(done, total int64) {
	return func(done, total int64) { c.report(Progress{task, done, total, true}) }
}

func (c *Call) report(p Progress) {
	if c.Progress != nil {
		c.Progress(p)
	}
}

// A Step is a part of a statement's work.
type Step struct {
	Name, Detail string
	Visited      int // rows
	End          time.Time
}

// Step records that a part of the work has just ended.
func (c *Call) Step(name, detail string, visited int) {
	c.Steps = append(c.Steps, Step{name, detail, visited, time.Now()})
}

// LimitTime calls expire once the statement has run for the given time, unless stop is called first.
func (c *Call) LimitTime(limit time.Duration, expire func()) (stop func() bool) {
	c.timer, c.deadline = time.AfterFunc(limit, expire), time.Now().Add(limit)
	return c.timer.Stop
}

// pauseTimer stops the time limit's clock until resume is called.
func (c *Call) pauseTimer() (resume func()) {
	if c.timer == nil || !c.timer.Stop() {
		return func() {}
	}
	left := time.Until(c.deadline)
	return func() {
		c.deadline = time.Now().Add(left)
		c.timer.Reset(left)
	}
}
