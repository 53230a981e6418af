package fault

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"syscall"
)

// OnWrite adds its class, if it has one, to an error from writing a file.
func OnWrite(err error) error {
	switch {
	case errors.Is(err, ErrReadOnly), errors.Is(err, ErrDiskFull), errors.Is(err, ErrCorrupt):
		return err
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return fmt.Errorf("%w: %w", ErrReadOnly, err)
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), isFullOnWindows(err):
		return fmt.Errorf("%w: %w", ErrDiskFull, err)
	}
	return err
}

func isFullOnWindows(err error) bool {
	const handleDiskFull, diskFull = syscall.Errno(39), syscall.Errno(112)
	return runtime.GOOS == "windows" && (errors.Is(err, handleDiskFull) || errors.Is(err, diskFull))
}

// SystemCause returns the error of the operating system behind one of Badger's, or nil. It compares text, which is
// all that Badger keeps.
func SystemCause(err error) (cause error) {
	if err == nil {
		return nil
	}
	last := syscall.Errno(150)
	if runtime.GOOS == "windows" {
		last = 1500
	}
	text, longest := err.Error(), 0
	for errno := syscall.Errno(1); errno <= last; errno++ {
		// One message may hold another, as "too many open files in system" does.
		if message := errno.Error(); len(message) > longest && strings.Contains(text, message) {
			cause, longest = errno, len(message)
		}
	}
	return cause
}

// FromBadger returns an error of Badger's about dir with its cause in the system, if it has one, in plain words.
func FromBadger(dir string, err error) error {
	cause := SystemCause(err)
	if cause == nil {
		return err
	}
	err = &fs.PathError{Op: "access", Path: dir, Err: cause}
	switch {
	case errors.Is(cause, syscall.EFBIG):
		return fmt.Errorf("%w; writing needs files of up to 128 MiB (see ulimit -f)", err)
	case errors.Is(cause, syscall.EMFILE):
		return fmt.Errorf("%w (see ulimit -n)", err)
	case errors.Is(cause, syscall.ENOMEM):
		return fmt.Errorf("%w (see ulimit -v)", err)
	}
	return err
}
