// Package editdist finds the edit distance between words, for searching a whole vocabulary for a misspelled one.
// An edit inserts, deletes or replaces a letter, or swaps two adjacent letters. Case is ignored.
package editdist

import (
	"math/bits"
	"strings"
	"unicode"

	"github.com/hbollon/go-edlib"
)

// A Word is a word with its length and its set of letters, which rule out most pairs without comparing them.
type Word struct {
	text    string
	length  int
	letters uint64
}

// Prepare makes a Word, which can be compared with any number of others.
func Prepare(text string) Word {
	w := Word{text: text}
	for _, r := range text {
		w.length++
		w.letters |= 1 << (unicode.ToLower(r) % 64)
	}
	return w
}

// Within returns the number of edits between two words, and reports false if it is more than limit.
// It takes quadratic time for a pair that is not ruled out, so callers should bound the length of one word.
func Within(a, b Word, limit int) (edits int, ok bool) {
	onlyInA, onlyInB := bits.OnesCount64(a.letters&^b.letters), bits.OnesCount64(b.letters&^a.letters)
	if max(a.length-b.length, b.length-a.length, onlyInA, onlyInB) > limit {
		return 0, false
	}
	edits = edlib.OSADamerauLevenshteinDistance(strings.ToLower(a.text), strings.ToLower(b.text))
	return edits, edits <= limit
}
