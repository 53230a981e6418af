// Package badgerdir opens Badger directories safely. Badger panics on some damaged files and silently drops data on
// others, so a directory is sealed with the checksums of its files when it is closed, and verified before it is opened.
//
// Callers keep writers apart from each other and from readers. Badger's own lock
// is off: it cannot wait, and it has no shared mode on Windows.
package badgerdir

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	"github.com/dgraph-io/badger/v4/table"

	"github.com/cluedb/cluedb/store/internal/fault"
)

// MaxSmallValue bounds the values of a directory opened with [Small]. A larger one would go to the
// value log, which is not kept.
const MaxSmallValue = 1 << 20

// Bulk returns the options for a directory of large values that is written once.
func Bulk(dir string) badger.Options {
	return common(dir).WithValueThreshold(4096).WithValueLogFileSize(64 << 20).WithMemTableSize(1 << 20)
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

// Create makes a directory, and opens it for writing.
func Create(opts badger.Options) (*badger.DB, error) {
	if err := os.Mkdir(opts.Dir, 0o777); err != nil {
		return nil, err
	}
	return openIntact(opts)
}

// OpenSealed verifies a sealed directory and opens it for reading.
func OpenSealed(opts badger.Options) (*badger.DB, error) {
	if err := verifyExceptValueLogs(opts.Dir); err != nil {
		return nil, err
	}
	db, err := openIntact(opts.WithReadOnly(true))
	if err != nil {
		// The seal decides whether this is damage, which by now can only be in the value logs.
		if damage := Verify(context.Background(), opts.Dir); errors.Is(damage, fault.ErrCorrupt) {
			return nil, damage
		}
	}
	return db, err
}

// Reopen opens a [Small] directory for writing. It creates one that is missing,
// and recovers one whose writer was killed.
func Reopen(opts badger.Options) (*badger.DB, error) {
	if err := os.MkdirAll(opts.Dir, 0o777); err != nil {
		return nil, fault.OnWrite(err)
	}
	if err := RequireSpaceToRewrite(opts.Dir, 0, 0); err != nil {
		return nil, err
	}
	if !IsSealed(opts.Dir) {
		if err := removePartialFiles(opts.Dir); err != nil {
			return nil, fault.OnWrite(err)
		}
		db, err := open(opts)
		return db, fault.OnWrite(classify(opts.Dir, err))
	}
	if err := unseal(opts.Dir); err != nil {
		return nil, fault.OnWrite(err)
	}
	db, err := openIntact(opts)
	if err != nil && removePartialFiles(opts.Dir) == nil {
		// Readers would otherwise have to recover it, which the same cause would stop.
		_ = seal(opts.Dir)
	}
	return db, fault.OnWrite(err)
}

func open(opts badger.Options) (db *badger.DB, err error) {
	if !opts.ReadOnly {
		if err := cmp.Or(requireDescriptors(opts.Dir), requireAddressSpace()); err != nil {
			return nil, err
		}
	}
	err = fault.Guard(func() (err error) {
		db, err = badger.Open(opts)
		return err
	})
	if err != nil {
		return nil, err
	}
	return db, nil
}

// openIntact opens files that are new or verified, so a failure is not damage.
func openIntact(opts badger.Options) (*badger.DB, error) {
	db, err := open(opts)
	if !errors.Is(err, fault.ErrCorrupt) {
		return db, fault.FromBadger(opts.Dir, err)
	}
	// A disk that fills up under a memory map causes the same memory fault as damage.
	if full := RequireSpace(opts.Dir, MaxSmallValue); full != nil && !opts.ReadOnly {
		return nil, full
	}
	return nil, fmt.Errorf("%s cannot be mapped into memory", opts.Dir)
}

// classify takes a failure to open an unsealed directory for damage, unless the system caused it.
func classify(dir string, err error) error {
	if err == nil {
		return nil
	}
	// These two come of a file that is missing or empty.
	cause := fault.SystemCause(err)
	if cause != nil && !errors.Is(cause, fs.ErrNotExist) && !errors.Is(cause, syscall.EINVAL) {
		return fault.FromBadger(dir, err)
	}
	if full := RequireSpace(dir, MaxSmallValue); full != nil {
		return full
	}
	if errors.Is(err, fault.ErrCorrupt) {
		return err
	}
	return fault.Corrupt("cannot open %s: %w", dir, err)
}

// CloseAndSeal closes a directory that was written, and makes it durable.
func CloseAndSeal(db *badger.DB) error {
	opts := db.Opts()
	if err := db.Close(); err != nil {
		return fault.OnWrite(fault.FromBadger(opts.Dir, err))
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
	var used error
	err := fault.Guard(func() error {
		item, err := txn.Get([]byte(key))
		if err != nil {
			return err
		}
		return item.Value(func(value []byte) error {
			payload, err := fault.Verify(key, value)
			if err == nil {
				used = use(payload)
			}
			return err
		})
	})
	// Badger has mapped all its files, so reading one needs nothing more of the system.
	if err != nil && !errors.Is(err, fault.ErrCorrupt) {
		return fault.Corrupt("%s: %w", key, err)
	}
	return cmp.Or(err, used)
}

// Write sets a key to a payload and its checksum, which it appends to payload.
func Write(txn *badger.Txn, key string, payload []byte) error {
	return txn.Set([]byte(key), fault.AppendChecksum(key, payload))
}

// ReadJSON is [Read] for a value from [WriteJSON].
func ReadJSON(txn *badger.Txn, key string, value any) error {
	return Read(txn, key, func(payload []byte) error {
		if err := json.Unmarshal(payload, value); err != nil {
			return fault.Corrupt("%s: %w", key, err)
		}
		return nil
	})
}

// WriteJSON is [Write] of a value's JSON.
func WriteJSON(txn *badger.Txn, key string, value any) error {
	payload, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return Write(txn, key, payload)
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
