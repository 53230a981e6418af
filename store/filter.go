package store

import "github.com/cluedb/cluedb/index"

// A Filter is a set of the words of one snapshot. Making one takes a pass over
// the words, and searches then test it in a step, so keep it for many. A nil
// filter passes every word.
type Filter struct {
	snapshot *Snapshot
	ids      index.Bitset
	size     int
}

// Filter returns the set of words that keep accepts, which it asks in no order.
func (s *Snapshot) Filter(keep func(word string, rank int) bool) *Filter {
	f := s.FilterOf()
	for id, rank := range s.base.ranks {
		if !s.dead.Has(id) && keep(s.base.words.At(id), int(rank)) {
			f.add(id)
		}
	}
	for id := s.deltaStart; id < s.idLimit(); id++ {
		if !s.dead.Has(id) && keep(s.word(id), s.rank(id)) {
			f.add(id)
		}
	}
	return f
}

// FilterOf returns the set of those of the words that the snapshot has.
func (s *Snapshot) FilterOf(words ...string) *Filter {
	f := &Filter{snapshot: s, ids: index.NewBitset(s.idLimit())}
	for _, word := range words {
		if id, ok := s.find(word); ok && !f.ids.Has(id) {
			f.add(id)
		}
	}
	return f
}

// Len returns the number of words in the set, which must not be nil.
func (f *Filter) Len() int { return f.size }

func (f *Filter) add(id int) {
	f.ids.Add(id)
	f.size++
}

// split returns the live rows that pass f, in the base and in the delta.
func (s *Snapshot) split(f *Filter) (inBase, inDelta index.Filter, err error) {
	switch {
	case f == nil:
		inBase.Except, inDelta.Except = s.halves(s.dead)
	case f.snapshot != s:
		err = invalid("the filter was made from another snapshot")
	default:
		inBase.Only, inDelta.Only = s.halves(f.ids)
	}
	return inBase, inDelta, err
}

// halves returns a set of ids as rows of the base and as rows of the delta.
func (s *Snapshot) halves(ids index.Bitset) (inBase, inDelta index.Bitset) {
	return ids, ids[min(len(ids), s.deltaStart/64):]
}

// deadOr returns the ids that are dead or belong to one of the words.
func (s *Snapshot) deadOr(words []string) index.Bitset {
	ids := index.NewBitset(s.idLimit())
	copy(ids, s.dead)
	for _, word := range words {
		if id, ok := s.find(word); ok {
			ids.Add(id)
		}
	}
	return ids
}
