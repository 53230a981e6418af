package lexicon

import (
	_ "embed"
	"iter"
)

// table is written by store/starter/recipe; docs/starter.md gives its layout.
//
//go:embed lexicon.bin
var table string

const (
	magic         = "CLUELEX1"
	slotsStart    = len(magic) + 4
	referenceSize = 3

	posFlags      = 0x0f
	sayableFlag   = 0x10
	inflectedFlag = 0x20
	offensiveFlag = 0x40
)

// An entry is the offset of a word's record. The zero entry is a word that the
// table lacks; only flags may be called on it.
type entry uint32

// A category is the offset of a category's record.
type category uint32

// A list is the offset of a count that is followed by so many references.
type list[T entry | category] uint32

func reference(at int) uint32 {
	b := table[at : at+referenceSize]
	return uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16
}

// slotCount reads three of the field's four bytes, since references address no more.
func slotCount() uint32 { return reference(len(magic)) }

// hash is 32-bit FNV-1a, inline because hash/fnv would copy the string.
func hash(word string) uint32 {
	h := uint32(2166136261)
	for i := range len(word) {
		h = (h ^ uint32(word[i])) * 16777619
	}
	return h
}

// find looks up a normalized word.
func find(word string) entry {
	slots := slotCount()
	for slot := hash(word) % slots; ; slot = (slot + 1) % slots {
		e := entry(reference(slotsStart + int(slot)*referenceSize))
		if e == 0 || e.word() == word {
			return e
		}
	}
}

func (e entry) flagsAt() entry { return e + 1 + entry(table[e]) }
func (e entry) word() string   { return table[e+1 : e.flagsAt()] }

func (e entry) flags() byte {
	if e == 0 {
		return 0
	}
	return table[e.flagsAt()]
}

func (e entry) bases() list[entry] { return list[entry](e.flagsAt() + 1) }
func (e entry) roots() list[entry] { return list[entry](e.bases().end()) }
func (e entry) parts() list[entry] { return list[entry](e.roots().end()) }

// senses yields the categories directly above each sense, commonest sense first.
func (e entry) senses() iter.Seq[list[category]] {
	return func(yield func(list[category]) bool) {
		at := e.parts().end()
		above := list[category](at + 1)
		for range table[at] {
			if !yield(above) {
				return
			}
			above = list[category](above.end())
		}
	}
}

func (c category) names() list[entry]      { return list[entry](c) }
func (c category) parents() list[category] { return list[category](c.names().end()) }

func (l list[T]) len() int    { return int(table[l]) }
func (l list[T]) end() uint32 { return uint32(l) + 1 + uint32(l.len()*referenceSize) }

func (l list[T]) all() iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := range l.len() {
			if !yield(T(reference(int(l) + 1 + i*referenceSize))) {
				return
			}
		}
	}
}
