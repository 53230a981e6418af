package catalog

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/dgraph-io/badger/v4"

	"github.com/cluedb/cluedb/store/atomicfile"
	"github.com/cluedb/cluedb/store/internal/badgerdir"
	"github.com/cluedb/cluedb/store/internal/fault"
)

// linger is how long a writer keeps the catalogue after a write, and the
// shortest turn that it takes while others wait. Opening and closing cost as
// much as dozens of writes.
const linger = 40 * time.Millisecond

// A writer is one turn of this process at the catalogue.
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
	if w.head, err = os.OpenFile(filepath.Join(c.dir, headName), os.O_RDWR|os.O_CREATE, 0o666); err != nil {
		return fault.OnWrite(err)
	}
	if w.db, err = badgerdir.Reopen(c.badgerOptions()); err != nil {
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
		time.AfterFunc(linger, func() { c.stopWhenIdle(w) })
	}
	return nil
}

func (c *Catalog) commit(tx *Tx) error {
	w := c.writer
	if c.dir != "" {
		if err := badgerdir.RequireRoomToRewrite(c.badgerOptions().Dir, w.written+tx.appendedBytes()); err != nil {
			return err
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
	if c.enter(context.Background()) != nil {
		return
	}
	defer c.leave()
	if c.writer != w {
		return
	}
	if idle := time.Since(w.lastWrite); idle < linger {
		time.AfterFunc(linger-idle, func() { c.stopWhenIdle(w) })
		return
	}
	c.yield()
}

func (c *Catalog) yieldIfAsked() {
	if !c.opts.Hold && time.Since(c.writer.since) > linger && c.lock.wanted() {
		c.yield()
	}
}

// yield ends the turn. Failing to costs the next opener a recovery, but undoes
// no commit, so it is nobody's error.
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
