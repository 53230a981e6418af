// Package atomicfile replaces files so that a reader, or a crash, finds the old content or the new and never a mixture.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

const (
	bufferSize  = 256 << 10
	maxSymlinks = 40
)

// Write gives path the content that write produces, durably. If write fails, the file is as before. An existing file
// keeps its permissions, and a symbolic link keeps pointing at it. A device or a pipe cannot be replaced, so it is
// written to directly.
func Write(path string, write func(io.Writer) error) error {
	if IsStream(path) {
		return writeInPlace(path, write)
	}
	existing, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case existing.IsDir():
		return &fs.PathError{Op: "write", Path: path, Err: syscall.EISDIR}
	}
	target, err := followLinks(path)
	if err != nil {
		return err
	}
	return replace(target, existing, write)
}

// IsStream reports whether path is a device, a pipe or one of the process's own
// outputs, which may be a file that the shell is appending to.
func IsStream(path string) bool {
	if path == "/dev/stdout" || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/") {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

// SyncDir makes the creation, removal and renaming of dir's entries durable.
func SyncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil // Windows cannot sync a directory.
	}
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer f.Close()
	err = f.Sync()
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		return nil // Nor can some network file systems.
	}
	return err
}

func replace(path string, existing fs.FileInfo, write func(io.Writer) error) (err error) {
	dir, _ := filepath.Split(path)
	tempPath := dir + ".cluedb-" + rand.Text() + ".tmp"
	defer func() {
		// The temporary name means nothing to the user.
		if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == tempPath {
			failed.Path = path
		}
	}()

	mode := fs.FileMode(0o666)
	if existing != nil {
		mode = existing.Mode().Perm()
	}
	temp, err := os.OpenFile(tempPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(tempPath)
	defer temp.Close()

	if existing != nil {
		// Undo the umask. A file system without permissions may refuse, harmlessly.
		_ = temp.Chmod(mode)
	}
	if err := writeBuffered(temp, write); err != nil {
		return err
	}
	if err := temp.Sync(); err != nil {
		return err
	}
	if err := temp.Close(); err != nil {
		return err
	}
	if err := os.Rename(tempPath, path); err != nil {
		return err
	}
	return SyncDir(dir + ".")
}

func writeInPlace(path string, write func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(writeBuffered(f, write), f.Close())
}

func writeBuffered(f *os.File, write func(io.Writer) error) error {
	w := bufio.NewWriterSize(f, bufferSize)
	if err := write(w); err != nil {
		return err
	}
	return w.Flush()
}

// followLinks returns the file that path names. Unlike filepath.EvalSymlinks it
// accepts a link to a file that does not exist yet.
func followLinks(path string) (string, error) {
	for range maxSymlinks {
		if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, nil //nolint:nilerr // Creating the file reports a real fault.
		}
		target, err := os.Readlink(path)
		if err != nil {
			return "", err
		}
		if !filepath.IsAbs(target) {
			// Not filepath.Join: cleaning ".." is wrong below a linked directory.
			dir, _ := filepath.Split(path)
			target = dir + target
		}
		path = target
	}
	return "", &fs.PathError{Op: "write", Path: path, Err: syscall.ELOOP}
}
