package badgerdir

import (
	"context"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cluedb/cluedb/store/atomicfile"
	"github.com/cluedb/cluedb/store/internal/fault"
)

const sealName = "SEAL"

type sealedFile struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
	CRC  uint32 `json:"crc"`
}

// IsSealed reports whether dir was closed with [CloseAndSeal] and not written since.
func IsSealed(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, sealName))
	return !errors.Is(err, fs.ErrNotExist)
}

func isBadgerFile(name string) bool {
	extension := filepath.Ext(name)
	return name == "MANIFEST" || name == "KEYREGISTRY" || extension == ".sst" || extension == ".vlog"
}

func seal(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var files []sealedFile
	for _, entry := range entries {
		if !isBadgerFile(entry.Name()) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if err := syncAndShare(path); err != nil {
			return err
		}
		file, err := describeFile(path, true)
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	payload, err := json.Marshal(files)
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, sealName), func(w io.Writer) error {
		_, err := w.Write(fault.AppendChecksum(sealName, payload))
		return err
	})
}

// syncAndShare syncs a file, since Badger truncates some after its last sync of them. Badger also makes some readable
// by their owner alone, which would keep other users out of a shared store, so each gets the permissions of its folder.
func syncAndShare(path string) error {
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	if folder, err := os.Stat(filepath.Dir(path)); err == nil {
		_ = f.Chmod(folder.Mode().Perm() &^ 0o111) // This fails only for another user's file, which already has them.
	}
	return errors.Join(f.Sync(), f.Close())
}

func unseal(dir string) error {
	if err := verifyExceptValueLogs(dir); err != nil {
		return err
	}
	if err := os.Remove(filepath.Join(dir, sealName)); err != nil {
		return err
	}
	return atomicfile.SyncDir(dir)
}

// Verify compares every byte of a sealed directory's files with its seal.
func Verify(ctx context.Context, dir string) error { return verify(ctx, dir, true) }

// verifyExceptValueLogs checks only the size of value logs: they are large, and each value in them
// has a checksum of its own.
func verifyExceptValueLogs(dir string) error { return verify(context.Background(), dir, false) }

func verify(ctx context.Context, dir string, thorough bool) error {
	sealPath := filepath.Join(dir, sealName)
	value, err := os.ReadFile(sealPath)
	if err != nil {
		return missingIsCorrupt(err)
	}
	var files []sealedFile
	if payload, err := fault.Verify(sealName, value); err != nil || json.Unmarshal(payload, &files) != nil {
		return fault.Corrupt("%s fails its checksum", sealPath)
	}
	for _, want := range files {
		path, whole := filepath.Join(dir, want.Name), thorough || filepath.Ext(want.Name) != ".vlog"
		got, err := describeFile(path, whole)
		switch {
		case ctx.Err() != nil: // Checking between files is enough, as each takes milliseconds.
			return ctx.Err()
		case err != nil:
			return missingIsCorrupt(err)
		case got.Size != want.Size:
			return fault.Corrupt("%s has %d bytes, not %d", path, got.Size, want.Size)
		case whole && got.CRC != want.CRC:
			return fault.Corrupt("%s fails its checksum", path)
		}
	}
	return nil
}

func missingIsCorrupt(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fault.Corrupt("%w", err)
	}
	return err
}

func describeFile(path string, withCRC bool) (sealedFile, error) {
	f, err := os.Open(path)
	if err != nil {
		return sealedFile{}, err
	}
	defer f.Close()
	file := sealedFile{Name: filepath.Base(path)}
	if !withCRC {
		file.Size, err = f.Seek(0, io.SeekEnd)
		return file, err
	}
	hash := crc32.New(fault.Castagnoli)
	file.Size, err = io.Copy(hash, f)
	file.CRC = hash.Sum32()
	return file, err
}
