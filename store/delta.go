package store

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/cluedb/cluedb/index"
	"github.com/cluedb/cluedb/store/internal/catalog"
	"github.com/cluedb/cluedb/store/internal/fault"
)

// A delta holds the rows written since a base. It only grows, so successive
// snapshots share its memory and each sees its own length of it.
type delta struct {
	words  []string
	ranks  []uint32
	rows   *index.Rows
	newest *sync.Map // word → *version
}

// A version is one of the rows that a word has had in a delta.
type version struct {
	row   int
	older *version
}

func (d *delta) versions(word string) *version {
	value, _ := d.newest.Load(word)
	newest, _ := value.(*version)
	return newest
}

func (d *delta) find(word string) (row int, ok bool) {
	if len(d.words) == 0 {
		return 0, false
	}
	for v := d.versions(word); v != nil; v = v.older {
		if v.row < len(d.words) {
			return v.row, true
		}
	}
	return 0, false
}

func (d *delta) add(word string, rank int, vector []float32) {
	d.newest.Store(word, &version{len(d.words), d.versions(word)})
	d.words, d.ranks, d.rows = append(d.words, word), append(d.ranks, uint32(rank)), d.rows.Append(vector)
}

// canCatchUp reports whether s, which may be nil, has the generation of m and is not ahead of its log.
func (s *Snapshot) canCatchUp(m catalog.Manifest) bool {
	return s != nil && s.manifest.Generation == m.Generation && s.manifest.LogEnd <= m.LogEnd
}

// catchUp returns s with the writes that the log has gained since. It must be
// called only on the newest snapshot of a delta.
func (s *Snapshot) catchUp(tx *catalog.Tx, m catalog.Manifest) (*Snapshot, error) {
	if s.manifest == m {
		return s, nil
	}
	var changes []change
	err := tx.ReadLog(m, s.manifest.LogEnd, func(record []byte) (err error) {
		changes, err = decodeChanges(changes, record, m.Dimensions)
		return err
	})
	if err != nil {
		return nil, err
	}
	next := *s
	next.manifest = m
	copiedDead := false
	for _, c := range changes {
		rank := next.nextRank
		if id, ok := next.find(c.word); ok {
			if !copiedDead {
				next.dead, copiedDead = index.NewBitset(s.idLimit()+len(changes)), true
				copy(next.dead, s.dead)
			}
			next.dead.Add(id)
			rank = next.rank(id)
		}
		if !c.delete {
			next.delta.add(c.word, rank, c.vector)
			next.nextRank = max(next.nextRank, rank+1)
		}
	}
	return &next, nil
}

// A Batch collects writes for [Model.Batch], which validates them.
type Batch struct{ changes []change }

// Put adds a [Model.Put] to the batch. It copies the vector.
func (b *Batch) Put(word string, vector []float32) {
	b.changes = append(b.changes, change{word: word, vector: slices.Clone(vector)})
}

// Delete adds a [Model.Delete] to the batch.
func (b *Batch) Delete(word string) { b.changes = append(b.changes, change{word: word, delete: true}) }

type change struct {
	word   string
	vector []float32
	delete bool
}

// sizeAfter validates changes, and returns how many words they would leave.
func (s *Snapshot) sizeAfter(changes []change) (int, error) {
	size, present := s.Len(), make(map[string]bool, len(changes))
	for _, c := range changes {
		exists, changed := present[c.word]
		if !changed {
			_, exists = s.find(c.word)
		}
		present[c.word] = !c.delete
		if c.delete {
			size--
			if !exists {
				return 0, notFound(c.word)
			}
			continue
		}
		if err := validateWord(c.word); err != nil {
			return 0, err
		}
		if err := index.Validate(c.vector, s.Dimensions()); err != nil {
			return 0, fmt.Errorf("%.40q: %w", c.word, err)
		}
		if !exists {
			size++
		}
	}
	return size, validateSize(size)
}

// In the log, a change is a uint16 with the length of its word and this flag,
// the word, and unless it is a deletion the vector.
const deleteFlag = 1 << 15

func encodeChanges(changes []change) (records [][]byte) {
	var record []byte
	for _, c := range changes {
		if len(record)+2+len(c.word)+4*len(c.vector) > catalog.MaxRecord {
			records, record = append(records, record), nil
		}
		header := uint16(len(c.word))
		if c.delete {
			header |= deleteFlag
		}
		record = append(binary.LittleEndian.AppendUint16(record, header), c.word...)
		record, _ = binary.Append(record, binary.LittleEndian, c.vector) // It cannot fail for floats.
	}
	return append(records, record)
}

func decodeChanges(changes []change, record []byte, dims int) ([]change, error) {
	for len(record) >= 2 {
		header := binary.LittleEndian.Uint16(record)
		c := change{delete: header&deleteFlag != 0}
		if !c.delete {
			c.vector = make([]float32, dims)
		}
		wordEnd := 2 + int(header&^deleteFlag)
		if len(record) < wordEnd+4*len(c.vector) {
			break
		}
		c.word, record = string(record[2:wordEnd]), record[wordEnd:]
		for i := range c.vector {
			c.vector[i], record = math.Float32frombits(binary.LittleEndian.Uint32(record)), record[4:]
		}
		changes = append(changes, c)
	}
	if len(record) > 0 {
		return nil, fault.Corrupt("a logged write is cut short")
	}
	return changes, nil
}
