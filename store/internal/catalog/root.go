package catalog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"

	"github.com/dgraph-io/badger/v4"

	"github.com/cluedb/cluedb/store/internal/badgerdir"
	"github.com/cluedb/cluedb/store/internal/fault"
)

// Every writer sets the lowest and the highest key. Its SSTable then overlaps all
// others, so closing merges them. Otherwise each short-lived writer would leave a table behind.
const (
	lowestKey = "first"
	logPrefix = "log/"
	recentKey = "recent"
	rootKey   = "root"
)

// A Manifest says where a model's data is.
type Manifest struct {
	Name        string `json:"name"`
	Dimensions  int    `json:"dimensions"`
	Words       int    `json:"words"`
	Indexed     bool   `json:"indexed"`
	ByFrequency bool   `json:"byFrequency"`
	ExactKeys   bool   `json:"exactKeys,omitempty"`
	TextModel   string `json:"textModel,omitempty"`
	HasFields   bool   `json:"hasFields,omitempty"`

	Generation string `json:"generation"`
	// The records LogStart up to LogEnd of the log named Log hold the Pending writes made since the generation.
	Log      string `json:"log"`
	LogStart uint64 `json:"logStart"`
	LogEnd   uint64 `json:"logEnd"`
	Pending  int    `json:"pending"`
	// The records before SegmentsEnd are in segments. The rest, of about LogBytes, are in Badger.
	SegmentsEnd uint64 `json:"segmentsEnd,omitempty"`
	LogBytes    int    `json:"logBytes,omitempty"`
}

// firstInBadger returns the number of the first record that is in neither the generation nor a segment.
func (m Manifest) firstInBadger() uint64 { return max(m.LogStart, m.SegmentsEnd) }

// Compacted returns m with a new generation, which holds the writes up to an earlier state of the model.
func (m Manifest) Compacted(generation string, upTo Manifest) Manifest {
	m.Generation, m.LogStart, m.Pending = generation, upTo.LogEnd, m.Pending-upTo.Pending
	if m.SegmentsEnd <= m.LogStart {
		m.SegmentsEnd, m.LogBytes = 0, max(0, m.LogBytes-upTo.LogBytes)
	}
	return m
}

// The root lists the models. It is one value, so that no model can go missing unnoticed.
//
// A long list is too much to write for each Put. So a writer with many Puts to make sets a second value of the same
// shape, with only the recent manifests, and writes the whole list again before it lets go.
type root struct {
	Commit uint64              `json:"commit"`
	Models map[string]Manifest `json:"models"`

	format int                 // of the stored list
	size   int                 // of the stored list, in bytes
	recent map[string]Manifest // those of Models that are newer than the stored list
	marked bool                // the stored list has models that are marked as dropped
}

func emptyRoot() *root { return &root{Models: map[string]Manifest{}, format: 1} }

// neededFormat returns the oldest format that can hold the models.
func (r *root) neededFormat() int {
	for _, m := range r.Models {
		if m.HasFields || m.SegmentsEnd > m.LogStart {
			return 2
		}
	}
	return 1
}

// readRoot reads an open catalogue, or none for nil.
func (c *Catalog) readRoot(db *badger.DB) (*root, error) {
	r := emptyRoot()
	if db != nil {
		if err := db.View(r.read); err != nil {
			return nil, c.advise(err)
		}
	}
	if err := c.leaveOutMarked(r); err != nil {
		return nil, err
	}
	if head, _ := readHead(c.dir); head > r.Commit {
		return nil, c.advise(fault.Corrupt("the catalogue has lost its last %d commits", head-r.Commit))
	}
	return r, nil
}

func (r *root) read(txn *badger.Txn) error {
	var recent root
	err := badgerdir.Read(txn, rootKey, r.decode)
	if err == nil && r.format > 1 {
		err = badgerdir.ReadJSON(txn, recentKey, &recent)
	}
	if err != nil && !errors.Is(err, badgerdir.ErrNoKey) {
		return err
	}
	if recent.Commit > r.Commit {
		r.Commit, r.recent = recent.Commit, recent.Models
		maps.Copy(r.Models, r.recent)
	}
	return nil
}

// encode puts any format but the first before the JSON. A program that opened the store before its format was raised
// then fails to read the list, rather than write it back without what it does not know.
func (r *root) encode() ([]byte, error) {
	payload, err := json.Marshal(r)
	if r.format > 1 {
		payload = append([]byte(FormatText(r.format)), payload...)
	}
	if len(payload)+crc32.Size >= badgerdir.MaxSmallValue {
		return nil, fmt.Errorf("the store's list of models would exceed %d MiB; use fewer models or shorter names",
			badgerdir.MaxSmallValue>>20)
	}
	r.size = len(payload)
	return payload, err
}

func (r *root) decode(payload []byte) (err error) {
	r.size = len(payload)
	start := max(0, bytes.IndexByte(payload, '{'))
	if start > 0 {
		r.format, err = ParseFormat(string(payload[:start]))
	}
	if err == nil && (json.Unmarshal(payload[start:], r) != nil || r.Models == nil) {
		return fault.Corrupt("the list of models is unreadable")
	}
	return err
}
