// Package badgerdir opens Badger directories safely. Badger panics on some damaged files and silently drops data on
// others, so a directory is sealed with the checksums of its files when it is closed, and verified before it is opened.
//
// Callers keep writers apart from each other and from readers. Badger's own lock
// is off: it cannot wait, and it has no shared mode on Windows.
package badgerdir

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	"github.com/dgraph-io/badger/v4/table"

	"github.com/cluedb/cluedb/store/internal/fault"
)

// MaxSmallValue bounds the values of a directory opened with [Small].
const MaxSmallValue = 1 << 20

// Bulk returns the options for a directory of large values that is written once.
func Bulk(dir string) badger.Options {
	return common(dir).WithValueThreshold(4096).WithValueLogFileSize(64 << 20)
}

// Small returns the options for a directory of durable transactions. All its
// values live in the tree, so its value log is always empty.
func Small(dir string) badger.Options {
	return common(dir).WithValueThreshold(MaxSmallValue).WithValueLogFileSize(2 * MaxSmallValue).
		WithSyncWrites(true).WithCompactL0OnClose(true)
}

// Badger's defaults map gigabytes and take far longer to open than a query runs.
func common(dir string) badger.Options {
	return badger.DefaultOptions(dir).WithLogger(nil).WithMetricsEnabled(false).WithBypassLockGuard(true).
		WithMemTableSize(8 << 20).WithNumMemtables(2).WithNumCompactors(2).WithDetectConflicts(false).
		WithCompression(options.None).WithBlockCacheSize(0)
}

// OpenSealed verifies a sealed directory and opens it for reading.
func OpenSealed(opts badger.Options) (*badger.DB, error) {
	if err := verifyExceptValueLogs(opts.Dir); err != nil {
		return nil, err
	}
	return open(opts.WithReadOnly(true))
}

// Reopen opens a [Small] directory for writing. It creates one that is missing,
// and recovers one whose writer was killed.
func Reopen(opts badger.Options) (*badger.DB, error) {
	if err := os.MkdirAll(opts.Dir, 0o777); err != nil {
		return nil, fault.OnWrite(err)
	}
	prepare := removePartialFiles
	if IsSealed(opts.Dir) {
		prepare = unseal
	}
	if err := RequireSpaceToRewrite(opts.Dir, 0); err != nil {
		return nil, err
	}
	if err := prepare(opts.Dir); err != nil {
		return nil, fault.OnWrite(err)
	}
	return open(opts)
}

func open(opts badger.Options) (db *badger.DB, err error) {
	err = fault.Guard(func() (err error) {
		db, err = badger.Open(opts)
		return err
	})
	return db, classify(opts, err)
}

// classify takes a failure to open for damage, unless the state of the system explains it.
func classify(opts badger.Options, err error) error {
	if err == nil || fault.HasCause(err, syscall.ENOSPC, syscall.EDQUOT, syscall.EROFS, syscall.EMFILE) {
		return fault.OnWrite(err)
	}
	// A disk that fills up under a memory map causes the same memory fault as damage.
	if full := RequireSpace(opts.Dir, MaxSmallValue); full != nil && !opts.ReadOnly {
		return full
	}
	if errors.Is(err, fault.ErrCorrupt) {
		return err
	}
	return fault.Corrupt("cannot open %s: %w", opts.Dir, err)
}

// CloseAndSeal closes a directory that was written, and makes it durable.
func CloseAndSeal(db *badger.DB) error {
	opts := db.Opts()
	if err := db.Close(); err != nil {
		return fault.OnWrite(err)
	}
	if err := removeUnused(opts.Dir, opts.ValueThreshold == MaxSmallValue); err != nil {
		return err
	}
	return fault.OnWrite(seal(opts.Dir))
}

// removeUnused deletes files that hold none of our data and that Badger makes again when it needs them.
func removeUnused(dir string, valueLogs bool) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); name == "DISCARD" || valueLogs && filepath.Ext(name) == ".vlog" {
			err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
		}
	}
	return err
}

// ErrNoKey marks, among the errors of [Read], a key that is not there.
var ErrNoKey = badger.ErrKeyNotFound

// Read passes the verified payload of a key to use, which must not keep it.
func Read(txn *badger.Txn, key string, use func(payload []byte) error) error {
	return fault.Guard(func() error {
		item, err := txn.Get([]byte(key))
		if err == nil {
			err = item.Value(func(value []byte) error {
				payload, err := fault.Verify(key, value)
				if err != nil {
					return err
				}
				return use(payload)
			})
		}
		if err != nil && !errors.Is(err, fault.ErrCorrupt) {
			return fault.Corrupt("%s: %w", key, err)
		}
		return err
	})
}

// Write sets a key to a payload and its checksum, which it appends to payload.
func Write(txn *badger.Txn, key string, payload []byte) error {
	return txn.Set([]byte(key), fault.AppendChecksum(key, payload))
}

// ReadJSON is [Read] for a value from [WriteJSON].
func ReadJSON(txn *badger.Txn, key string, value any) error {
	return Read(txn, key, func(payload []byte) error { return json.Unmarshal(payload, value) })
}

// WriteJSON is [Write] of a value's JSON.
func WriteJSON(txn *badger.Txn, key string, value any) error {
	payload, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if len(payload)+crc32.Size >= MaxSmallValue {
		// It would go to the value log, which a Small directory does not keep.
		return fmt.Errorf("the store's %s record would exceed %d MiB; use fewer models or shorter names",
			key, MaxSmallValue>>20)
	}
	return Write(txn, key, payload)
}

// RequireSpace fails unless the disk of dir has this many bytes free. Badger
// writes through memory maps, where a full disk kills the process.
func RequireSpace(dir string, bytes int64) error {
	free, err := freeBytes(dir)
	if errors.Is(err, fault.ErrDiskFull) {
		return err
	}
	if err == nil && free < bytes {
		return fmt.Errorf("%w: %s has %d MiB free, and writing needs at least %d",
			fault.ErrDiskFull, dir, free>>20, bytes>>20+1)
	}
	return nil // Some file systems cannot tell, which is no reason to refuse them.
}

// RequireSpaceToRewrite is [RequireSpace] for adding bytes to a [Small] directory.
// They pass through the write-ahead log and a table, and closing copies all tables.
func RequireSpaceToRewrite(dir string, adding int64) error {
	const spare = 4 << 20
	need := spare + 3*adding
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == ".sst" {
			need += info.Size()
		}
	}
	if err != nil {
		return err
	}
	return RequireSpace(dir, need)
}

// removePartialFiles removes what a killed writer left in a [Small] directory that
// would fail or crash Badger's recovery.
func removePartialFiles(dir string) error {
	if err := removeUnused(dir, true); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		info, err := entry.Info()
		switch {
		case err != nil:
		case info.Size() == 0, strings.Contains(entry.Name(), sealName):
			err = os.Remove(path)
		case filepath.Ext(path) == ".sst":
			// Most likely it was being written, and the manifest does not list it.
			// If it does, Badger reports it missing instead of panicking on it.
			err = verifyTable(path)
			if errors.Is(err, fault.ErrCorrupt) {
				err = os.Rename(path, filepath.Join(dir, "unreadable-table"))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func verifyTable(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return fault.Guard(func() error {
		t, err := table.OpenInMemoryTable(data, 0, &table.Options{Compression: options.None})
		if err == nil {
			err = t.VerifyChecksum()
		}
		if err != nil {
			return fault.Corrupt("%s: %w", path, err)
		}
		return nil
	})
}
