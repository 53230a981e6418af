package catalog

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/cluedb/cluedb/store/internal/fault"
)

const (
	formatName    = "FORMAT"
	headName      = "HEAD"
	lockName      = "LOCK"
	queueName     = "QUEUE"
	catalogueName = "catalogue"
	segmentsName  = "segments"
)

// ErrDamaged ends the message of damage to the store as a whole, which dropping one model would not repair.
var ErrDamaged = errors.New("then restore a backup or import the models again")

// advise tells the user what to do about damage to the store as a whole.
func (c *Catalog) advise(err error) error {
	if errors.Is(err, fault.ErrCorrupt) {
		return fmt.Errorf("%w; move the folder %s aside, %w", err, c.dir, ErrDamaged)
	}
	return err
}

// The head is the number of the latest commit. It is written after the commit,
// so the catalogue is never behind it unless it has lost data.
func readHead(dir string) (commit uint64, ok bool) {
	value, err := os.ReadFile(filepath.Join(dir, headName))
	if err != nil {
		return 0, false
	}
	payload, err := fault.Verify(headName, value)
	if err != nil || len(payload) != 8 {
		return 0, false
	}
	return binary.LittleEndian.Uint64(payload), true
}

func writeHead(f *os.File, commit uint64) error {
	_, err := f.WriteAt(fault.AppendChecksum(headName, binary.LittleEndian.AppendUint64(nil, commit)), 0)
	return err
}

// voidHead makes every reader look at the catalogue again, until the next commit.
func voidHead(dir string) error {
	f, err := os.OpenFile(filepath.Join(dir, headName), os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	_, err = f.Write(make([]byte, 8+crc32.Size)) // In place, so that it keeps its block on a full disk.
	return errors.Join(err, f.Close())
}

const retryDelay = 2 * time.Millisecond

type mode bool

const (
	shared    mode = false
	exclusive mode = true
)

// A fairLock is a lock between processes. Whoever waits for it holds a second one, the queue: that tells the holder
// that another is waiting, and stops the holder from taking the lock straight back.
type fairLock struct {
	dir         string
	wait        time.Duration
	lock, queue *flock.Flock
}

func newFairLock(dir string, opts Options) *fairLock {
	how := flock.SetPermissions(0o666)
	if opts.ReadOnly {
		how = flock.SetFlag(os.O_RDONLY)
	}
	file := func(name string) *flock.Flock { return flock.New(filepath.Join(dir, name), how) }
	return &fairLock{dir, opts.Wait, file(lockName), file(queueName)}
}

func (l *fairLock) acquire(ctx context.Context, m mode) error {
	waitCtx, cancel := context.WithTimeout(ctx, l.wait)
	defer cancel()
	_, err := l.queue.TryLockContext(waitCtx, retryDelay)
	if err == nil {
		defer l.queue.Close()
		if m == exclusive {
			_, err = l.lock.TryLockContext(waitCtx, retryDelay)
		} else {
			_, err = l.lock.TryRLockContext(waitCtx, retryDelay)
		}
	}
	err = fault.OnWrite(err)
	switch {
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil:
		return fmt.Errorf("%w: another process has held %s for over %v", fault.ErrBusy, l.dir, l.wait)
	case m == shared && (errors.Is(err, fault.ErrReadOnly) || errors.Is(err, fs.ErrNotExist)):
		return nil // A copy made without the lock files, which this reader cannot create.
	}
	return err
}

func (l *fairLock) release() { l.lock.Close() }

// contended reports whether another process is waiting.
func (l *fairLock) contended() bool {
	free, _ := l.queue.TryLock()
	l.queue.Close()
	return !free
}
