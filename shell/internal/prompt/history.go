package prompt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/cluedb/cluedb/store/atomicfile"
)

const (
	historyEntries = 1000
	maxEntryBytes  = 8 << 10 // a longer entry is a pasted script, not a line to edit
)

// A History holds the latest entries, and keeps them in a file of one quoted
// entry a line, which several prompts may share.
type History struct {
	path    string
	entries []string
}

// LoadHistory reads the history at path. With no path, or after an error, the
// History works but keeps nothing.
func LoadHistory(path string) (*History, error) {
	if path == "" {
		return &History{}, nil
	}
	entries, err := readEntries(path)
	if err != nil {
		return &History{}, err
	}
	return &History{path: path, entries: entries}, nil
}

// Entries returns the entries, oldest first.
func (h *History) Entries() []string { return h.entries }

// Add records an entry. After its first error, it stops using the file.
func (h *History) Add(entry string) error {
	entry = strings.TrimLeft(entry, " \t\n")
	if entry == "" || len(entry) > maxEntryBytes || len(h.entries) > 0 && h.entries[len(h.entries)-1] == entry {
		return nil
	}
	h.entries = latest(append(h.entries, entry))
	if h.path == "" {
		return nil
	}
	err := appendEntry(h.path, entry)
	if err != nil {
		h.path = ""
	}
	return err
}

func latest(entries []string) []string { return entries[max(0, len(entries)-historyEntries):] }

func readEntries(path string) ([]string, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var entries []string
	for line := range strings.Lines(string(data)) {
		if entry, err := strconv.Unquote(strings.TrimSpace(line)); err == nil {
			entries = append(entries, entry)
		}
	}
	return latest(entries), nil
}

// appendEntry reads the file afresh under a lock, to keep what other prompts added.
func appendEntry(path, entry string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()

	// What a person types is private, and a file that is replaced keeps its permissions.
	f, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	f.Close()
	entries, err := readEntries(path)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		for _, e := range latest(append(entries, entry)) {
			if _, err := fmt.Fprintln(w, strconv.Quote(e)); err != nil {
				return err
			}
		}
		return nil
	})
}
