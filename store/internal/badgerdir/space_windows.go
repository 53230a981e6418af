package badgerdir

import (
	"io/fs"

	"golang.org/x/sys/windows"
)

// isSparse is false, since Badger never asks Windows for a sparse file.
func isSparse(fs.FileInfo) bool { return false }

func freeBytes(dir string) (int64, error) {
	path, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return 0, err
	}
	var free uint64
	err = windows.GetDiskFreeSpaceEx(path, &free, nil, nil)
	return int64(free), err
}

// requireAddressSpace has no limit to check on Windows.
func requireAddressSpace() error { return nil }
