//go:build linux || darwin || freebsd

package badgerdir

import (
	"fmt"
	"io/fs"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/cluedb/cluedb/store/internal/fault"
)

// isSparse reports whether a file has fewer blocks, of 512 bytes, than its size needs.
func isSparse(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && 512*stat.Blocks < info.Size()
}

func freeBytes(dir string) (int64, error) {
	var stat unix.Statfs_t
	if err := unix.Statfs(dir, &stat); err != nil {
		return 0, err
	}
	if stat.Blocks == 0 {
		return 0, unix.ENOTSUP
	}
	const minInodes = 16 // Badger exits the process, or retries for ever, if it cannot create a file.
	if stat.Files > 0 && stat.Ffree < minInodes {
		return 0, fmt.Errorf("%w: %s has too few free inodes", fault.ErrDiskFull, dir)
	}
	return int64(stat.Bavail) * int64(stat.Bsize), nil //nolint:unconvert // The types differ between systems.
}

// requireAddressSpace fails unless the process may map a writer's files and still grow its heap, which Go does 64 MiB
// at a time. A failure to grow the heap ends the process.
func requireAddressSpace() error {
	const forWriting = 192 << 20
	reserved, err := unix.Mmap(-1, 0, forWriting, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return err
	}
	return unix.Munmap(reserved)
}
