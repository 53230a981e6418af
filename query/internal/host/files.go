package host

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/suggest"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
	"github.com/cluedb/cluedb/store/vecfile"
)

// Path returns where a file that a statement names is, with a leading "~" expanded as a
// shell would. It refuses if the session may not use files.
func (h Host) Path(file syntax.Word) (string, error) {
	if h.NoFiles {
		return "", errs.At(file.Span, Refusal("read or write files"))
	}
	if rest, ok := strings.CutPrefix(file.Text, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		if home, err := os.UserHomeDir(); err == nil {
			return home + rest, nil
		}
	}
	return file.Text, nil
}

// withFile calls use on a file's path, and blames the file for any error.
func withFile[T any](h Host, file syntax.Word, use func(path string) (T, error)) (result T, err error) {
	path, err := h.Path(file)
	if err != nil {
		return result, err
	}
	result, err = use(path)
	if err == nil {
		return result, nil
	}
	e := errs.InFile(file, err)
	if errors.Is(err, fs.ErrNotExist) {
		dir, name := filepath.Split(path)
		for _, similar := range suggest.Among(name, h.List(dir)) {
			e.Suggestions = append(e.Suggestions, dir+similar)
		}
	}
	return result, e
}

// List returns the names in a folder, or none if it cannot or may not be read.
func (h Host) List(dir string) (names []string) {
	path, err := h.Path(syntax.Word{Text: dir})
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Clean(path))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// IsFolder reports whether a name that [Host.List] gave leads to a folder.
func (h Host) IsFolder(name string) bool {
	path, err := h.Path(syntax.Word{Text: name})
	if err != nil {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// An Input is a file that a statement names or, with Stdin, standard input.
type Input struct {
	syntax.Word
	Stdin bool
}

// Open opens an input for reading.
func (h Host) Open(in Input) (io.ReadCloser, error) {
	switch {
	case !in.Stdin:
		return withFile(h, in.Word, os.Open)
	case h.Stdin == nil:
		return nil, errs.InvalidAt(in.Span,
			"standard input is taken by the statements; pipe the data in and give the statements with -c")
	}
	return io.NopCloser(h.Stdin), nil
}

// OpenVectors opens an input that is a vector file.
func (h Host) OpenVectors(ctx context.Context, in Input, opts vecfile.Options) (*vecfile.Reader, error) {
	if !in.Stdin {
		return withFile(h, in.Word, func(path string) (*vecfile.Reader, error) { return vecfile.Open(ctx, path, opts) })
	}
	if _, err := h.Open(in); err != nil {
		return nil, err
	}
	return vecfile.NewReader(ctx, h.Stdin, opts)
}

// Export writes a model to a vector file, and returns the paths of all the files that it took.
func (h Host) Export(ctx context.Context, file syntax.Word, f vecfile.Format, model *store.Snapshot) ([]string, error) {
	return withFile(h, file, func(path string) ([]string, error) { return vecfile.WriteFile(ctx, path, f, model) })
}

// ExportToStdout writes a model to standard output. NoFiles refuses that too, as no cap on a result would apply.
func (h Host) ExportToStdout(ctx context.Context, f vecfile.Format, model *store.Snapshot) error {
	switch {
	case h.NoFiles:
		return Refusal("read or write files")
	case h.Stdout == nil:
		return errs.Invalid("STDOUT must be a pipe or a file; to look at the vectors, use SELECT word, vector")
	}
	return vecfile.Write(ctx, h.Stdout, f, model)
}

// Backup writes a store's models to a file.
func (h Host) Backup(ctx context.Context, st *store.Store, file syntax.Word) ([]store.Info, error) {
	return withFile(h, file, func(path string) ([]store.Info, error) { return st.Backup(ctx, path) })
}

// Restore reads the models of a backup into a store.
func (h Host) Restore(ctx context.Context, st *store.Store, file syntax.Word) ([]store.Info, error) {
	return withFile(h, file, func(path string) ([]store.Info, error) { return st.Restore(ctx, path) })
}
