package lexicon

import (
	"slices"
	"strings"
	"sync"
)

// Related reports whether one word would be an illegal clue for the other:
// they are the same word, forms of one word (by spelling, inflection or
// derivation), or one is a compound or phrase that holds a form of the other.
// Letters shared by accident do not count (ear, year), nor does a part that two
// compounds share (snowman, fireman). Doubtful pairs count as related.
func Related(a, b string) bool {
	return FamilyOf(a).Related(FamilyOf(b))
}

// A Family is a word with its look-ups done, for comparing it with many others.
// The zero Family is related to nothing.
type Family struct {
	// members holds the roots (the word and those that it is a form of), then
	// the parts (the words that it holds, and their roots).
	members []member
	roots   int
	// Each member sets one bit, so that most pairs are told apart without a loop.
	rootBits, memberBits uint64
}

// A member identifies a word: by its entry or, above every entry, by its hash.
type member uint64

func (m member) bit() uint64 { return 1 << (m * 0x9e3779b97f4a7c15 >> 58) }

// FamilyOf prepares word for [Family.Related].
func FamilyOf(word string) Family {
	word = normalize(word)
	f := Family{members: make([]member, 0, 8)}
	if strings.Contains(word, "_") {
		f.addPhrase(strings.Split(word, "_"))
	} else if word != "" {
		f.addWord(word, asRoot)
	}
	return f
}

// Related is [Related] for the words of f and g.
func (f Family) Related(g Family) bool {
	if f.rootBits&g.memberBits|g.rootBits&f.memberBits == 0 {
		return false
	}
	return overlap(f.members[:f.roots], g.members) || overlap(g.members[:g.roots], f.members)
}

// SharesPart reports whether the words of f and g are compounds or phrases with a
// part in common, as horseshoe and snowshoe are.
func (f Family) SharesPart(g Family) bool {
	return f.memberBits&g.memberBits != 0 && overlap(f.members[f.roots:], g.members[g.roots:])
}

func overlap(a, b []member) bool {
	for _, m := range a {
		if slices.Contains(b, m) {
			return true
		}
	}
	return false
}

// A role says whether a word joins a family as a root or as a part.
type role bool

const (
	asRoot role = true
	asPart role = false
)

func (f *Family) add(m member, as role) {
	f.members = append(f.members, m)
	f.memberBits |= m.bit()
	if as == asRoot {
		last := len(f.members) - 1
		f.members[f.roots], f.members[last] = m, f.members[f.roots]
		f.roots++
		f.rootBits |= m.bit()
	}
}

func (f *Family) addEntry(e entry, as role) {
	f.addWithHead(e, as)
	for root := range e.roots().all() {
		f.addWithHead(root, as)
	}
	for part := range e.parts().all() {
		f.add(member(part), asPart)
	}
}

func (f *Family) addWithHead(e entry, as role) {
	f.add(member(e), as)
	if head, ok := heads()[e]; ok {
		f.add(member(head), as)
	}
}

func (f *Family) addWord(word string, as role) {
	if e := find(word); e != 0 {
		f.addEntry(e, as)
	} else {
		f.addUnknown(word, as)
	}
}

// addPhrase makes a phrase the same word as its parts run together, so that
// "ice creams" is a form of "icecream" and "ice cream cone" holds it.
func (f *Family) addPhrase(words []string) {
	last := len(words) - 1
	start := strings.Join(words[:last], "")
	f.addSpelling(start+words[last], asRoot)
	if e := find(words[last]); e != 0 {
		for root := range e.roots().all() {
			f.addSpelling(start+root.word(), asRoot)
		}
	}
	for _, stem := range stems(words[last], suffixes) {
		f.addSpelling(start+stem, asRoot)
	}
	for i, word := range words {
		f.addWord(word, asPart)
		if i > 0 && len(words) > 2 {
			f.addSpelling(words[i-1]+word, asPart)
		}
	}
}

// Old derivations change the vowel, and WordNet links only some of them.
const irregularFamilies = `
	death dead die, life live alive, birth born, blood bleed, food feed, heat hot, song sing, speech speak,
	length long, strength strong, width wide, breadth broad, depth deep, height high, youth young,
	theft thief, proof prove, loss lose, sale sell, tale tell, gift give, flight fly, sight see,
	thought think, choice choose, gold gild, ice icy, pride proud, anger angry, hunger hungry, die dice`

// heads maps the later words of each irregular family to its first.
var heads = sync.OnceValue(func() map[entry]entry {
	heads := map[entry]entry{}
	for family := range strings.SplitSeq(irregularFamilies, ",") {
		words := strings.Fields(family)
		for _, word := range words[1:] {
			heads[find(word)] = find(words[0])
		}
	}
	return heads
})
