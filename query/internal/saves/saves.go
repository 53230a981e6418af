// Package saves keeps a session's games and the steps for UNDO, in memory or in a file that
// several processes may share.
package saves

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/host"
	"github.com/cluedb/cluedb/store"
)

const format = 1

// contents is the state of every game, as it is written to disk.
type contents struct {
	Format int                        `json:"format"`
	States map[string]json.RawMessage `json:"states"`
	// Undo ends with the latest step, and Earlier holds those before it, oldest first. A program
	// that does not know Earlier still reads the games, and can take back the latest step.
	Undo    []Step `json:"undo"`
	Earlier []diff `json:"earlier,omitempty"`
}

// set removes a game if its state is nil.
func (c *contents) set(game string, state json.RawMessage) {
	c.States[game] = state
	if state == nil {
		delete(c.States, game)
	}
}

// Games are the games of a session. The zero value keeps them in memory.
type Games struct {
	// File is where they are kept, or empty.
	File host.GameFile
	// BestEffort goes on in memory, with a warning, if the file cannot be written. That
	// suits a person, who can play on, but not a script, whose next run would miss the move.
	BestEffort bool

	contents contents
}

// A Tx is one statement's access to the games.
type Tx struct {
	// Changed says that the statement has saved a change.
	Changed bool

	games *Games
	ctx   context.Context
	warn  func(format string, args ...any)
	seen  map[string]json.RawMessage // the state that the statement found each game in
}

// Begin starts a statement.
func (g *Games) Begin(ctx context.Context, warn func(format string, args ...any)) *Tx {
	return &Tx{games: g, ctx: ctx, warn: warn, seen: map[string]json.RawMessage{}}
}

// Damaged returns the error for a saved game that makes no sense.
func (tx *Tx) Damaged(cause error) error {
	const message = "the saved games cannot be read (%v); delete %s to start afresh, or name others with --game"
	return &errs.Error{
		Code: errs.CodeCorrupt, Err: store.ErrCorrupt, Message: fmt.Sprintf(message, cause, tx.games.File),
	}
}

// read brings the games up to date, as another process may have changed the file.
func (tx *Tx) read() error {
	g := tx.games
	if g.File == "" {
		return nil
	}
	g.contents = contents{}
	data, err := g.File.Read()
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if err := json.Unmarshal(data, &g.contents); err != nil {
		return tx.Damaged(err)
	}
	if g.contents.Format > format {
		return fmt.Errorf("%w: the games in %s are from a newer cluedb", store.ErrNewerFormat, g.File)
	}
	return nil
}

// update reads, changes and writes the games while no other process can.
func (tx *Tx) update(change func(*contents) error) error {
	g := tx.games
	var unsaved error
	if g.File != "" {
		lock, err := g.File.Lock(tx.ctx)
		if err == nil {
			defer lock.Close()
		} else if tx.ctx.Err() != nil || errors.Is(err, store.ErrBusy) {
			return err
		}
		unsaved = err
	}
	if err := tx.read(); err != nil {
		return err
	}
	g.contents.Format = format
	if g.contents.States == nil {
		g.contents.States = map[string]json.RawMessage{}
	}
	err := change(&g.contents)
	tx.Changed = tx.Changed || err == nil
	if err != nil || g.File == "" {
		return err
	}
	if unsaved == nil {
		unsaved = g.File.Write(func(w io.Writer) error { return json.NewEncoder(w).Encode(g.contents) })
	}
	if unsaved != nil && g.BestEffort {
		tx.warn("the games will not be kept after you leave: %v", unsaved)
		g.File = ""
		return nil
	}
	return unsaved
}

// A Slot is the name of one game, whose state is a T that JSON can hold. Once released,
// the fields of T must stay readable.
type Slot[T any] string

// Load returns a copy of the state, or nil if there is no such game yet.
func (s Slot[T]) Load(tx *Tx) (*T, error) {
	if err := tx.read(); err != nil {
		return nil, err
	}
	encoded := tx.games.contents.States[string(s)]
	if _, again := tx.seen[string(s)]; !again {
		tx.seen[string(s)] = encoded
	}
	if encoded == nil {
		return nil, nil
	}
	state := new(T)
	if err := json.Unmarshal(encoded, state); err != nil {
		return nil, tx.Damaged(err)
	}
	return state, nil
}

// Save replaces the state, as one step that UNDO will call what. A nil state removes the game.
func (s Slot[T]) Save(tx *Tx, state *T, what string) error {
	var encoded json.RawMessage
	if state != nil {
		var err error
		encoded, err = json.Marshal(state)
		if err != nil {
			return err
		}
	}
	game := string(s)
	return tx.update(func(c *contents) error {
		// Writing over a state that this statement has not seen would lose another process's move.
		if seen, ok := tx.seen[game]; ok && !bytes.Equal(seen, c.States[game]) {
			const message = "another process moved in this game meanwhile, so this statement changed nothing"
			return &errs.Error{Code: errs.CodeBusy, Err: store.ErrBusy, Message: message}
		}
		if what != "" {
			c.push(Step{game, what, c.States[game]})
		}
		c.set(game, encoded)
		tx.seen[game] = encoded
		return nil
	})
}

// Amend is [Slot.Save] without a step of its own: UNDO takes it back with the step before.
func (s Slot[T]) Amend(tx *Tx, state *T) error { return s.Save(tx, state, "") }
