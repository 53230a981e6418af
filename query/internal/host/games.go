package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/gofrs/flock"

	"github.com/cluedb/cluedb/store"
	"github.com/cluedb/cluedb/store/atomicfile"
)

// A GameFile is the path of a file of saved games, which several processes may share.
type GameFile string

// GameFile returns the file for the games of a name, or nothing if there is no name or no data folder.
func (h Host) GameFile(name string) GameFile {
	if name == "" || h.DataDir == "" {
		return ""
	}
	// Some file systems ignore case, so capitals are escaped like any odd character.
	var escaped strings.Builder
	for _, r := range name {
		if unicode.IsUpper(r) {
			escaped.WriteByte('^')
		}
		escaped.WriteRune(r)
	}
	return GameFile(filepath.Join(h.DataDir, "games", url.QueryEscape(escaped.String())+".json"))
}

// Read returns what the file holds.
func (f GameFile) Read() ([]byte, error) { return os.ReadFile(string(f)) }

// Write replaces the file, whole or not at all.
func (f GameFile) Write(write func(io.Writer) error) error { return atomicfile.Write(string(f), write) }

// Lock makes the file's folder, and waits until no other process holds its lock.
func (f GameFile) Lock(ctx context.Context) (io.Closer, error) {
	dir := filepath.Dir(string(f))
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	const timeout, pause = 10 * time.Second, 5 * time.Millisecond
	waiting, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	lock := flock.New(filepath.Join(dir, ".lock"), flock.SetPermissions(0o666))
	_, err := lock.TryLockContext(waiting, pause)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = fmt.Errorf("%w: another process has been saving a game in %s for %v", store.ErrBusy, dir, timeout)
	}
	return lock, err
}
