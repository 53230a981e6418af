// Package catalog is the one mutable part of a store: a small Badger database
// that lists the models and logs their single writes.
//
// Processes take turns at it. A reader opens it for the length of one [Catalog.View]. A writer keeps it open until it
// is idle or another process is waiting. A counter of commits, in a file of its own, tells readers when to look again.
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

	"github.com/cluedb/cluedb/store/atomicfile"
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
	// The commit at which the catalogue was last seen while this process held it open.
	held atomic.Uint64

	mu     *semaphore.Weighted // a mutex whose wait can be cancelled; guards the rest
	lock   *fairLock
	writer *writer
	closed bool
	format int // the store has at least this
}

// Open opens the catalogue of the store in dir, and makes the store if dir is missing or empty.
func Open(dir string, opts Options) (*Catalog, error) {
	c := &Catalog{dir: dir, opts: opts, mu: semaphore.NewWeighted(1), lock: newFairLock(dir, opts.Wait)}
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
	return &Catalog{opts: Options{Hold: true}, mu: semaphore.NewWeighted(1), writer: &writer{db: db}}, nil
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

func (c *Catalog) acquire(ctx context.Context) error {
	if err := c.mu.Acquire(ctx, 1); err != nil {
		return err
	}
	if c.closed {
		c.release()
		return fault.ErrClosed
	}
	return nil
}

func (c *Catalog) release() { c.mu.Release(1) }

// View runs read on the latest state. Calls of View and Update run one at a time.
func (c *Catalog) View(ctx context.Context, read func(*Tx) error) error {
	if err := c.acquire(ctx); err != nil {
		return err
	}
	defer c.release()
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
	defer c.yieldIfContended()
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

// Update runs change on the latest state and, unless it fails, commits what it did, durably and all at once.
func (c *Catalog) Update(ctx context.Context, change func(*Tx) error) error {
	if err := c.acquire(ctx); err != nil {
		return err
	}
	defer c.release()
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
	c.yieldIfContended()
	return err
}

// Close releases the catalogue.
func (c *Catalog) Close() error {
	if c.acquire(context.Background()) != nil {
		return nil //nolint:nilerr // Closing twice is harmless.
	}
	defer c.release()
	c.closed = true
	return c.stopWriting()
}

// holdTime is how long a writer keeps the catalogue after a write, and the shortest turn that it takes while others
// wait. Opening and closing cost as much as dozens of writes.
const holdTime = 40 * time.Millisecond

// A writer is the catalogue while this process has it open for writing.
type writer struct {
	db               *badger.DB
	head             *os.File
	since, lastWrite time.Time
	written          int64
}

func (c *Catalog) startWriting(ctx context.Context) (err error) {
	if err := c.lock.acquire(ctx, exclusive); err != nil {
		return err
	}
	w := &writer{}
	defer func() {
		if err != nil {
			w.head.Close()
			c.lock.release()
		}
	}()
	w.head, err = os.OpenFile(filepath.Join(c.dir, headName), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return fault.OnWrite(err)
	}
	w.db, err = badgerdir.Reopen(c.badgerOptions())
	if err != nil {
		return c.advise(err)
	}
	err = c.run(w.db, func(tx *Tx) error {
		c.held.Store(tx.Commit())
		return errors.Join(writeHead(w.head, tx.Commit()), atomicfile.SyncDir(c.dir))
	})
	if err != nil {
		c.held.Store(0)
		return errors.Join(fault.OnWrite(err), w.db.Close())
	}
	c.writer, w.since = w, time.Now()
	if !c.opts.Hold {
		time.AfterFunc(holdTime, func() { c.stopWhenIdle(w) })
	}
	return nil
}

func (c *Catalog) commit(tx *Tx) error {
	w := c.writer
	if c.dir != "" {
		if err := badgerdir.RequireSpaceToRewrite(c.badgerOptions().Dir, w.written+tx.appendedBytes()); err != nil {
			return err
		}
		if err := c.raiseFormat(tx.format); err != nil {
			return fault.OnWrite(err)
		}
	}
	if err := tx.commit(w.db); err != nil {
		return fault.OnWrite(err)
	}
	c.held.Store(tx.Commit())
	if c.dir == "" {
		return nil
	}
	// Only what is still in memory, unflushed, is missing from the files' sizes.
	w.written = min(w.written+tx.appendedBytes(), w.db.Opts().MemTableSize)
	return writeHead(w.head, tx.Commit())
}

func (c *Catalog) stopWhenIdle(w *writer) {
	if c.acquire(context.Background()) != nil {
		return
	}
	defer c.release()
	if c.writer != w {
		return
	}
	if idle := time.Since(w.lastWrite); idle < holdTime {
		time.AfterFunc(holdTime-idle, func() { c.stopWhenIdle(w) })
		return
	}
	c.yield()
}

func (c *Catalog) yieldIfContended() {
	if !c.opts.Hold && time.Since(c.writer.since) > holdTime && c.lock.contended() {
		c.yield()
	}
}

// yield lets other processes in. It ignores a failure, which loses no commit and only makes the next opener recover.
func (c *Catalog) yield() { _ = c.stopWriting() }

func (c *Catalog) stopWriting() error {
	w := c.writer
	c.writer = nil
	c.held.Store(0)
	switch {
	case w == nil:
		return nil
	case c.dir == "":
		return w.db.Close()
	}
	defer c.lock.release()
	return errors.Join(w.head.Sync(), w.head.Close(), badgerdir.CloseAndSeal(w.db))
}
