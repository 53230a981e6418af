package store

import (
	"encoding/binary"
	"fmt"
	"math"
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
	fields []Fields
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

func (d *delta) add(c change, rank int) {
	d.newest.Store(c.word, &version{len(d.words), d.versions(c.word)})
	d.words, d.ranks = append(d.words, c.word), append(d.ranks, uint32(rank))
	d.fields, d.rows = append(d.fields, c.fields), d.rows.Append(c.vector)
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
	changes, err := s.readChanges(tx.ReadLog, m)
	if err != nil {
		return nil, err
	}
	return s.apply(changes, m)
}

// A logReader is the catalogue's ReadLog or ReadSegments.
type logReader func(m catalog.Manifest, from uint64, use func(record []byte) error) error

// readChanges returns the writes in the log of m that s lacks.
func (s *Snapshot) readChanges(read logReader, m catalog.Manifest) (changes []change, err error) {
	err = read(m, s.manifest.LogEnd, func(record []byte) (err error) {
		changes, err = decodeChanges(changes, record, m.Dimensions)
		return err
	})
	return changes, err
}

// apply returns s with changes, which bring it to the end of the log of m.
func (s *Snapshot) apply(changes []change, m catalog.Manifest) (_ *Snapshot, err error) {
	next := *s
	next.manifest = m
	// This can fail, so it comes before anything is added to the shared delta.
	for _, c := range changes {
		next.schema, err = next.schema.with(c.fields)
		if err != nil {
			return nil, fault.Corrupt("a logged write: %s", err.Error())
		}
	}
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
			next.delta.add(c, rank)
			next.nextRank = max(next.nextRank, rank+1)
		}
	}
	return &next, nil
}

// A change is one write, as the log holds it.
type change struct {
	word   string
	vector []float32
	fields Fields
	delete bool
}

func (c change) validate(dims int) error {
	if err := validateWord(c.word); err != nil || c.delete {
		return err
	}
	if err := index.Validate(c.vector, dims); err != nil {
		return fmt.Errorf("%.40q: %w", c.word, err)
	}
	return nil
}

// In the log, a change is a uint16 with the length of its word and these flags, the word,
// the vector unless it is a deletion, and any fields after a uint32 with their length.
const (
	deleteFlag = 1 << 15
	fieldsFlag = 1 << 14
)

func encodeChanges(changes []change) (records [][]byte) {
	var record []byte
	for _, c := range changes {
		if len(record) > 0 && len(record)+6+len(c.word)+4*len(c.vector)+len(c.fields.encoded) > catalog.MaxRecord {
			records, record = append(records, record), nil
		}
		header := uint16(len(c.word))
		if c.delete {
			header |= deleteFlag
		}
		if c.fields != (Fields{}) {
			header |= fieldsFlag
		}
		record = append(binary.LittleEndian.AppendUint16(record, header), c.word...)
		record, _ = binary.Append(record, binary.LittleEndian, c.vector) // It cannot fail for floats.
		if header&fieldsFlag != 0 {
			record = binary.LittleEndian.AppendUint32(record, uint32(len(c.fields.encoded)))
			record = append(record, c.fields.encoded...)
		}
	}
	return append(records, record)
}

func decodeChanges(changes []change, record []byte, dims int) (_ []change, err error) {
	cutShort := func() error { return fault.Corrupt("a logged write is cut short") }
	for len(record) > 0 {
		if len(record) < 2 {
			return nil, cutShort()
		}
		header := binary.LittleEndian.Uint16(record)
		c := change{delete: header&deleteFlag != 0}
		if !c.delete {
			c.vector = make([]float32, dims)
		}
		wordEnd := 2 + int(header&^(deleteFlag|fieldsFlag))
		if len(record) < wordEnd+4*len(c.vector) {
			return nil, cutShort()
		}
		c.word, record = string(record[2:wordEnd]), record[wordEnd:]
		for i := range c.vector {
			c.vector[i], record = math.Float32frombits(binary.LittleEndian.Uint32(record)), record[4:]
		}
		if header&fieldsFlag != 0 {
			c.fields, record, err = cutFields(record)
			if err != nil {
				return nil, err
			}
		}
		if err := c.validate(dims); err != nil {
			return nil, fault.Corrupt("a logged write: %s", err.Error())
		}
		changes = append(changes, c)
	}
	return changes, nil
}

// cutFields splits off fields that follow a uint32 with their length.
func cutFields(data []byte) (f Fields, rest []byte, err error) {
	if len(data) < 4 || uint64(binary.LittleEndian.Uint32(data)) > uint64(len(data)-4) {
		return f, nil, fault.Corrupt("a record's fields are cut short")
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	f, err = decodeFields(string(data[4:end]))
	return f, data[end:], err
}
