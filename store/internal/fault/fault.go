// Package fault holds the classes of error that the layers of the store share,
// and the checksum that guards every stored value.
package fault

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"runtime/debug"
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

// Checksum covers the key too, so that a good value in the wrong place fails.
func Checksum(key string, payload []byte) uint32 {
	return crc32.Update(crc32.Checksum([]byte(key), Castagnoli), Castagnoli, payload)
}

// AppendChecksum makes a payload into the value to store under key.
func AppendChecksum(key string, payload []byte) []byte {
	return binary.LittleEndian.AppendUint32(payload, Checksum(key, payload))
}

// Verify returns the payload of a value from [AppendChecksum].
func Verify(key string, value []byte) ([]byte, error) {
	end := len(value) - crc32.Size
	if end < 0 || binary.LittleEndian.Uint32(value[end:]) != Checksum(key, value[:end]) {
		return nil, Corrupt("%s fails its checksum", key)
	}
	return value[:end], nil
}
