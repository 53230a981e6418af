package badgerdir

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/cluedb/cluedb/store/internal/fault"
)

// A quota, or another process, can fill the disk after the check for free space.
func TestOnlyUnexplainedFailuresAreDamage(t *testing.T) {
	for cause, want := range map[error]error{
		syscall.ENOSPC:                       fault.ErrDiskFull,
		syscall.EDQUOT:                       fault.ErrDiskFull,
		syscall.EROFS:                        fault.ErrReadOnly,
		syscall.EFBIG:                        syscall.EFBIG,
		syscall.EMFILE:                       syscall.EMFILE,
		syscall.ENFILE:                       syscall.ENFILE,
		syscall.ENOMEM:                       syscall.ENOMEM,
		syscall.EIO:                          syscall.EIO,
		syscall.ENOENT:                       fault.ErrCorrupt,
		errors.New("manifest has bad magic"): fault.ErrCorrupt,
	} {
		flattened := errors.New(fmt.Sprint("while opening memtables err: ", cause))
		err := fault.OnWrite(classify(t.TempDir(), flattened))
		if !errors.Is(err, want) || errors.Is(err, fault.ErrCorrupt) != errors.Is(want, fault.ErrCorrupt) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestSpaceIsKeptForTheNextLogUnlessFilesAreSparse(t *testing.T) {
	dir, content := t.TempDir(), make([]byte, 1<<20)
	_, _ = rand.Read(content) // A file system may compress zeros.
	f, err := os.Create(filepath.Join(dir, "00001.mem"))
	if err != nil {
		t.Fatal(err)
	}
	_, err = f.Write(content)
	err = errors.Join(err, f.Sync(), f.Close())
	if _, nextLog, _ := sizes(dir); err != nil || nextLog != int64(len(content)) {
		t.Errorf("%d more bytes are needed; %v", nextLog, err)
	}
}
