package badgerdir

import (
	"os"
	"path/filepath"

	"github.com/dgraph-io/badger/v4"
	"golang.org/x/sys/unix"
)

// UseSmallPages makes small commits cheap for the disk. Call it now and then, since Badger starts new files.
//
// Badger syncs its write-ahead log through a memory map. Linux reads ahead of a map in folios of up to 2 MiB, and a
// sync writes the whole of a folio in which one byte changed. Pages that are asked for beforehand come singly.
func UseSmallPages(opts badger.Options) {
	const step = 128 << 10             // Linux cuts a larger request short.
	entries, _ := os.ReadDir(opts.Dir) // This is only advice, so errors do not matter.
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".mem" {
			continue
		}
		f, err := os.Open(filepath.Join(opts.Dir, entry.Name()))
		if err != nil {
			continue
		}
		for offset := int64(0); offset < opts.MemTableSize; offset += step {
			_ = unix.Fadvise(int(f.Fd()), offset, step, unix.FADV_WILLNEED)
		}
		f.Close()
	}
}
