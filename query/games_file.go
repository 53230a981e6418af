package query

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/gofrs/flock"

	"github.com/cluedb/cluedb/store"
	"github.com/cluedb/cluedb/store/atomicfile"
)

const (
	gamesFormat = 1
	// promptGames names the games of an interactive session that was given no name.
	promptGames = "prompt"
)

// gamesFile returns where the games are kept, or nothing if they are not.
func (s *Session) gamesFile() string {
	name := s.opts.Game
	if name == "" && s.opts.Interactive {
		name = promptGames
	}
	if name == "" || s.opts.DataDir == "" || s.gamesUnkept {
		return ""
	}
	// Some file systems ignore case, so capitals are escaped like any odd character.
	var escaped strings.Builder
	for _, r := range name {
		if unicode.IsUpper(r) {
			escaped.WriteByte('^')
		}
		escaped.WriteRune(r)
	}
	return filepath.Join(s.opts.DataDir, "games", url.QueryEscape(escaped.String())+".json")
}

// readGames brings the games up to date, as another process may share their name.
func (c *call) readGames() error {
	path := c.gamesFile()
	if path == "" {
		return nil
	}
	c.games = keptGames{}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if err := json.Unmarshal(data, &c.games); err != nil {
		return c.damagedGames(err)
	}
	if c.games.Format > gamesFormat {
		return fmt.Errorf("%w: the games in %s are from a newer cluedb", store.ErrNewerFormat, path)
	}
	return nil
}

func (c *call) damagedGames(cause error) error {
	return &Error{Code: CodeCorrupt, Err: store.ErrCorrupt, Message: fmt.Sprintf(
		"the saved games cannot be read (%v); delete %s to start afresh, or name others with --game", cause, c.gamesFile())}
}

// changeGames reads, changes and writes the games while no other process can.
func (c *call) changeGames(change func(*keptGames) error) error {
	path := c.gamesFile()
	var unkept error
	if path != "" {
		var lock *flock.Flock
		if lock, unkept = lockFolder(c.ctx, filepath.Dir(path)); unkept == nil {
			defer lock.Close()
		} else if c.ctx.Err() != nil || errors.Is(unkept, store.ErrBusy) {
			return unkept
		}
	}
	if err := c.readGames(); err != nil {
		return err
	}
	if c.games.Format = gamesFormat; c.games.States == nil {
		c.games.States = map[string]json.RawMessage{}
	}
	if err := change(&c.games); err != nil || path == "" {
		return err
	}
	if unkept == nil {
		unkept = atomicfile.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(c.games) })
	}
	if unkept != nil && c.opts.Interactive {
		// A person can play on, whereas a script's next run would miss the move.
		c.warn("the games will not be kept after you leave: %v", unkept)
		c.gamesUnkept = true
		return nil
	}
	return unkept
}

// lockFolder makes the folder of the games, and waits for its lock.
func lockFolder(ctx context.Context, dir string) (*flock.Flock, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	const patience, pause = 10 * time.Second, 5 * time.Millisecond
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	lock := flock.New(filepath.Join(dir, ".lock"), flock.SetPermissions(0o666))
	_, err := lock.TryLockContext(waiting, pause)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = fmt.Errorf("%w: another process has been saving a game in %s for %v", store.ErrBusy, dir, patience)
	}
	return lock, err
}
