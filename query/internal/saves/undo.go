package saves

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/cluedb/cluedb/query/internal/errs"
)

// UndoDepth is how many statements UNDO can take back.
const UndoDepth = 100

// A Step is a change that UNDO can take back.
type Step struct {
	Game   string          `json:"game"`
	What   string          `json:"what"`
	Before json.RawMessage `json:"before,omitempty"`
}

// A diff is a step whose state is kept as a change to that of the next step: its first Prefix
// bytes, then Middle, then its last Suffix bytes. A whole state for each step would make a
// long game slow, as every move reads and writes them all.
type diff struct {
	Game   string `json:"game"`
	What   string `json:"what"`
	Prefix int    `json:"prefix,omitempty"`
	Middle []byte `json:"middle,omitempty"`
	Suffix int    `json:"suffix,omitempty"`
}

// canonical returns a state as it is written, whatever spaces the file had.
func (s Step) canonical() []byte {
	if s.Before == nil {
		return nil
	}
	state, _ := json.Marshal(s.Before) // It was read as JSON.
	return state
}

func (c *contents) push(latest Step) {
	steps := slices.Concat(c.Undo, []Step{latest})
	for i, step := range steps[:len(steps)-1] {
		state, next := step.canonical(), steps[i+1].canonical()
		d, shorter := diff{Game: step.Game, What: step.What}, min(len(state), len(next))
		for d.Prefix < shorter && state[d.Prefix] == next[d.Prefix] {
			d.Prefix++
		}
		for d.Prefix+d.Suffix < shorter && state[len(state)-1-d.Suffix] == next[len(next)-1-d.Suffix] {
			d.Suffix++
		}
		d.Middle = slices.Clone(state[d.Prefix : len(state)-d.Suffix])
		c.Earlier = append(c.Earlier, d)
	}
	c.Undo, c.Earlier = []Step{latest}, c.Earlier[max(0, len(c.Earlier)+1-UndoDepth):]
}

// Undo takes back the last step.
func (tx *Tx) Undo() (step Step, err error) {
	err = tx.update(func(c *contents) error {
		if len(c.Undo) == 0 {
			return errs.Invalid("there is nothing to undo")
		}
		step, c.Undo = c.Undo[len(c.Undo)-1], c.Undo[:len(c.Undo)-1]
		c.set(step.Game, step.Before)
		if len(c.Undo) > 0 || len(c.Earlier) == 0 {
			return nil
		}
		d, next := c.Earlier[len(c.Earlier)-1], step.canonical()
		if d.Prefix < 0 || d.Suffix < 0 || d.Prefix > len(next)-d.Suffix {
			return tx.Damaged(errors.New("a step to undo does not fit the next"))
		}
		before := slices.Concat(next[:d.Prefix], d.Middle, next[len(next)-d.Suffix:])
		if before != nil && !json.Valid(before) {
			return tx.Damaged(errors.New("a step to undo is not JSON"))
		}
		c.Undo, c.Earlier = []Step{{d.Game, d.What, before}}, c.Earlier[:len(c.Earlier)-1]
		return nil
	})
	return step, err
}
