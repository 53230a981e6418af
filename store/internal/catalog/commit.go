package catalog

import (
	"encoding/json"
	"errors"
	"maps"

	"github.com/dgraph-io/badger/v4"

	"github.com/cluedb/cluedb/store/internal/badgerdir"
	"github.com/cluedb/cluedb/store/internal/fault"
)

// A pair is a key to set, or to delete if its payload is nil.
type pair struct {
	key     string
	payload []byte
}

// commit makes the changes of tx durable. It returns the files that they leave unused.
func (w *writer) commit(tx *Tx) (unused []string, err error) {
	switch {
	case len(tx.records) > 0:
		return nil, w.append(tx)
	case tx.models == nil && !w.root.marked:
		return nil, nil
	}
	before := w.root
	next := &root{Commit: before.Commit + 1, Models: tx.current()}
	if err := w.writeRoot(next, next.neededFormat(), nil); err != nil {
		return nil, err
	}
	shortened := before.marked
	for name, old := range before.Models {
		now := next.Models[name]
		shortened = shortened || old.LogEnd > old.LogStart && (now.Log != old.Log || now.LogStart != old.LogStart)
	}
	if shortened {
		w.deleteObsoleteRecords()
	}
	if w.catalog.dir == "" || !shortened && len(next.Models) >= len(before.Models) {
		return nil, nil
	}
	return w.catalog.obsoleteSegments(next), nil
}

// append commits records. They count only once a manifest, which is written last, refers to them.
func (w *writer) append(tx *Tx) (err error) {
	m, records, size := tx.extended, tx.records, 0
	for _, record := range records {
		size += len(record)
	}
	// The format that counts is the one that the store will be left in, which takes a pass over the models to find.
	logBytes := m.LogBytes + size
	toSegment := w.catalog.dir != "" && logBytes > maxLogBytes(2) && logBytes > maxLogBytes(w.root.neededFormat())
	if toSegment {
		end := segmentEnd(m, len(records), size)
		if end > m.LogEnd {
			records = nil
		}
		if err := w.requireSpace(0, logBytes); err != nil {
			return err
		}
		m, err = tx.writeSegment(m, end)
		if err != nil {
			return err
		}
	}
	var pairs []pair
	for _, record := range records {
		pairs = append(pairs, pair{logKey(m.Log, m.LogEnd), record})
		m.LogEnd, m.LogBytes = m.LogEnd+1, m.LogBytes+len(record)
	}
	if err := w.writeManifest(m, pairs); err != nil {
		return err
	}
	if toSegment {
		w.deleteObsoleteRecords()
	}
	return nil
}

// writeManifest commits pairs and one changed manifest, at a cost that hardly depends on the number of models.
func (w *writer) writeManifest(m Manifest, pairs []pair) error {
	// Writing only the recent manifests needs format 2 while it lasts, which is worth
	// it once a long list has been written often.
	const maxRecent, longList, maxListBytes = 32, 4 << 10, 1 << 20
	r := w.root
	worthIt := r.size > longList && w.listBytes > maxListBytes
	if !worthIt || r.format == 1 || r.marked || len(r.recent) >= maxRecent {
		next := &root{Commit: r.Commit + 1, Models: maps.Clone(r.Models)}
		next.Models[m.Name] = m
		w.listBytes += r.size
		if worthIt {
			return w.writeRoot(next, 2, pairs)
		}
		return w.writeRoot(next, next.neededFormat(), pairs)
	}
	recent := root{Commit: r.Commit + 1, Models: map[string]Manifest{}}
	maps.Copy(recent.Models, r.recent)
	recent.Models[m.Name] = m
	payload, err := json.Marshal(recent)
	if err == nil {
		err = w.write(append(pairs, pair{recentKey, payload}))
	}
	if err != nil {
		return err
	}
	r.Commit, r.recent, r.Models[m.Name] = recent.Commit, recent.Models, m
	return w.announce()
}

// writeRoot commits pairs and the whole list of models.
func (w *writer) writeRoot(next *root, format int, pairs []pair) error {
	next.format = format
	payload, err := next.encode()
	if err != nil {
		return err
	}
	if format > w.format {
		if err := w.catalog.writeFormat(format); err != nil {
			return err
		}
		w.format = format
	}
	if err := w.write(append(pairs, pair{lowestKey, []byte{}}, pair{rootKey, payload})); err != nil {
		return err
	}
	if w.root.marked {
		marks, _ := w.catalog.marks() // Any that stay name no model.
		removeAll(marks)
	}
	w.root = next
	return w.announce()
}

// announce tells readers of a commit.
func (w *writer) announce() error {
	w.catalog.held.Store(w.root.Commit)
	if w.head == nil {
		return nil
	}
	return writeHead(w.head, w.root.Commit)
}

// deleteObsoleteRecords ignores errors: the commit before it is durable, and a later call deletes what is left.
func (w *writer) deleteObsoleteRecords() {
	var pairs []pair
	for _, key := range w.root.obsoleteRecords(w.db) {
		pairs = append(pairs, pair{key: key})
	}
	_ = w.write(pairs)
}

// requireSpace fails unless the disk has room to add bytes to Badger, and for a file of a given size.
func (w *writer) requireSpace(adding, file int) error {
	if w.catalog.dir == "" {
		return nil
	}
	return badgerdir.RequireSpaceToRewrite(w.db.Opts().Dir, w.unflushed+int64(adding), int64(file))
}

// write makes pairs durable, in order, in as few of Badger's transactions as can hold them.
func (w *writer) write(pairs []pair) error {
	const overhead = 64
	size := 0
	for _, p := range pairs {
		size += overhead + len(p.key) + len(p.payload)
	}
	if err := w.requireSpace(size, 0); err != nil {
		return err
	}
	w.unflushed, w.writes = min(w.unflushed+int64(size), w.db.Opts().MemTableSize), w.writes+1
	if w.writes%32 == 0 && w.catalog.dir != "" {
		badgerdir.UseSmallPages(w.db.Opts())
	}
	for len(pairs) > 0 {
		err := w.db.Update(func(txn *badger.Txn) (err error) {
			pairs, err = fill(txn, pairs)
			return err
		})
		if err != nil {
			// Whether it took effect is unknown, so the root in memory may be out of date.
			w.failed = w.catalog.dir != ""
			return fault.FromBadger(w.db.Opts().Dir, err)
		}
	}
	return nil
}

// fill adds pairs to a transaction, and returns those that it has no room for.
func fill(txn *badger.Txn, pairs []pair) (rest []pair, err error) {
	for i, p := range pairs {
		switch {
		case p.payload == nil:
			err = txn.Delete([]byte(p.key))
		case p.key == lowestKey:
			err = txn.Set([]byte(p.key), nil)
		default:
			err = badgerdir.Write(txn, p.key, p.payload)
		}
		if errors.Is(err, badger.ErrTxnTooBig) && i > 0 {
			return pairs[i:], nil
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, nil
}
