// Package catalog is the one mutable part of a store: a small Badger database
// that lists the models and logs their writes. The older part of a long log moves to files, called segments.
//
// Processes take turns at it. A reader opens it for the length of one [Catalog.View]. A writer keeps it open until it
// is idle or another process is waiting. A counter of commits, in a file of its own, tells readers when to look again.
package catalog

import (
	"context"
	"errors"
	"fmt"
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
	Wait     time.Duration // how long to wait for another process
	Hold     bool          // keep the catalogue from the first write until Close
	ReadOnly bool          // create and change nothing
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
}

// Open opens the catalogue of the store in dir, and makes the store if dir is missing or empty.
func Open(dir string, opts Options) (*Catalog, error) {
	c := &Catalog{dir: dir, opts: opts, mu: semaphore.NewWeighted(1), lock: newFairLock(dir, opts)}
	if !c.hasFormat() {
		if err := c.create(); err != nil {
			return nil, fault.OnWrite(err)
		}
	}
	if _, err := c.readFormat(); err != nil {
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
	c := &Catalog{opts: Options{Hold: true}, mu: semaphore.NewWeighted(1)}
	c.writer = &writer{catalog: c, db: db, root: emptyRoot(), format: FormatVersion}
	return c, nil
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

func (c *Catalog) acquireToWrite(ctx context.Context) error {
	if err := c.CheckWritable(); err != nil {
		return err
	}
	return c.acquire(ctx)
}

// CheckWritable fails if the catalogue was opened read-only.
func (c *Catalog) CheckWritable() error {
	if c.opts.ReadOnly {
		return fmt.Errorf("%w: it was opened for reading only", fault.ErrReadOnly)
	}
	return nil
}

// View runs read on the latest state. Calls of View and Update run one at a time.
func (c *Catalog) View(ctx context.Context, read func(*Tx) error) error {
	if err := c.acquire(ctx); err != nil {
		return err
	}
	defer c.release()
	if c.writer == nil {
		if done, err := c.viewShared(ctx, c.opts.ReadOnly, read); done {
			return err
		}
		// The last writer was killed, and only opening to write recovers from that.
		err := c.startWriting(ctx)
		if errors.Is(err, fault.ErrReadOnly) || errors.Is(err, fault.ErrDiskFull) {
			_, err = c.viewShared(ctx, true, read)
			return err
		}
		if err != nil {
			return err
		}
	}
	defer c.yieldIfDue()
	return read(c.writer.begin())
}

func (c *Catalog) viewShared(ctx context.Context, evenUnsealed bool, read func(*Tx) error) (done bool, err error) {
	if err := c.lock.acquire(ctx, shared); err != nil {
		return true, err
	}
	defer c.lock.release()
	if !evenUnsealed && c.exists() && !badgerdir.IsSealed(c.badgerOptions().Dir) {
		return false, nil
	}
	return true, c.viewFiles(read)
}

// exists reports whether the store was ever written to.
func (c *Catalog) exists() bool {
	_, err := os.Stat(c.badgerOptions().Dir)
	return !errors.Is(err, os.ErrNotExist)
}

// viewFiles needs the lock, and changes nothing in the store. If the last writer was killed, it recovers a copy.
func (c *Catalog) viewFiles(read func(*Tx) error) (err error) {
	var db *badger.DB
	switch opts := c.badgerOptions(); {
	case !c.exists():
	case badgerdir.IsSealed(opts.Dir):
		db, err = badgerdir.OpenSealed(opts)
	default:
		var temp string
		temp, err = os.MkdirTemp("", "cluedb-catalogue-")
		if err != nil {
			return fault.OnWrite(err)
		}
		defer os.RemoveAll(temp)
		if err := os.CopyFS(temp, os.DirFS(opts.Dir)); err != nil {
			return fault.OnWrite(err)
		}
		db, err = badgerdir.Reopen(badgerdir.Small(temp))
	}
	if err != nil {
		return c.advise(err)
	}
	if db != nil {
		defer db.Close()
	}
	r, err := c.readRoot(db)
	if err != nil {
		return err
	}
	return read(&Tx{catalog: c, db: db, root: r})
}

// Update runs change on the latest state and, unless it fails, commits what it did, durably and all at once.
func (c *Catalog) Update(ctx context.Context, change func(*Tx) error) (err error) {
	if err := c.acquireToWrite(ctx); err != nil {
		return err
	}
	var unused []string
	defer func() {
		c.release()
		removeAll(unused) // Others need not wait for this.
	}()
	if c.writer == nil {
		if err := c.startWriting(ctx); err != nil {
			return err
		}
	}
	tx := c.writer.begin()
	err = change(tx)
	if err == nil {
		unused, err = c.writer.commit(tx)
		err = fault.OnWrite(err)
	}
	c.writer.lastWrite = time.Now()
	c.yieldIfDue()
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
