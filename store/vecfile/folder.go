package vecfile

import (
	"io/fs"
	"os"
	"path/filepath"
)

// A folder returns the content of a file that accompanies the vectors, or an
// error that matches fs.ErrNotExist.
type folder func(name string) ([]byte, error)

func diskFolder(dir string) folder {
	return func(name string) ([]byte, error) {
		path := name
		if !filepath.IsAbs(name) {
			path = filepath.Join(dir, name)
		}
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return nil, err
		case !info.Mode().IsRegular():
			return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
		case info.Size() > maxCompanionBytes:
			return nil, largeCompanionError(name)
		}
		return os.ReadFile(path)
	}
}

func largeCompanionError(name string) error {
	return errorf(ErrLimit, "%s is larger than the limit for a word list or tokenizer", excerpt(name))
}
