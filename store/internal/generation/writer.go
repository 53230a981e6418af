package generation

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"github.com/dgraph-io/badger/v4"

	"github.com/cluedb/cluedb/store/atomicfile"
	"github.com/cluedb/cluedb/store/internal/badgerdir"
	"github.com/cluedb/cluedb/store/internal/fault"
)

const (
	// Chunks load several times faster than a key for each word.
	chunkSize = 1 << 20
	// A generation stops this far short of a full disk, which leaves the
	// catalogue room to record that a model is dropped.
	spareRoom = 16 << 20
)

// Keys hold the generation's name, so that another's files cannot pass for its own.
func chunkKey(id, blob string, chunk int64) string { return fmt.Sprintf("%s/%s/%08x", id, blob, chunk) }

func sizesKey(id string) string { return id + "/sizes" }

// A Writer takes the blobs of a new generation, one after another.
type Writer struct {
	ctx     context.Context
	id, dir string
	db      *badger.DB
	sizes   map[string]int64
	blob    string
	chunk   []byte
}

// Write makes a generation from the blobs that fill creates. On success it is
// durable, and on failure nothing of it is left.
func (s Shelf) Write(ctx context.Context, id string, fill func(*Writer) error) (err error) {
	w := &Writer{ctx: ctx, id: id, dir: s.path(id), sizes: map[string]int64{}, chunk: make([]byte, 0, chunkSize+crc32.Size)}
	if err := badgerdir.RequireRoom(string(s), spareRoom); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			s.Remove(id)
			err = fault.OnWrite(err)
		}
	}()
	if err := os.Mkdir(w.dir, 0o777); err != nil {
		return err
	}
	if w.db, err = badger.Open(badgerdir.Bulk(w.dir)); err != nil {
		return err
	}
	if err = fill(w); err == nil {
		err = w.finish()
	}
	if err != nil {
		return errors.Join(err, w.db.Close())
	}
	if err := badgerdir.CloseAndSeal(w.db); err != nil {
		return err
	}
	return atomicfile.SyncDir(string(s))
}

// Create ends the blob before and starts another.
func (w *Writer) Create(blob string) (io.Writer, error) {
	if err := w.flush(); err != nil {
		return nil, err
	}
	w.blob, w.sizes[blob] = blob, 0
	return w, nil
}

// Write adds to the blob that was created last.
func (w *Writer) Write(p []byte) (written int, err error) {
	for written < len(p) && err == nil {
		n := min(len(p)-written, chunkSize-len(w.chunk))
		w.chunk = append(w.chunk, p[written:written+n]...)
		if written += n; len(w.chunk) == chunkSize {
			err = w.flush()
		}
	}
	return written, err
}

func (w *Writer) flush() error {
	if len(w.chunk) == 0 {
		return nil
	}
	if err := errors.Join(w.ctx.Err(), badgerdir.RequireRoom(w.dir, spareRoom)); err != nil {
		return err
	}
	key := chunkKey(w.id, w.blob, w.sizes[w.blob]/chunkSize)
	w.sizes[w.blob] += int64(len(w.chunk))
	err := w.db.Update(func(txn *badger.Txn) error { return badgerdir.Write(txn, key, w.chunk) })
	w.chunk = w.chunk[:0]
	return err
}

func (w *Writer) finish() error {
	if err := w.flush(); err != nil {
		return err
	}
	return w.db.Update(func(txn *badger.Txn) error { return badgerdir.WriteJSON(txn, sizesKey(w.id), w.sizes) })
}
