package query

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// A call is the run of one statement.
type call struct {
	*Session
	ctx      context.Context
	pasted   string // the lines after a PASTE
	warnings []string
	steps    []step
	lastStep time.Time
	// gamesSeen holds the state that the statement found each game in.
	gamesSeen map[string]json.RawMessage
}

func (c *call) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(c.warnings, warning) {
		c.warnings = append(c.warnings, warning)
	}
}

func (c *call) progress(task string, bytes bool) func(done, total int64) {
	return func(done, total int64) {
		if c.opts.Progress != nil {
			c.opts.Progress(Progress{Task: task, Done: done, Total: total, Bytes: bytes})
		}
	}
}

func (c *call) counter(task string) func(done, total int) {
	report := c.progress(task, false)
	return func(done, total int) { report(int64(done), int64(total)) }
}
