package badgerdir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cluedb/cluedb/store/internal/fault"
)

// RequireRoom fails unless the disk of dir has this many bytes free. Badger
// writes through memory maps, where a full disk kills the process.
func RequireRoom(dir string, bytes int64) error {
	free, err := freeBytes(dir)
	if errors.Is(err, fault.ErrDiskFull) {
		return err
	}
	if err == nil && free < bytes {
		return fmt.Errorf("%w: %s has %d MiB free, and writing needs at least %d", fault.ErrDiskFull, dir, free>>20, bytes>>20+1)
	}
	return nil // Some file systems cannot tell, which is no reason to refuse them.
}

// RequireRoomToRewrite is [RequireRoom] for adding bytes to a [Small] directory.
// They pass through the write-ahead log and a table, and closing copies all tables.
func RequireRoomToRewrite(dir string, adding int64) error {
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
	return RequireRoom(dir, need)
}
