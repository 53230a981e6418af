package badgerdir

import (
	"errors"
	"fmt"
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
