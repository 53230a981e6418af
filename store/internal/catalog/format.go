package catalog

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cluedb/cluedb/store/atomicfile"
	"github.com/cluedb/cluedb/store/internal/badgerdir"
	"github.com/cluedb/cluedb/store/internal/fault"
)

// FormatVersion is the newest format. A store or a backup has the oldest that can hold its data, so that older
// releases read it for as long as they can.
const FormatVersion = 2

const formatLine = "cluedb store, format %d\n"

// FormatText returns the content of a store's FORMAT file. Its checksum tells a newer version from a damaged digit.
func FormatText(version int) string {
	line := fmt.Sprintf(formatLine, version)
	return fmt.Sprintf("%s%08x\n", line, crc32.Checksum([]byte(line), fault.Castagnoli))
}

// ParseFormat fails unless text is [FormatText] of a version that we read.
func ParseFormat(text string) (version int, err error) {
	if _, err := fmt.Sscanf(text, formatLine, &version); err != nil || text != FormatText(version) {
		return 0, fault.Corrupt("%s is unreadable", formatName)
	}
	if version < 1 || version > FormatVersion {
		return 0, fmt.Errorf("%w: it has format %d and this version reads up to format %d; upgrade cluedb",
			fault.ErrNewerFormat, version, FormatVersion)
	}
	return version, nil
}

func (c *Catalog) readFormat() (version int, err error) {
	text, err := os.ReadFile(filepath.Join(c.dir, formatName))
	if err != nil {
		return 0, err
	}
	version, err = ParseFormat(string(text))
	return version, c.advise(err)
}

// writeFormat needs the lock. Replacing one file is the whole migration. Format 2 holds all that format 1 does, so it
// is raised before the commit that needs it and lowered after the one that does not, and a kill leaves a whole store.
func (c *Catalog) writeFormat(version int) error {
	return atomicfile.Write(filepath.Join(c.dir, formatName), func(w io.Writer) error {
		_, err := io.WriteString(w, FormatText(version))
		return err
	})
}

func (c *Catalog) hasFormat() bool {
	_, err := os.Stat(filepath.Join(c.dir, formatName))
	return !errors.Is(err, fs.ErrNotExist)
}

// create makes a store in a folder that had no FORMAT.
func (c *Catalog) create() error {
	entries, err := os.ReadDir(c.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// Check after listing: another process that is creating the store writes FORMAT before any other entry.
	sealed := badgerdir.IsSealed(filepath.Join(c.dir, catalogueName))
	switch {
	case c.hasFormat():
		return nil
	case sealed:
		return c.advise(fault.Corrupt("%s is missing", formatName))
	case c.opts.ReadOnly:
		return fmt.Errorf("there is no store, and a read-only open creates none: %w", fs.ErrNotExist)
	}
	for _, entry := range entries {
		name := entry.Name()
		ours := name == lockName || name == queueName || strings.Contains(name, formatName)
		if !ours && name != "lost+found" && name[0] != '.' {
			return fmt.Errorf("it is not a cluedb store and holds other files, such as %q; name an empty or new folder",
				name)
		}
	}
	if err := os.MkdirAll(c.dir, 0o777); err != nil {
		return err
	}
	if err := c.lock.acquire(context.Background(), exclusive); err != nil {
		return err
	}
	defer c.lock.release()
	if c.hasFormat() {
		return nil
	}
	if err := c.writeFormat(1); err != nil {
		return err
	}
	return atomicfile.SyncDir(filepath.Dir(c.dir))
}
