// Package catalog is the one mutable part of a store: a small Badger database
// that lists the models and logs their single writes.
//
// Processes take turns at it. A reader opens it for the length of one [Catalog.View].
// A writer keeps it while its writes follow closely and nobody waits. A counter
// of commits, in a file of its own, tells readers when to look again.
package catalog

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/dgraph-io/badger/v4"
	"golang.org/x/sync/semaphore"

	"github.com/cluedb/cluedb/store/internal/badgerdir"
	"github.com/cluedb/cluedb/store/internal/fault"
)

// Options configure [Open].
type Options struct {
	Wait time.Duration // how long to wait for another process
	Hold bool          // keep the catalogue from the first write until Close
}

// A Catalog is safe for concurrent use.
type Catalog struct {
	dir  string // of the store; empty in memory
	opts Options
	// The commit at which the catalogue was last seen while this process had it.
	held atomic.Uint64

	turn   *semaphore.Weighted // a lock that can be given up on; guards the rest
	lock   *fairLock
	writer *writer
	closed bool
}

// Open opens the catalogue of the store in dir, and makes the store if dir is
// missing or empty.
func Open(dir string, opts Options) (*Catalog, error) {
	c := &Catalog{dir: dir, opts: opts, turn: semaphore.NewWeighted(1), lock: newFairLock(dir, opts.Wait)}
	if err := c.checkFormat(); err != nil {
		return nil, err
	}
	return c, nil
}

// InMemory returns an empty catalogue that keeps nothing.
func InMemory() (*Catalog, error) {
	db, err := badger.Open(badgerdir.Small("").WithInMemory(true))
	if err != nil {
		return nil, err
	}
	return &Catalog{opts: Options{Hold: true}, turn: semaphore.NewWeighted(1), writer: &writer{db: db}}, nil
}

func (c *Catalog) badgerOptions() badger.Options {
	return badgerdir.Small(filepath.Join(c.dir, catalogueName))
}

// Unchanged reports, without waiting, whether commit is still the latest.
func (c *Catalog) Unchanged(commit uint64) bool {
	if held := c.held.Load(); held != 0 || c.dir == "" {
		return commit == held
	}
	head, ok := readHead(c.dir)
	return ok && head == commit
}

func (c *Catalog) enter(ctx context.Context) error {
	if err := c.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	if c.closed {
		c.leave()
		return fault.ErrClosed
	}
	return nil
}

func (c *Catalog) leave() { c.turn.Release(1) }

// View runs read on the latest state. Calls of View and Update run one at a time.
func (c *Catalog) View(ctx context.Context, read func(*Tx) error) error {
	if err := c.enter(ctx); err != nil {
		return err
	}
	defer c.leave()
	if c.writer == nil {
		if done, err := c.viewShared(ctx, read); done {
			return err
		}
		// The last writer was killed, and only opening to write recovers from that.
		err := c.startWriting(ctx)
		if errors.Is(err, fault.ErrReadOnly) || errors.Is(err, fault.ErrDiskFull) {
			return c.viewRecoveredCopy(ctx, read)
		}
		if err != nil {
			return err
		}
	}
	defer c.yieldIfAsked()
	return c.run(c.writer.db, read)
}

func (c *Catalog) viewShared(ctx context.Context, read func(*Tx) error) (done bool, err error) {
	if err := c.lock.acquire(ctx, shared); err != nil {
		return true, err
	}
	defer c.lock.release()
	opts := c.badgerOptions()
	if _, err := os.Stat(opts.Dir); errors.Is(err, os.ErrNotExist) {
		return true, c.run(nil, read)
	}
	if !badgerdir.IsSealed(opts.Dir) {
		return false, nil
	}
	db, err := badgerdir.OpenSealed(opts)
	if err != nil {
		return true, c.advise(err)
	}
	defer db.Close()
	return true, c.run(db, read)
}

func (c *Catalog) viewRecoveredCopy(ctx context.Context, read func(*Tx) error) error {
	if err := c.lock.acquire(ctx, shared); err != nil {
		return err
	}
	defer c.lock.release()
	dir, err := os.MkdirTemp("", "cluedb-catalogue-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.CopyFS(dir, os.DirFS(c.badgerOptions().Dir)); err != nil {
		return err
	}
	db, err := badgerdir.Reopen(badgerdir.Small(dir))
	if err != nil {
		return c.advise(err)
	}
	defer db.Close()
	return c.run(db, read)
}

// Update runs change on the latest state and, unless it fails, commits what it
// did, durably and all at once.
func (c *Catalog) Update(ctx context.Context, change func(*Tx) error) error {
	if err := c.enter(ctx); err != nil {
		return err
	}
	defer c.leave()
	if c.writer == nil {
		if err := c.startWriting(ctx); err != nil {
			return err
		}
	}
	err := c.run(c.writer.db, func(tx *Tx) error {
		if err := change(tx); err != nil {
			return err
		}
		return c.commit(tx)
	})
	c.writer.lastWrite = time.Now()
	c.yieldIfAsked()
	return err
}

// Close lets go of the catalogue.
func (c *Catalog) Close() error {
	if c.enter(context.Background()) != nil {
		return nil //nolint:nilerr // Closing twice is harmless.
	}
	defer c.leave()
	c.closed = true
	return c.stopWriting()
}
