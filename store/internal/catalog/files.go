package catalog

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/cluedb/cluedb/store/atomicfile"
	"github.com/cluedb/cluedb/store/internal/badgerdir"
	"github.com/cluedb/cluedb/store/internal/fault"
)

// A store or a backup has the oldest format that can hold its data, so that older releases
// read it for as long as they can.
const (
	FieldsFormat = 2
	// FormatVersion is the newest.
	FormatVersion = FieldsFormat
)

const (
	formatName    = "FORMAT"
	headName      = "HEAD"
	lockName      = "LOCK"
	queueName     = "QUEUE"
	catalogueName = "catalogue"

	formatLine = "cluedb store, format %d\n"
)

// FormatText returns the content of a store's FORMAT file. Its checksum tells a newer version from a damaged digit.
func FormatText(version int) string {
	line := fmt.Sprintf(formatLine, version)
	return fmt.Sprintf("%s%08x\n", line, crc32.Checksum([]byte(line), fault.Castagnoli))
}

// CheckFormatText fails unless text is [FormatText] of a version that we read.
func CheckFormatText(text string) error {
	var version int
	if _, err := fmt.Sscanf(text, formatLine, &version); err != nil || text != FormatText(version) {
		return fault.Corrupt("%s is unreadable", formatName)
	}
	if version < 1 || version > FormatVersion {
		return fmt.Errorf("%w: it has format %d and this version reads up to format %d; upgrade cluedb",
			fault.ErrNewerFormat, version, FormatVersion)
	}
	return nil
}

func (c *Catalog) checkFormat() error {
	path := filepath.Join(c.dir, formatName)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err := c.create(); err != nil {
			return fault.OnWrite(err)
		}
		text, err = os.ReadFile(path)
	}
	if err != nil {
		return err
	}
	return c.advise(CheckFormatText(string(text)))
}

func (c *Catalog) create() error {
	if err := os.MkdirAll(c.dir, 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(c.dir)
	if err != nil {
		return err
	}
	// Check after listing: another process that is creating the store writes FORMAT before any other entry.
	path := filepath.Join(c.dir, formatName)
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	if badgerdir.IsSealed(filepath.Join(c.dir, catalogueName)) {
		return c.advise(fault.Corrupt("%s is missing", formatName))
	}
	for _, entry := range entries {
		name := entry.Name()
		ours := name == lockName || name == queueName || strings.Contains(name, formatName)
		if !ours && name != "lost+found" && name[0] != '.' {
			return fmt.Errorf("it is not a cluedb store and holds other files, such as %q; name an empty or new folder",
				name)
		}
	}
	if err := c.lock.acquire(context.Background(), exclusive); err != nil {
		return err
	}
	defer c.lock.release()
	if err := c.raiseFormat(1); err != nil {
		return err
	}
	return atomicfile.SyncDir(filepath.Dir(c.dir))
}

// raiseFormat needs the lock. Replacing one file is the whole migration: a later format holds
// all that an earlier one does, so a kill before or after it leaves a whole store.
func (c *Catalog) raiseFormat(version int) error {
	if version <= c.format {
		return nil
	}
	path := filepath.Join(c.dir, formatName)
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var present int
	_, _ = fmt.Sscanf(string(text), formatLine, &present) // A new store has none.
	if present < version {
		err = atomicfile.Write(path, func(w io.Writer) error {
			_, err := io.WriteString(w, FormatText(version))
			return err
		})
	}
	if err == nil {
		c.format = version
	}
	return err
}

// advise tells the user what to do about damage to the store as a whole.
func (c *Catalog) advise(err error) error {
	if errors.Is(err, fault.ErrCorrupt) {
		return fmt.Errorf("%w; move the folder %s aside, then restore a backup or import the models again", err, c.dir)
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

func newFairLock(dir string, wait time.Duration) *fairLock {
	file := func(name string) *flock.Flock {
		return flock.New(filepath.Join(dir, name), flock.SetPermissions(0o666))
	}
	return &fairLock{dir, wait, file(lockName), file(queueName)}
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
	case errors.Is(err, fault.ErrReadOnly) && m == shared:
		return nil // A read-only copy made without the lock files.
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
