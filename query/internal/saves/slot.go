package saves

import (
	"bytes"
	"encoding/json"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/store"
)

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
			c.Undo = append(c.Undo[max(0, len(c.Undo)+1-UndoDepth):], Step{game, what, c.States[game]})
		}
		c.set(game, encoded)
		tx.seen[game] = encoded
		return nil
	})
}

// Amend is [Slot.Save] without a step of its own: UNDO takes it back with the step before.
func (s Slot[T]) Amend(tx *Tx, state *T) error { return s.Save(tx, state, "") }
