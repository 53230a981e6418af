package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func text(content string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func TestAFailedWriteLeavesTheOldFileAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("file", text("old")))
	failure := errors.New("disk full")
	err := Write("file", func(w io.Writer) error {
		return errors.Join(text(strings.Repeat("x", 2*bufferSize))(w), failure)
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v, want %v", err, failure)
	}
	wantContent(t, "file", "old")
	if entries, _ := os.ReadDir("."); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestLinksAndModesSurvive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix links and modes")
	}
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	must(t, os.Symlink("file", link))
	must(t, Write(link, text("through a dangling link")))
	must(t, os.Chmod(file, 0o662))
	must(t, Write(link, text("new")))
	wantContent(t, file, "new")
	if info, _ := os.Lstat(file); info.Mode() != 0o662 {
		t.Errorf("the file's mode is %v", info.Mode())
	}
	if info, _ := os.Lstat(link); info.Mode()&fs.ModeSymlink == 0 {
		t.Error("the link was replaced")
	}
}

func TestADeviceIsNotReplaced(t *testing.T) {
	must(t, Write(os.DevNull, text("gone")))
	if info, err := os.Stat(os.DevNull); err != nil || info.Mode().IsRegular() {
		t.Errorf("%s is now %v, %v", os.DevNull, info, err)
	}
}

func TestAnOpenOutputIsAppendedTo(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs /dev/fd")
	}
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	defer log.Close()
	must(t, text("old ")(log))
	must(t, Write(fmt.Sprint("/dev/fd/", log.Fd()), text("new")))
	wantContent(t, log.Name(), "old new")

	for _, path := range []string{"/dev/fd/none", filepath.Join(log.Name(), "below")} {
		if Write(path, text("x")) == nil || SyncDir(path) == nil {
			t.Errorf("%s gave no error", path)
		}
	}
}

func TestErrorsNameTheCallersPath(t *testing.T) {
	dir := t.TempDir()
	missing := filepath.Join(dir, "missing", "file")
	for path, want := range map[string]error{dir: syscall.EISDIR, missing: fs.ErrNotExist} {
		if err := Write(path, text("x")); !errors.Is(err, want) || !strings.Contains(err.Error(), path+":") {
			t.Errorf("Write(%s) = %v, want %v", path, err, want)
		}
	}
}
