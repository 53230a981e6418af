package stream

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
	"github.com/cluedb/cluedb/store/vecfile/internal/tensor"
)

const (
	maxCompanionBytes = 256 << 20 // for a word list or a tokenizer
	maxMembers        = 200       // that are searched for vectors
)

// A collection is the files of an archive or a directory.
type collection struct {
	kind  string
	names []string // with forward slashes
	open  func(name string) (io.ReadCloser, error)
}

// A memberKind is what a look at the start of a member shows.
type memberKind int

const (
	otherMember   memberKind = iota
	vectorMember             // words and numbers
	numbersMember            // numbers that need a word list or a tokenizer
)

// modelFiles are where a Hugging Face model keeps its token table.
var modelFiles = []string{"model.safetensors", "0_StaticEmbedding/model.safetensors"}

func decodeDirectory(j *base.Job, dir string) (base.Format, base.Decoder, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", nil, err
	}
	open := func(name string) (io.ReadCloser, error) { return os.Open(filepath.Join(dir, name)) }
	files := collection{kind: "directory", open: open}
	names := append(slices.Clone(modelFiles), j.Member)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.Mode().IsRegular() {
			files.names = append(files.names, name)
		}
	}
	name, err := chooseMember(j, files)
	if err != nil {
		return "", nil, err
	}
	return DecodePath(j, filepath.Join(dir, name))
}

// chooseMember returns the file that Options.Member names, or the only one with
// vectors. If Member names a word list or a tensor, it is left for the decoder.
func chooseMember(j *base.Job, files collection) (string, error) {
	named := files.find(j.Member)
	if named != "" && files.classify(named) == numbersMember {
		j.TakeMember()
		return named, nil
	}
	if len(files.names) > maxMembers && named == "" {
		return "", base.Errorf(base.ErrMember, "the %s has %d files, too many to search; choose one with MEMBER",
			files.kind, len(files.names))
	}
	candidates, needsCompanion := []string{named}, false
	if len(files.names) <= maxMembers {
		var err error
		candidates, needsCompanion, err = findCandidates(j, files)
		if err != nil {
			return "", err
		}
	}
	switch {
	case named != "" && (!needsCompanion || slices.Contains(candidates, named)):
		j.TakeMember()
		return named, nil
	case len(candidates) == 0 && len(files.names) == 1 && j.Member == "":
		return files.names[0], nil // Reading it says what is wrong.
	case len(candidates) == 0:
		return "", base.Errorf(base.ErrMember, "the %s has no vector file, only %s",
			files.kind, base.ListNames(files.names))
	case len(candidates) == 1 && (j.Member == "" || needsCompanion):
		return candidates[0], nil
	case j.Member != "" && named == "":
		return "", base.Errorf(base.ErrMember, "the %s has no member %s; its vector files are %s",
			files.kind, base.Excerpt(j.Member), base.ListNames(candidates))
	}
	return "", base.Errorf(base.ErrMember, "the %s has %d vector files; choose with MEMBER among %s",
		files.kind, len(candidates), base.ListNames(candidates))
}

// findCandidates returns the members with vectors, and whether any of them takes its words from another.
func findCandidates(j *base.Job, files collection) (candidates []string, needsCompanion bool, err error) {
	for _, name := range modelFiles {
		if slices.Contains(files.names, name) {
			return []string{name}, true, nil
		}
	}
	var companions []string
	for _, name := range files.names {
		if err := j.Ctx.Err(); err != nil {
			return nil, false, err
		}
		switch files.classify(name) {
		case numbersMember:
			companions = append(companions, tensor.WordListNames(path.Base(name))...)
			candidates = append(candidates, name)
		case vectorMember:
			candidates = append(candidates, name)
		}
	}
	if companions == nil {
		return candidates, false, nil
	}
	// A word list with counts looks like vectors of one dimension.
	return slices.DeleteFunc(candidates, func(name string) bool {
		isCompanion := slices.Contains(companions, path.Base(name)) || name == files.find(j.Member)
		return isCompanion && files.classify(name) == vectorMember
	}), true, nil
}

// find returns the member with this name, or else the only one with this base name.
func (c collection) find(name string) string {
	if slices.Contains(c.names, name) {
		return name
	}
	matches := slices.DeleteFunc(slices.Clone(c.names), func(full string) bool { return path.Base(full) != name })
	if len(matches) != 1 {
		return ""
	}
	return matches[0]
}

// classify treats an unreadable member as a vector file, so that its error is
// reported and another member is not silently chosen.
func (c collection) classify(name string) memberKind {
	member, err := c.open(name)
	if err != nil {
		return vectorMember
	}
	defer member.Close()
	in := &base.Input{Stream: io.LimitReader(member, 2*base.HeadSize)}
	head, _ := in.Peek(base.HeadSize) // detect meets any error again.
	_, err = detect(in, base.Columns{})
	wordless, arrayErr := tensor.NeedsWords(head)
	switch {
	case errors.Is(err, base.ErrFormat), errors.Is(err, base.ErrEmpty), arrayErr != nil:
		return otherMember
	case wordless:
		return numbersMember
	}
	return vectorMember
}

func companionsIn(dir string) base.CompanionReader {
	return func(name string) ([]byte, error) {
		path := name
		if !filepath.IsAbs(name) {
			path = filepath.Join(dir, name)
		}
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return nil, err
		case !info.Mode().IsRegular():
			return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
		case info.Size() > maxCompanionBytes:
			return nil, largeCompanionError(name)
		}
		return os.ReadFile(path)
	}
}

func largeCompanionError(name string) error {
	return base.Errorf(base.ErrLimit, "%s is larger than the limit for a word list or tokenizer", base.Excerpt(name))
}
