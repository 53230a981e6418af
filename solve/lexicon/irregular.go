package lexicon

import (
	"strings"
	"sync"
)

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
