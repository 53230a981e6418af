package store

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/cluedb/cluedb/index"
	"github.com/cluedb/cluedb/store/internal/catalog"
)

// A Snapshot is a model at one moment. It never changes, and needs no closing.
type Snapshot struct {
	// A row's id is its place in the base, or deltaStart plus its place in the
	// delta. deltaStart is a multiple of 64, so a set of ids splits by slicing.
	manifest   catalog.Manifest
	base       *base
	delta      delta
	deltaStart int
	dead       index.Bitset // ids of rows that were deleted or overwritten
	nextRank   int
}

// An Entry is a word with its rank and vector. Rank 1 is the first row that was
// imported. A word keeps its rank until it is deleted, which leaves a gap.
type Entry struct {
	Word   string
	Rank   int
	Vector []float32
}

// newSnapshot returns the model m as it was before its log.
func newSnapshot(m catalog.Manifest, b *base) *Snapshot {
	m.Words, m.LogEnd, m.Pending = b.rows.Len(), m.LogStart, 0
	return &Snapshot{
		manifest: m, base: b, nextRank: b.nextRank,
		delta:      delta{rows: index.NewRows(m.Dimensions), newest: new(sync.Map)},
		deltaStart: (b.rows.Len() + 63) / 64 * 64,
	}
}

// Info describes the model. It is not Indexed if its graph turned out to be damaged; [Model.Reindex] repairs that.
func (s *Snapshot) Info() Info {
	info := infoOf(s.manifest)
	info.Indexed = s.base.graph != nil
	return info
}

// Len returns the number of words.
func (s *Snapshot) Len() int { return s.manifest.Words }

// Dimensions returns the width of the vectors.
func (s *Snapshot) Dimensions() int { return s.manifest.Dimensions }

// Get returns a word's entry, with a copy of the vector exactly as it was stored.
func (s *Snapshot) Get(word string) (Entry, bool) {
	id, ok := s.find(word)
	if !ok {
		return Entry{}, false
	}
	return s.entry(id), true
}

// Words yields each word and its rank, in order of rank.
func (s *Snapshot) Words() iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for id := range s.ids() {
			if !yield(s.word(id), s.rank(id)) {
				return
			}
		}
	}
}

// All yields each word and a copy of its vector, in order of rank.
func (s *Snapshot) All() iter.Seq2[string, []float32] {
	return func(yield func(string, []float32) bool) {
		for id := range s.ids() {
			if !yield(s.word(id), s.vector(nil, id)) {
				return
			}
		}
	}
}

// WithPrefix yields the entries whose words start with prefix, in order of their
// bytes. It takes a pass over all the words.
func (s *Snapshot) WithPrefix(prefix string) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		var ids []int
		for id := range s.ids() {
			if strings.HasPrefix(s.word(id), prefix) {
				ids = append(ids, id)
			}
		}
		slices.SortFunc(ids, func(a, b int) int { return strings.Compare(s.word(a), s.word(b)) })
		for _, id := range ids {
			if !yield(s.entry(id)) {
				return
			}
		}
	}
}

func (s *Snapshot) idLimit() int { return s.deltaStart + len(s.delta.words) }

func (s *Snapshot) find(word string) (id int, ok bool) {
	id, ok = s.delta.find(word)
	if ok {
		id += s.deltaStart
	} else {
		id, ok = s.base.words.Find(word)
	}
	return id, ok && !s.dead.Has(id)
}

func (s *Snapshot) word(id int) string {
	if id < s.deltaStart {
		return s.base.words.At(id)
	}
	return s.delta.words[id-s.deltaStart]
}

func (s *Snapshot) rank(id int) int {
	if id < s.deltaStart {
		return int(s.base.ranks[id])
	}
	return int(s.delta.ranks[id-s.deltaStart])
}

func (s *Snapshot) vector(dst []float32, id int) []float32 {
	if id < s.deltaStart {
		return s.base.rows.Vector(dst, id)
	}
	return s.delta.rows.Vector(dst, id-s.deltaStart)
}

func (s *Snapshot) entry(id int) Entry {
	return Entry{Word: s.word(id), Rank: s.rank(id), Vector: s.vector(nil, id)}
}

// ids yields the live rows in order of rank.
func (s *Snapshot) ids() iter.Seq[int] {
	return func(yield func(int) bool) {
		var written []int
		for id := s.deltaStart; id < s.idLimit(); id++ {
			if !s.dead.Has(id) {
				written = append(written, id)
			}
		}
		slices.SortFunc(written, func(a, b int) int { return cmp.Compare(s.rank(a), s.rank(b)) })
		for next := 0; next < len(s.base.ranks) || len(written) > 0; {
			id := next
			if len(written) > 0 && (next == len(s.base.ranks) || s.rank(written[0]) < s.rank(next)) {
				id, written = written[0], written[1:]
			} else {
				next++
			}
			if !s.dead.Has(id) && !yield(id) {
				return
			}
		}
	}
}

// A Filter is a set of the words of one snapshot. Making one takes a pass over the words, and testing it takes constant
// time, so reuse it across searches. A nil filter passes every word.
type Filter struct {
	snapshot *Snapshot
	ids      index.Bitset
	size     int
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
