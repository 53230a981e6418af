package lexicon

import "slices"

// A Hypernym is a category above a word.
type Hypernym struct {
	// Word names the category. A category of several names is listed under each.
	Word string
	// Steps counts the levels up to the category; the one directly above is 1.
	Steps int
	// Sense is the noun or verb sense that the category is above; 0 is the commonest.
	Sense int
}

// Hypernyms returns the categories of which word is a kind (horse: equine,
// mammal, animal) or an instance (sweden: country), ordered by sense and then
// by steps. A name is listed once for each sense that leads to it, at its
// fewest steps. An inflection has the categories of its base form.
func Hypernyms(word string) []Hypernym {
	word = normalize(word)
	e := find(word)
	own := hypernymsOf(e)
	if len(own) > 0 && e.flags()&inflectedFlag == 0 {
		return own
	}
	for _, base := range Bases(word) {
		if inherited := hypernymsOf(find(base)); len(inherited) > 0 {
			return inherited
		}
	}
	return own
}

func hypernymsOf(e entry) []Hypernym {
	if e == 0 {
		return nil
	}
	var found []Hypernym
	sense := 0
	for above := range e.senses() {
		found = appendSense(found, e, above, sense)
		sense++
	}
	return found
}

// appendSense climbs breadth first, so that each name is met at its fewest steps.
func appendSense(found []Hypernym, e entry, above list[category], sense int) []Hypernym {
	const usual = 32 // Up to this many stay off the heap.
	named := append(make([]entry, 0, usual), e)
	queue := slices.AppendSeq(make([]category, 0, usual), above.all())
	for next, steps := 0, 1; next < len(queue); steps++ {
		for levelEnd := len(queue); next < levelEnd; next++ {
			for name := range queue[next].names().all() {
				if !slices.Contains(named, name) {
					named = append(named, name)
					found = append(found, Hypernym{Word: name.word(), Steps: steps, Sense: sense})
				}
			}
			for parent := range queue[next].parents().all() {
				if !slices.Contains(queue, parent) {
					queue = append(queue, parent)
				}
			}
		}
	}
	return found
}
