package vecfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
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

func (j *job) decodeDirectory(dir string) (Format, decoder, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", nil, err
	}
	files := collection{kind: "directory", open: func(name string) (io.ReadCloser, error) { return os.Open(filepath.Join(dir, name)) }}
	names := append(slices.Clone(modelFiles), j.member)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.Mode().IsRegular() {
			files.names = append(files.names, name)
		}
	}
	name, err := j.chooseMember(files)
	if err != nil {
		return "", nil, err
	}
	return j.decodePath(filepath.Join(dir, name))
}

// chooseMember returns the file that Options.Member names, or the only one with
// vectors. If Member names a word list or a tensor, it is left for the decoder.
func (j *job) chooseMember(files collection) (string, error) {
	named := files.find(j.member)
	if named != "" && files.classify(named) == numbersMember {
		j.takeMember()
		return named, nil
	}
	if len(files.names) > maxMembers && named == "" {
		return "", errorf(ErrMember, "the %s has %d files, too many to search; choose one with MEMBER", files.kind, len(files.names))
	}
	candidates, needsCompanion := []string{named}, false
	if len(files.names) <= maxMembers {
		var err error
		if candidates, needsCompanion, err = j.findCandidates(files); err != nil {
			return "", err
		}
	}
	switch {
	case named != "" && (!needsCompanion || slices.Contains(candidates, named)):
		j.takeMember()
		return named, nil
	case len(candidates) == 0 && len(files.names) == 1 && j.member == "":
		return files.names[0], nil // Reading it says what is wrong.
	case len(candidates) == 0:
		return "", errorf(ErrMember, "the %s has no vector file, only %s", files.kind, listNames(files.names))
	case len(candidates) == 1 && (j.member == "" || needsCompanion):
		return candidates[0], nil
	case j.member != "" && named == "":
		return "", errorf(ErrMember, "the %s has no member %s; its vector files are %s", files.kind, excerpt(j.member), listNames(candidates))
	}
	return "", errorf(ErrMember, "the %s has %d vector files; choose with MEMBER among %s", files.kind, len(candidates), listNames(candidates))
}

// findCandidates returns the members with vectors, and whether any of them takes
// its words from another.
func (j *job) findCandidates(files collection) (candidates []string, needsCompanion bool, err error) {
	for _, name := range modelFiles {
		if slices.Contains(files.names, name) {
			return []string{name}, true, nil
		}
	}
	var companions []string
	for _, name := range files.names {
		if err := j.ctx.Err(); err != nil {
			return nil, false, err
		}
		switch files.classify(name) {
		case numbersMember:
			companions = append(companions, wordListNames(path.Base(name))...)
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
		isCompanion := slices.Contains(companions, path.Base(name)) || name == files.find(j.member)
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

// classify counts a member that cannot be read as vectors, so that its fault is
// reported and another is not silently taken.
func (c collection) classify(name string) memberKind {
	member, err := c.open(name)
	if err != nil {
		return vectorMember
	}
	defer member.Close()
	in := &input{stream: io.LimitReader(member, 2*headSize)}
	head, _ := in.peek(headSize) // detect meets any error again.
	_, err = detect(in)
	switch {
	case errors.Is(err, ErrFormat), errors.Is(err, ErrEmpty):
		return otherMember
	case isSafetensors(head):
		return numbersMember
	case !hasPrefix(head, npyMagic):
		return vectorMember
	}
	header, err := parseNpyHeader(head)
	if err == nil {
		_, err = header.matrixElement()
	}
	if err != nil {
		return otherMember
	}
	return numbersMember
}

func listNames(names []string) string {
	const most = 12
	if len(names) == 0 {
		return "nothing"
	}
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%q", name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}
