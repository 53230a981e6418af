package lexicon

import (
	"slices"
	"strings"
)

// Paired reports whether two words make a known phrase or compound, in either
// order and as they are or as their base forms: cream and ice, horses and shoe.
func Paired(a, b string) bool {
	for _, x := range readings(a) {
		for _, y := range readings(b) {
			if joins(x, y) || joins(y, x) {
				return true
			}
		}
	}
	return false
}

// readings returns a word and, if it is mainly an inflection, its base forms.
func readings(word string) []string {
	if word = normalize(word); Inflected(word) {
		return append(Bases(word), word)
	}
	return []string{word}
}

func joins(first, second string) bool {
	if find(first+"_"+second) != 0 {
		return true
	}
	compound := find(first + second)
	return compound != 0 && slices.Contains(slices.Collect(compound.parts().all()), find(second))
}

// particles start many compounds, but the table records no function word as a part.
var particles = []string{"under", "over", "out", "up", "down"}

// Parts returns the words of a phrase, or the two that a compound is spelled with:
// horse and shoe for "horseshoes". It returns nil for any other word.
func Parts(word string) []string {
	if word = normalize(word); strings.Contains(word, "_") {
		return strings.Split(word, "_")
	}
	for _, reading := range readings(word) {
		parts := slices.Collect(find(reading).parts().all())
		for at := 1; at < len(reading) && len(parts) > 0; at++ {
			left, right := reading[:at], reading[at:]
			// The table may vouch for only one half, as with snowman.
			vouched := slices.Contains(parts, find(left)) || slices.Contains(parts, find(right))
			if vouched && findPart(right) != 0 && (findPart(left) != 0 || slices.Contains(particles, left)) {
				return []string{left, right}
			}
		}
	}
	return nil
}
