package lexicon

import (
	"slices"
	"strings"
)

// Paired reports whether two words make a known phrase or compound, in either
// order and as they are or as their base forms: cream and ice, horses and shoe.
func Paired(a, b string) bool {
	for _, x := range withBases(a) {
		for _, y := range withBases(b) {
			if joins(x, y) || joins(y, x) {
				return true
			}
		}
	}
	return false
}

// withBases returns a word and, if it is mainly an inflection, its base forms.
func withBases(word string) []string {
	word = normalize(word)
	if Inflected(word) {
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
	word = normalize(word)
	if strings.Contains(word, "_") {
		return strings.Split(word, "_")
	}
	for _, form := range withBases(word) {
		parts := slices.Collect(find(form).parts().all())
		for at := 1; at < len(form) && len(parts) > 0; at++ {
			left, right := form[:at], form[at:]
			// The table may list only one half, as with snowman.
			listed := slices.Contains(parts, find(left)) || slices.Contains(parts, find(right))
			if listed && findPart(right) != 0 && (findPart(left) != 0 || slices.Contains(particles, left)) {
				return []string{left, right}
			}
		}
	}
	return nil
}
