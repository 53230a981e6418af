package associations

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/cluedb/cluedb/solve/lexicon"
)

// An entry is a line of a file: a headword with its links, or another spelling of one.
type entry struct {
	headword string
	links    string
	sameAs   string
}

func parseEntry(line string) (e entry) {
	e.headword, e.links, _ = strings.Cut(strings.TrimSpace(line), ": ")
	if other, ok := strings.CutPrefix(e.links, "="); ok {
		e.links, e.sameAs = "", other
	}
	return e
}

// lines holds each file's lines, which are in the order of their keys.
var lines = func() (lines [len(files)]func() []string) {
	for i, text := range files {
		lines[i] = sync.OnceValue(func() []string {
			return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
		})
	}
	return lines
}()

// compareKey compares the key of a line's headword with another.
func compareKey(line, key string) int {
	for i := 0; i < len(line) && line[i] != ':'; i++ {
		switch {
		case line[i] == '_':
		case key == "":
			return 1
		case line[i] != key[0]:
			return cmp.Compare(line[i], key[0])
		default:
			key = key[1:]
		}
	}
	return -len(key)
}

// keyOf keeps a word's letters and digits, in lower case and without accents. A word whose signs
// matter is left as it is: C++ is not c, and 1.0 is not 10.
func keyOf(word string) string {
	if strings.ContainsAny(word, "+#") || strings.Contains(word, ".") && !strings.ContainsFunc(word, unicode.IsLetter) {
		return word
	}
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(word))
}

// lookUp returns the entry that has the word's letters, or the one that it stands for.
func lookUp(word string) (entry, bool) {
	e, ok := entryAt(word) // Most words are their own keys.
	if !ok {
		e, ok = entryAt(keyOf(word))
	}
	if e.sameAs != "" {
		return entryAt(keyOf(e.sameAs))
	}
	return e, ok
}

func entryAt(key string) (entry, bool) {
	if key == "" {
		return entry{}, false
	}
	sorted := lines[max(strings.IndexByte(initials, key[0]), 0)]()
	if place, ok := slices.BinarySearchFunc(sorted, key, compareKey); ok {
		return parseEntry(sorted[place]), true
	}
	return entry{}, false
}

func find(typed string) (entry, bool) {
	if e, ok := lookUp(typed); ok {
		return e, true
	}
	for _, base := range lexicon.Bases(typed) {
		if e, ok := lookUp(base); ok {
			return e, true
		}
	}
	return entry{}, false
}

// Headwords yields every word that has a list of its own, in alphabetical order.
func Headwords() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, text := range files {
			for line := range strings.Lines(text) {
				e := parseEntry(line)
				if e.sameAs == "" && !yield(e.headword) {
					return
				}
			}
		}
	}
}
