// Package fault holds the classes of error that the layers of the store share,
// and the checksum that guards every stored value.
package fault

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
)

// Package store exports these errors and says when each occurs.
var (
	ErrCorrupt     = errors.New("damaged data")
	ErrNewerFormat = errors.New("written by a newer cluedb")
	ErrBusy        = errors.New("the store is busy")
	ErrReadOnly    = errors.New("the store is read-only")
	ErrDiskFull    = errors.New("the disk is full")
	ErrClosed      = errors.New("the store is closed")
)

// Corrupt returns an [ErrCorrupt] with details.
func Corrupt(format string, args ...any) error {
	return fmt.Errorf("%w: "+format, append([]any{ErrCorrupt}, args...)...)
}

// OnWrite adds its class, if it has one, to an error from writing a file.
func OnWrite(err error) error {
	switch {
	case errors.Is(err, ErrReadOnly), errors.Is(err, ErrDiskFull):
		return err
	case errors.Is(err, fs.ErrPermission), HasCause(err, syscall.EACCES, syscall.EROFS):
		return fmt.Errorf("%w: %w", ErrReadOnly, err)
	case HasCause(err, syscall.ENOSPC, syscall.EDQUOT):
		return fmt.Errorf("%w: %w", ErrDiskFull, err)
	}
	return err
}

// HasCause reports whether err comes from one of the system's errors. It compares text, which is all that Badger keeps.
func HasCause(err error, causes ...error) bool {
	return err != nil &&
		slices.ContainsFunc(causes, func(c error) bool { return strings.Contains(err.Error(), c.Error()) })
}

// Guard runs Badger code that reads files. Badger trusts the lengths in them and
// maps them into memory, so damage shows as a panic or a memory fault.
func Guard(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = Corrupt("unreadable file: %.200v", cause)
		}
	}()
	return read()
}

// Castagnoli is the table of the store's checksum, CRC-32C.
var Castagnoli = crc32.MakeTable(crc32.Castagnoli)

// The sum covers the key too, so that a good value in the wrong place fails.
func sum(key string, payload []byte) uint32 {
	return crc32.Update(crc32.Checksum([]byte(key), Castagnoli), Castagnoli, payload)
}

// AppendChecksum makes a payload into the value to store under key.
func AppendChecksum(key string, payload []byte) []byte {
	return binary.LittleEndian.AppendUint32(payload, sum(key, payload))
}

// Verify returns the payload of a value from [AppendChecksum].
func Verify(key string, value []byte) ([]byte, error) {
	end := len(value) - crc32.Size
	if end < 0 || binary.LittleEndian.Uint32(value[end:]) != sum(key, value[:end]) {
		return nil, Corrupt("%s fails its checksum", key)
	}
	return value[:end], nil
}
