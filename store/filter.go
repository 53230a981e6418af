package store

import (
	"math/bits"
	"sync/atomic"

	"github.com/cluedb/cluedb/index"
)

// A Filter is a set of the words of one snapshot. Making one takes a pass over the words, and testing it takes constant
// time, so reuse it across searches. A nil filter passes every word.
type Filter struct {
	snapshot *Snapshot
	ids      index.Bitset
	size     int
	cache    index.FilterCache // for the base
}

// Filter returns the set of words that keep accepts, which is called in no particular order.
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
		inBase.Except, inDelta.Except = s.splitIDs(s.dead)
	case f.snapshot != s:
		err = invalid("the filter was made from another snapshot")
	default:
		inBase.Only, inDelta.Only = s.splitIDs(f.ids)
	}
	return inBase, inDelta, err
}

// splitIDs returns a set of ids as rows of the base and as rows of the delta.
func (s *Snapshot) splitIDs(ids index.Bitset) (inBase, inDelta index.Bitset) {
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

// A Predicate selects records for [SearchOptions.Where]. Unlike a [Filter] it stays valid across
// writes. It remembers its answers for the model that it was last used on, so keep it and
// reuse it: after a write it looks only at the records that are not yet compacted. It keeps the
// last snapshot that it was used on in memory.
type Predicate struct {
	keep func(key string, fields Fields) bool
	last atomic.Pointer[answers]
}

// answers is what a predicate said of one snapshot.
type answers struct {
	inBase index.Bitset // dead rows too
	filter *Filter
}

// Where returns a predicate. keep must always give the same answer for the same record, and
// may be called from several goroutines at once.
func Where(keep func(key string, fields Fields) bool) *Predicate { return &Predicate{keep: keep} }

// FilterWhere returns the set of the snapshot's records that a predicate accepts.
func (s *Snapshot) FilterWhere(p *Predicate) *Filter {
	last := p.last.Load()
	if last != nil && last.filter.snapshot == s {
		return last.filter
	}
	now := &answers{filter: s.FilterOf()}
	if last != nil && last.filter.snapshot.base == s.base {
		now.inBase = last.inBase
	} else {
		now.inBase = index.NewBitset(len(s.base.ranks))
		for id := range s.base.ranks {
			if p.keep(s.word(id), s.fields(id)) {
				now.inBase.Add(id)
			}
		}
	}
	f := now.filter
	for i, block := range now.inBase {
		if i < len(s.dead) {
			block &^= s.dead[i]
		}
		f.ids[i] = block
		f.size += bits.OnesCount64(block)
	}
	for id := s.deltaStart; id < s.idLimit(); id++ {
		if !s.dead.Has(id) && p.keep(s.word(id), s.fields(id)) {
			f.add(id)
		}
	}
	p.last.Store(now)
	return f
}
