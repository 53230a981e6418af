package catalog

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dgraph-io/badger/v4"

	"github.com/cluedb/cluedb/store/internal/badgerdir"
	"github.com/cluedb/cluedb/store/internal/fault"
)

// Every commit writes the lowest and the highest key. Its SSTable then overlaps all
// others, so closing merges them. Otherwise each short-lived writer would leave a table behind.
const (
	lowestKey = "first"
	logPrefix = "log/"
	rootKey   = "root"
)

// MaxRecord is the most bytes in one record of a log, unless it holds a single write.
const MaxRecord = 256 << 10

// A Manifest says where a model's data is.
type Manifest struct {
	Name        string `json:"name"`
	Dimensions  int    `json:"dimensions"`
	Words       int    `json:"words"`
	Indexed     bool   `json:"indexed"`
	ByFrequency bool   `json:"byFrequency"`
	ExactKeys   bool   `json:"exactKeys,omitempty"`
	TextModel   string `json:"textModel,omitempty"`

	Generation string `json:"generation"`
	// The records LogStart up to LogEnd of the log named Log hold the Pending writes made since the generation.
	Log      string `json:"log"`
	LogStart uint64 `json:"logStart"`
	LogEnd   uint64 `json:"logEnd"`
	Pending  int    `json:"pending"`
}

// The root is one value, so that no model can go missing unnoticed.
type root struct {
	Commit uint64              `json:"commit"`
	Models map[string]Manifest `json:"models"`
}

// A Tx is a view of the catalogue. Changes to it last only in [Catalog.Update].
type Tx struct {
	catalog  *Catalog
	txn      *badger.Txn // nil before the store's first write
	root     root
	appended []record
	obsolete []string
	format   int // that the changes need
}

type record struct {
	key     string
	payload []byte
}

func (c *Catalog) run(db *badger.DB, do func(*Tx) error) error {
	tx := &Tx{catalog: c, root: root{Models: map[string]Manifest{}}}
	if db != nil {
		tx.txn = db.NewTransaction(false)
		defer tx.txn.Discard()
		if err := badgerdir.ReadJSON(tx.txn, rootKey, &tx.root); err != nil && !errors.Is(err, badgerdir.ErrNoKey) {
			return c.advise(err)
		}
	}
	if c.dir != "" && c.writer == nil {
		if head, _ := readHead(c.dir); head > tx.root.Commit {
			return c.advise(fault.Corrupt("the catalogue has lost its last %d commits", head-tx.root.Commit))
		}
	}
	return do(tx)
}

// Commit returns the number of the commit that the transaction sees.
func (tx *Tx) Commit() uint64 { return tx.root.Commit }

// Models returns the manifests, by name.
func (tx *Tx) Models() []Manifest {
	byName := func(a, b Manifest) int { return strings.Compare(a.Name, b.Name) }
	return slices.SortedFunc(maps.Values(tx.root.Models), byName)
}

// Model returns the manifest of one model.
func (tx *Tx) Model(name string) (Manifest, bool) {
	m, ok := tx.root.Models[name]
	return m, ok
}

// Set adds or replaces a manifest.
func (tx *Tx) Set(m Manifest) { tx.root.Models[m.Name] = m }

// RequireFormat makes the commit raise the store's format to this version first.
func (tx *Tx) RequireFormat(version int) { tx.format = max(tx.format, version) }

// Delete removes a manifest.
func (tx *Tx) Delete(name string) { delete(tx.root.Models, name) }

func logKey(log string, record uint64) string {
	return fmt.Sprintf("%s%s/%016x", logPrefix, log, record)
}

// ReadLog passes a model's records, starting at from, to use, which must not keep them.
func (tx *Tx) ReadLog(m Manifest, from uint64, use func(record []byte) error) error {
	for record := from; record < m.LogEnd; record++ {
		if err := badgerdir.Read(tx.txn, logKey(m.Log, record), use); err != nil {
			return tx.catalog.advise(err)
		}
	}
	return nil
}

// Append adds records to the end of m's log, and sets m.
func (tx *Tx) Append(m Manifest, records [][]byte) {
	for _, payload := range records {
		tx.appended = append(tx.appended, record{logKey(m.Log, m.LogEnd), payload})
		m.LogEnd++
	}
	tx.Set(m)
}

func (tx *Tx) appendedBytes() (n int64) {
	const rootAndKeys = 512
	for _, r := range tx.appended {
		n += int64(len(r.payload))
	}
	return n + int64(rootAndKeys*len(tx.root.Models))
}

// DropObsoleteRecords deletes the records that no manifest, as it was committed,
// refers to. Call it in a transaction that changes nothing else.
func (tx *Tx) DropObsoleteRecords() {
	models := tx.Models()
	keys := tx.txn.NewIterator(badger.IteratorOptions{Prefix: []byte(logPrefix)})
	defer keys.Close()
	for keys.Rewind(); keys.Valid(); keys.Next() {
		key := string(keys.Item().Key())
		inUse := func(m Manifest) bool {
			return strings.HasPrefix(key[len(logPrefix):], m.Log) && logKey(m.Log, m.LogStart) <= key &&
				key < logKey(m.Log, m.LogEnd)
		}
		if !slices.ContainsFunc(models, inUse) {
			tx.obsolete = append(tx.obsolete, key)
		}
	}
}

// commit may need several of Badger's transactions. It is atomic all the same,
// since records count only once the root, written last, refers to them.
func (tx *Tx) commit(db *badger.DB) error {
	var steps []func(*badger.Txn) error
	for _, key := range tx.obsolete {
		steps = append(steps, func(txn *badger.Txn) error { return txn.Delete([]byte(key)) })
	}
	for _, r := range tx.appended {
		steps = append(steps, func(txn *badger.Txn) error { return badgerdir.Write(txn, r.key, r.payload) })
	}
	tx.root.Commit++
	steps = append(steps,
		func(txn *badger.Txn) error { return txn.Set([]byte(lowestKey), nil) },
		func(txn *badger.Txn) error { return badgerdir.WriteJSON(txn, rootKey, tx.root) })

	tx.txn.Discard() // An open reader would make Badger keep the old versions.
	for len(steps) > 0 {
		err := db.Update(func(txn *badger.Txn) error {
			for done := 0; len(steps) > 0; steps, done = steps[1:], done+1 {
				err := steps[0](txn)
				if errors.Is(err, badger.ErrTxnTooBig) && done > 0 {
					break
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
