package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dgraph-io/badger/v4"

	"github.com/cluedb/cluedb/store/internal/badgerdir"
)

// MaxRecord is the most bytes in one record of a log, unless it holds a single write.
const MaxRecord = 256 << 10

// A Tx is a view of the catalogue. Changes to it last only in [Catalog.Update].
type Tx struct {
	catalog *Catalog
	db      *badger.DB // nil before the store's first write
	root    *root      // as committed

	models   map[string]Manifest // a copy of the root's, once one is set or deleted
	extended Manifest            // the model that records are appended to, as it was before them
	records  [][]byte
}

func (tx *Tx) current() map[string]Manifest {
	if tx.models != nil {
		return tx.models
	}
	return tx.root.Models
}

func (tx *Tx) editable() map[string]Manifest {
	if tx.models == nil {
		tx.models = maps.Clone(tx.root.Models)
	}
	return tx.models
}

// Commit returns the number of the commit that the transaction sees, or 0 if a later commit could
// have the same: a release that knows no marks does not count them.
func (tx *Tx) Commit() uint64 {
	if tx.root.marked {
		return 0
	}
	return tx.root.Commit
}

// Len returns the number of models.
func (tx *Tx) Len() int { return len(tx.current()) }

// Models returns the manifests, by name.
func (tx *Tx) Models() []Manifest {
	models, sorted := tx.current(), make([]Manifest, 0, tx.Len())
	for _, name := range slices.Sorted(maps.Keys(models)) {
		sorted = append(sorted, models[name])
	}
	return sorted
}

// Generations returns the set of the models' generations.
func (tx *Tx) Generations() map[string]bool {
	generations := make(map[string]bool, tx.Len())
	for _, m := range tx.current() {
		generations[m.Generation] = true
	}
	return generations
}

// Model returns the manifest of one model.
func (tx *Tx) Model(name string) (Manifest, bool) {
	m, ok := tx.current()[name]
	return m, ok
}

// Set adds or replaces a manifest.
func (tx *Tx) Set(m Manifest) { tx.editable()[m.Name] = m }

// Delete removes a manifest.
func (tx *Tx) Delete(name string) { delete(tx.editable(), name) }

// Append makes the commit add records to the end of m's log, and set m. It must be the transaction's only change.
func (tx *Tx) Append(m Manifest, records [][]byte) { tx.extended, tx.records = m, records }

func logKey(log string, record uint64) string {
	return fmt.Sprintf("%s%s/%016x", logPrefix, log, record)
}

// ReadLog passes a model's records, starting at from, to use, which must not keep them.
func (tx *Tx) ReadLog(m Manifest, from uint64, use func(record []byte) error) error {
	if err := tx.catalog.ReadSegments(m, from, use); err != nil {
		return err
	}
	from = max(from, m.SegmentsEnd)
	if from >= m.LogEnd {
		return nil
	}
	txn := tx.db.NewTransaction(false)
	defer txn.Discard()
	for record := from; record < m.LogEnd; record++ {
		if err := badgerdir.Read(txn, logKey(m.Log, record), use); err != nil {
			return tx.catalog.advise(err)
		}
	}
	return nil
}

// byLog returns the manifests by the names of their logs.
func (r *root) byLog() map[string]Manifest {
	logs := make(map[string]Manifest, len(r.Models))
	for _, m := range r.Models {
		logs[m.Log] = m
	}
	return logs
}

// obsoleteRecords lists the keys of the records in db that no manifest refers to.
func (r *root) obsoleteRecords(db *badger.DB) (obsolete []string) {
	txn, logs := db.NewTransaction(false), r.byLog()
	defer txn.Discard()
	keys := txn.NewIterator(badger.IteratorOptions{Prefix: []byte(logPrefix)})
	defer keys.Close()
	for keys.Rewind(); keys.Valid(); keys.Next() {
		key := string(keys.Item().Key())
		log, _, _ := strings.Cut(key[len(logPrefix):], "/")
		if m := logs[log]; key < logKey(log, m.firstInBadger()) || key >= logKey(log, m.LogEnd) {
			obsolete = append(obsolete, key)
		}
	}
	return obsolete
}
