package badgerdir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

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
	need, err := spaceToRewrite(dir, adding)
	if err != nil {
		return err
	}
	return RequireSpace(dir, need+beside)
}

// spaceToRewrite allows for the new bytes to pass through the write-ahead log and a table, and for closing to copy all
// tables. Without sparse files a write-ahead log takes its whole size at once, and Badger cannot survive a failure to
// start the next one.
func spaceToRewrite(dir string, adding int64) (int64, error) {
	const spare = 4 << 20
	need := spare + 3*adding
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		extension := filepath.Ext(entry.Name())
		if extension != ".sst" && extension != ".mem" {
			continue
		}
		if info, err := entry.Info(); err == nil && (extension == ".sst" || !isSparse(info)) {
			need += info.Size()
		}
	}
	return need, err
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
