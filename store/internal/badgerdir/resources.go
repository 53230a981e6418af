package badgerdir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/dgraph-io/badger/v4"

	"github.com/cluedb/cluedb/store/internal/fault"
)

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

// RequireSpaceToRewrite is [RequireSpace] for adding bytes to a [Small] directory, and for others beside it.
func RequireSpaceToRewrite(dir string, adding, beside int64) error {
	const spare = 4 << 20
	tables, nextLog, err := sizes(dir)
	if err != nil {
		return err
	}
	// The bytes pass through the write-ahead log and a table, and closing copies all tables.
	return RequireSpace(dir, spare+3*adding+tables+nextLog+beside)
}

// HasSpaceToClose reports whether the disk has room for the tables that closing a [Small] directory writes.
func HasSpaceToClose(db *badger.DB, unflushed int64) bool {
	const spare = 256 << 10
	tables, _, _ := sizes(db.Opts().Dir)
	return RequireSpace(db.Opts().Dir, spare+2*unflushed+tables) == nil
}

// sizes returns the bytes in a directory's tables, and those that its next write-ahead log will take at once. Without
// sparse files that is its whole size, and Badger cannot survive a failure to start one.
func sizes(dir string) (tables, nextLog int64, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		extension := filepath.Ext(entry.Name())
		if extension != ".sst" && extension != ".mem" {
			continue
		}
		info, err := entry.Info()
		switch {
		case err != nil: // Badger has just removed it.
		case extension == ".sst":
			tables += info.Size()
		case !isSparse(info):
			nextLog = max(nextLog, info.Size())
		}
	}
	return tables, nextLog, err
}

// requireDescriptors fails unless the process can open as many files as a writer of dir will. Badger
// exits the process, or retries for ever, if it cannot open one later.
func requireDescriptors(dir string) error {
	const forWriting = 10
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for range forWriting + 2*len(entries) { // Closing copies each table.
		f, err := os.Open(dir)
		if err != nil {
			return err
		}
		defer f.Close()
	}
	return nil
}
