package associations

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve/internal/tact"
	"github.com/cluedb/cluedb/solve/lexicon"
)

const (
	wordForm  = `[a-z0-9]+(_[a-z0-9]+)*`
	linkForm  = `(\^` + wordForm + `|\+` + wordForm + `|` + wordForm + `\+?)`
	senseForm = linkForm + `( ` + linkForm + `)*`
)

var lineForm = regexp.MustCompile(`^` + wordForm + `: (=` + wordForm + `|` + senseForm + `( \| ` + senseForm + `)*)$`)

// skipIfShort spares the race detector the checks of the data, which have no races to find.
func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it reads every link")
	}
	t.Parallel()
}

func TestLinesAreWellFormedAndInOrder(t *testing.T) {
	skipIfShort(t)
	names, err := os.ReadDir("lists")
	if err != nil || len(names) != len(initials) {
		t.Fatalf("%d files for %d initials: %v", len(names), len(initials), err)
	}
	for i, name := range names {
		last := ""
		for line := range strings.Lines(files[i]) {
			line = strings.TrimRight(line, "\r\n")
			headword, _, _ := strings.Cut(line, ":")
			key := keyOf(headword)
			switch {
			case !lineForm.MatchString(line):
				t.Errorf("%s: malformed line %q", name.Name(), line)
			case name.Name() != initials[i:i+1]+".txt" || max(strings.IndexByte(initials, key[0]), 0) != i:
				t.Errorf("%s: %s belongs in another file", name.Name(), headword)
			case key <= last:
				t.Errorf("%s: %s comes twice, or out of order (underscores do not count)", name.Name(), headword)
			}
			last = key
		}
	}
}

func TestOtherSpellingsLeadToAList(t *testing.T) {
	lists := map[string]bool{}
	for headword := range Headwords() {
		lists[headword] = true
	}
	for _, text := range files {
		for line := range strings.Lines(text) {
			if e := parseEntry(line); e.sameAs != "" && !lists[e.sameAs] {
				t.Errorf("%s stands for %s, which has no list of its own", e.headword, e.sameAs)
			}
		}
	}
}

func TestListsAreFullAndRepeatNothing(t *testing.T) {
	skipIfShort(t)
	const fewestLinks = 10
	headwords, total := 0, 0
	for headword := range Headwords() {
		links, seen := Of(headword), []string{keyOf(headword)}
		headwords, total = headwords+1, total+len(links)
		if len(links) < fewestLinks {
			t.Errorf("%s has only %d links", headword, len(links))
		}
		for _, link := range links {
			if slices.Contains(seen, keyOf(link.Word)) {
				t.Errorf("%s repeats %s", headword, link.Word)
			}
			seen = append(seen, keyOf(link.Word))
		}
	}
	if headwords < 15_000 || total < 28*headwords {
		t.Errorf("%d headwords with %d links", headwords, total)
	}
}

func TestNoLinkOffends(t *testing.T) {
	skipIfShort(t)
	classes := map[string]tact.Class{}
	classOf := func(word string) tact.Class {
		if _, seen := classes[word]; !seen {
			classes[word] = tact.Of(word)
			if lexicon.Offensive(word) {
				t.Errorf("%s is offensive", word)
			}
		}
		return classes[word]
	}
	for headword := range Headwords() {
		for _, link := range Of(headword) {
			if classOf(headword).Insults(classOf(link.Word)) {
				t.Errorf("the link from %s to %s demeans a people", headword, link.Word)
			}
		}
	}
}
