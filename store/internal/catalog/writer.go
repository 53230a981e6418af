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

// holdTime is the least that a writer keeps the catalogue after a write, and the shortest turn that it takes while
// others wait. Opening and closing cost as much as dozens of writes.
const holdTime = 40 * time.Millisecond

// A writer is the catalogue while this process has it open for writing.
type writer struct {
	catalog *Catalog
	db      *badger.DB
	head    *os.File // nil in memory
	root    *root
	format  int  // in the FORMAT file
	failed  bool // a write to Badger has failed, so it must be opened again

	since, lastWrite time.Time
	writes           int
	listBytes        int   // spent on writing the whole list of models for one manifest
	unflushed        int64 // at most this many bytes are in no table yet
}

func (w *writer) begin() *Tx { return &Tx{catalog: w.catalog, db: w.db, root: w.root} }

func (c *Catalog) startWriting(ctx context.Context) error {
	if err := c.lock.acquire(ctx, exclusive); err != nil {
		return err
	}
	w := &writer{catalog: c}
	if err := w.open(); err != nil {
		if w.db != nil {
			err = errors.Join(err, w.db.Close())
		}
		w.head.Close()
		c.held.Store(0)
		c.lock.release()
		return fault.OnWrite(err)
	}
	c.writer, w.since = w, time.Now()
	if !c.opts.Hold {
		time.AfterFunc(holdTime, func() { c.stopWhenIdle(w) })
	}
	return nil
}

func (w *writer) open() (err error) {
	c := w.catalog
	w.format, err = c.readFormat()
	if err != nil {
		return err
	}
	w.head, err = os.OpenFile(filepath.Join(c.dir, headName), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	c.emptyMarks()
	w.db, err = badgerdir.Reopen(c.badgerOptions())
	if err != nil {
		return c.advise(err)
	}
	w.root, err = c.readRoot(w.db)
	if err != nil {
		return err
	}
	removeAll(c.obsoleteSegments(w.root)) // A killed writer may have left some.
	return errors.Join(w.announce(), atomicfile.SyncDir(c.dir))
}

func (c *Catalog) stopWhenIdle(w *writer) {
	if c.acquire(context.Background()) != nil {
		return
	}
	defer c.release()
	if c.writer != w {
		return
	}
	idle := time.Since(w.lastWrite)
	switch {
	case idle < holdTime:
		time.AfterFunc(holdTime-idle, func() { c.stopWhenIdle(w) })
	case idle < w.idleLimit() && !c.lock.contended():
		time.AfterFunc(holdTime, func() { c.stopWhenIdle(w) })
	default:
		c.yield()
	}
}

// idleLimit is how long an idle writer keeps the catalogue if no other process wants it. Letting go copies the logs, so
// the longer they are, the more it pays to wait for another write.
func (w *writer) idleLimit() time.Duration {
	const perMiB, longest = 250 * time.Millisecond, 4 * time.Second
	const plenty = 256 << 20
	if w.requireSpace(0, plenty) != nil {
		return holdTime // Let go while there is room to.
	}
	bytes := 0
	for _, m := range w.root.Models {
		bytes += m.LogBytes
	}
	return min(holdTime+perMiB*time.Duration(bytes>>20), longest)
}

func (c *Catalog) yieldIfDue() {
	if c.writer.failed || !c.opts.Hold && time.Since(c.writer.since) > holdTime && c.lock.contended() {
		c.yield()
	}
}

// yield lets other processes in. It ignores a failure, which loses no commit and only makes the next opener recover.
func (c *Catalog) yield() { _ = c.stopWriting() }

func (c *Catalog) stopWriting() error {
	w := c.writer
	if w == nil {
		return nil
	}
	w.settle()
	c.writer = nil
	c.held.Store(0)
	if c.dir == "" {
		return w.db.Close()
	}
	defer c.lock.release()
	err := errors.Join(w.head.Sync(), w.head.Close())
	if !badgerdir.HasSpaceToClose(w.db, w.unflushed) {
		// Something else has filled the disk, and closing would kill the process. Every commit is
		// in Badger's write-ahead log, so leave the files as a killed writer does.
		return err
	}
	return errors.Join(err, badgerdir.CloseAndSeal(w.db))
}

// settle leaves the whole list of models in the oldest format that can hold it. It ignores errors, since the store is
// valid either way and the next writer tries again.
func (w *writer) settle() {
	r, needed := w.root, w.root.neededFormat()
	if !w.failed && (r.format != needed || r.marked || len(r.recent) > 0) {
		_ = w.writeRoot(&root{Commit: r.Commit, Models: r.Models}, needed, nil)
	}
	if !w.failed && w.root.format < w.format && w.catalog.dir != "" {
		_ = w.catalog.writeFormat(w.root.format)
	}
}
