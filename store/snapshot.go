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
	schema     schema
}

// An Entry is a word with its rank, vector and fields. Rank 1 is the first row that was
// imported. A word keeps its rank until it is deleted, which leaves a gap.
type Entry struct {
	Word   string
	Rank   int
	Vector []float32
	Fields Fields `json:",omitzero"`
}

// newSnapshot returns the model m as it was before its log.
func newSnapshot(m catalog.Manifest, b *base) *Snapshot {
	m.Words, m.LogEnd, m.Pending = b.rows.Len(), m.LogStart, 0
	return &Snapshot{
		manifest: m, base: b, nextRank: b.nextRank, schema: b.schema,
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

// Fields returns the fields of a word, or none if the snapshot lacks it. Unlike Get, it copies nothing.
func (s *Snapshot) Fields(word string) Fields {
	if id, ok := s.find(word); ok {
		return s.fields(id)
	}
	return Fields{}
}

// Columns lists the model's fields, in the order that they were first written.
func (s *Snapshot) Columns() []Column { return slices.Clone(s.schema) }

// Entries yields every entry, in order of rank.
func (s *Snapshot) Entries() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for id := range s.ids() {
			if !yield(s.entry(id)) {
				return
			}
		}
	}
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

func (s *Snapshot) fields(id int) Fields {
	switch {
	case id >= s.deltaStart:
		return s.delta.fields[id-s.deltaStart]
	case s.base.fields != nil:
		return s.base.fields[id]
	}
	return Fields{}
}

func (s *Snapshot) vector(dst []float32, id int) []float32 {
	if id < s.deltaStart {
		return s.base.rows.Vector(dst, id)
	}
	return s.delta.rows.Vector(dst, id-s.deltaStart)
}

func (s *Snapshot) entry(id int) Entry {
	return Entry{Word: s.word(id), Rank: s.rank(id), Vector: s.vector(nil, id), Fields: s.fields(id)}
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
