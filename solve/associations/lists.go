package associations

import (
	"embed"
	"iter"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/cluedb/cluedb/solve/lexicon"
)

//go:embed lists/*.txt
var files embed.FS

// initials names the files. Headwords that start with a digit are all in 0.txt.
const initials = "0abcdefghijklmnopqrstuvwxyz"

// An entry is a line of a file: a headword with its links, or another spelling of one.
type entry struct {
	headword string
	links    string
	sameAs   string
}

// A page is one file, with the place of each entry by its key.
type page struct {
	entries []entry
	places  map[string]int
}

var pages = func() (pages [len(initials)]func() page) {
	for i := range pages {
		pages[i] = sync.OnceValue(func() page { return readPage(initials[i]) })
	}
	return pages
}()

func readPage(initial byte) page {
	data, _ := files.ReadFile("lists/" + string(initial) + ".txt") // A test reads every file.
	text := string(data)
	lines := strings.Count(text, "\n")
	p := page{entries: make([]entry, 0, lines), places: make(map[string]int, lines)}
	for line := range strings.Lines(text) {
		var e entry
		e.headword, e.links, _ = strings.Cut(strings.TrimSpace(line), ": ")
		if other, ok := strings.CutPrefix(e.links, "="); ok {
			e.links, e.sameAs = "", other
		}
		p.places[strings.ReplaceAll(e.headword, "_", "")] = len(p.entries)
		p.entries = append(p.entries, e)
	}
	return p
}

// keyOf keeps a word's letters and digits, in lower case and without accents.
func keyOf(word string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(word))
}

// lookUp returns the entry that has the word's letters, or the one that it stands for.
func lookUp(word string) (entry, bool) {
	key := keyOf(word)
	if key == "" {
		return entry{}, false
	}
	p := pages[max(strings.IndexByte(initials, key[0]), 0)]()
	place, ok := p.places[key]
	switch {
	case !ok:
		return entry{}, false
	case p.entries[place].sameAs != "":
		return lookUp(p.entries[place].sameAs)
	}
	return p.entries[place], true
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
		for _, page := range pages {
			for _, e := range page().entries {
				if e.sameAs == "" && !yield(e.headword) {
					return
				}
			}
		}
	}
}
