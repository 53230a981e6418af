package catalog

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/store/atomicfile"
	"github.com/cluedb/cluedb/store/internal/fault"
)

// A full disk has no room for a commit, not even the one that would drop a model. So a model can also be dropped by a
// mark: its generation's folder, renamed to this prefix and the generation's name, which takes no space. A mark counts
// as a commit, and lasts until the list of models is next written.
const markPrefix = "dropped-"

// MarkDropped drops a model and frees its files, without writing to Badger. choose must change nothing. It returns the
// model, and the folder of its generation.
func (c *Catalog) MarkDropped(ctx context.Context, choose func(*Tx) (m Manifest, folder string, err error)) error {
	if err := c.acquireToWrite(ctx); err != nil {
		return err
	}
	defer c.release()
	mark := func(tx *Tx) error {
		m, folder, err := choose(tx)
		if err == nil {
			err = fault.OnWrite(c.mark(m, folder))
		}
		if err != nil {
			return err
		}
		tx.root.leaveOut(m.Name)
		c.emptyMarks()
		removeAll(c.obsoleteSegments(tx.root))
		return nil
	}
	if w := c.writer; w != nil {
		defer func() { c.held.Store(w.root.Commit) }()
		return mark(w.begin())
	}
	if err := c.lock.acquire(ctx, exclusive); err != nil {
		return err
	}
	defer c.lock.release()
	return c.viewFiles(mark)
}

func (c *Catalog) mark(m Manifest, folder string) error {
	if err := voidHead(c.dir); err != nil {
		return err
	}
	path := filepath.Join(c.dir, markPrefix+m.Generation)
	if err := os.Rename(folder, path); err != nil {
		// A damaged model may have no folder. An empty file will do.
		if err := os.WriteFile(path, nil, 0o666); err != nil {
			return err
		}
	}
	return atomicfile.SyncDir(c.dir)
}

// marks returns the paths of the marks.
func (c *Catalog) marks() (paths []string, err error) {
	entries, err := os.ReadDir(c.dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), markPrefix) {
			paths = append(paths, filepath.Join(c.dir, entry.Name()))
		}
	}
	return paths, err
}

// emptyMarks frees the files of the marked models. It ignores errors, since every writer tries again.
func (c *Catalog) emptyMarks() {
	marks, _ := c.marks()
	for _, mark := range marks {
		entries, _ := os.ReadDir(mark)
		for _, entry := range entries {
			_ = os.RemoveAll(filepath.Join(mark, entry.Name()))
		}
	}
}

func (c *Catalog) leaveOutMarked(r *root) error {
	marks, err := c.marks()
	if len(marks) == 0 {
		return err
	}
	for name, m := range r.Models {
		if slices.Contains(marks, filepath.Join(c.dir, markPrefix+m.Generation)) {
			r.leaveOut(name)
		}
	}
	return err
}

func (r *root) leaveOut(name string) {
	delete(r.Models, name)
	r.Commit, r.marked = r.Commit+1, true
}
