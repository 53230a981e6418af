// Package generation keeps the sealed states of models. Each generation is a
// Badger directory of its own that holds a few named blobs. It is written
// before anything refers to it and never changes, so any number of processes can read it at once.
package generation

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/cluedb/cluedb/store/atomicfile"
	"github.com/cluedb/cluedb/store/internal/badgerdir"
	"github.com/cluedb/cluedb/store/internal/fault"
)

// NewID returns a name for a generation that no other has.
func NewID() string { return rand.Text()[:16] }

var idPattern = regexp.MustCompile(`^[A-Z2-7]{16}$`)

// A Dir is the folder that holds a store's generations.
type Dir string

// Path returns the folder of a generation.
func (d Dir) Path(id string) string { return filepath.Join(string(d), id) }

func (d Dir) buildingLock() *flock.Flock {
	return flock.New(d.Path("BUILDING"), flock.SetPermissions(0o666))
}

// Reserve holds off [Dir.Sweep], in all processes, until release is called. A
// writer holds it from before it creates a generation until that is committed.
func (d Dir) Reserve(ctx context.Context) (release func(), err error) {
	if err := os.MkdirAll(string(d), 0o777); err != nil {
		return nil, fault.OnWrite(err)
	}
	if err := atomicfile.SyncDir(filepath.Dir(string(d))); err != nil {
		return nil, fault.OnWrite(err)
	}
	lock := d.buildingLock()
	if _, err := lock.TryRLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, fault.OnWrite(err)
	}
	return func() { lock.Close() }, nil
}

// Remove deletes a generation. Readers that have it open are not disturbed, and
// what cannot be deleted now is left for a later sweep.
func (d Dir) Remove(id string) {
	if idPattern.MatchString(id) {
		_ = os.RemoveAll(d.Path(id))
	}
}

// Sweep deletes the generations that killed writers left: all that inUse does not
// list. It does nothing while any process is building one.
func (d Dir) Sweep(inUse func() (map[string]bool, error)) error {
	lock := d.buildingLock()
	defer lock.Close()
	alone, err := lock.TryLock()
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if !alone {
		return fault.OnWrite(err)
	}
	keep, err := inUse()
	if err != nil {
		return err
	}
	dir, err := os.Open(string(d))
	if err != nil {
		return err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(0)
	for _, name := range names {
		if !keep[name] {
			d.Remove(name)
		}
	}
	return err
}

// Claim marks a generation as being compacted until release is called, so that other processes need not repeat the
// work. It reports false if one of them has. Where the lock fails for another reason, all of them may go ahead.
func (d Dir) Claim(id string) (release func(), ok bool) {
	if d == "" {
		return func() {}, true
	}
	// Badger never reads this file, and the seal does not cover it.
	lock := flock.New(filepath.Join(d.Path(id), "COMPACTING"), flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	return func() { lock.Close() }, locked || err != nil
}

const (
	// Chunks load several times faster than a key for each word.
	chunkSize = 1 << 20
	// A commit's sync may have to wait for a generation's, so those are kept short.
	chunksPerSync = 8
	// A generation stops this far short of a full disk, which leaves room to seal it.
	reservedBytes = 16 << 20
)

// Keys hold the generation's name, so that files from another generation fail their checksums.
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
	chunks  int // written so far
}

// Write makes a generation from the blobs that fill creates. On success it is
// durable, and on failure nothing of it is left.
func (d Dir) Write(ctx context.Context, id string, fill func(*Writer) error) (err error) {
	w := &Writer{ctx: ctx, id: id, dir: d.Path(id), sizes: map[string]int64{}}
	w.chunk = make([]byte, 0, chunkSize+crc32.Size)
	if err := badgerdir.RequireSpace(string(d), reservedBytes); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			d.Remove(id)
			err = fault.OnWrite(err)
		}
	}()
	w.db, err = badgerdir.Create(badgerdir.Bulk(w.dir))
	if err != nil {
		return err
	}
	err = fill(w)
	if err == nil {
		err = w.finish()
	}
	if err != nil {
		return errors.Join(err, w.db.Close())
	}
	if err := badgerdir.CloseAndSeal(w.db); err != nil {
		return err
	}
	return atomicfile.SyncDir(string(d))
}

// Create ends the previous blob and starts another.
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
		written += n
		if len(w.chunk) == chunkSize {
			err = w.flush()
		}
	}
	return written, err
}

func (w *Writer) flush() error {
	if len(w.chunk) == 0 {
		return nil
	}
	if err := errors.Join(w.ctx.Err(), badgerdir.RequireSpace(w.dir, reservedBytes)); err != nil {
		return err
	}
	key := chunkKey(w.id, w.blob, w.sizes[w.blob]/chunkSize)
	w.sizes[w.blob] += int64(len(w.chunk))
	err := w.db.Update(func(txn *badger.Txn) error { return badgerdir.Write(txn, key, w.chunk) })
	w.chunk, w.chunks = w.chunk[:0], w.chunks+1
	if err == nil && w.chunks%chunksPerSync == 0 {
		err = w.db.Sync()
	}
	return fault.FromBadger(w.dir, err)
}

func (w *Writer) finish() error {
	if err := w.flush(); err != nil {
		return err
	}
	return w.db.Update(func(txn *badger.Txn) error { return badgerdir.WriteJSON(txn, sizesKey(w.id), w.sizes) })
}

// A Reader gives the blobs of a generation. It is safe for concurrent use.
type Reader struct {
	ctx   context.Context
	id    string
	db    *badger.DB
	sizes map[string]int64
}

// Read opens a generation until use returns.
func (d Dir) Read(ctx context.Context, id string, use func(*Reader) error) error {
	db, err := badgerdir.OpenSealed(badgerdir.Bulk(d.Path(id)))
	if err != nil {
		return err
	}
	defer db.Close()
	r := &Reader{ctx: ctx, id: id, db: db}
	err = db.View(func(txn *badger.Txn) error { return badgerdir.ReadJSON(txn, sizesKey(id), &r.sizes) })
	if err != nil {
		return err
	}
	return use(r)
}

// Verify checks every byte of a generation's files.
func (d Dir) Verify(ctx context.Context, id string) error { return badgerdir.Verify(ctx, d.Path(id)) }

// Open returns a blob and its size. Large reads from it run on all threads.
func (r *Reader) Open(blob string) (io.Reader, int64, error) {
	size, ok := r.sizes[blob]
	if !ok {
		return nil, 0, fault.Corrupt("%s is missing", blob)
	}
	return io.NewSectionReader(blobReader{r, blob}, 0, size), size, nil
}

type blobReader struct {
	*Reader
	blob string
}

func (b blobReader) ReadAt(p []byte, offset int64) (int, error) {
	group, ctx := errgroup.WithContext(b.ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for rest := p; len(rest) > 0; {
		chunk, skip := offset/chunkSize, int(offset%chunkSize)
		part := rest[:min(len(rest), chunkSize-skip)]
		rest, offset = rest[len(part):], offset+int64(len(part))
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return b.readChunk(part, chunk, skip)
		})
	}
	if err := group.Wait(); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (b blobReader) readChunk(part []byte, chunk int64, skip int) error {
	return b.db.View(func(txn *badger.Txn) error {
		return badgerdir.Read(txn, chunkKey(b.id, b.blob, chunk), func(payload []byte) error {
			if len(payload) < skip+len(part) {
				return fault.Corrupt("%s is cut short", b.blob)
			}
			copy(part, payload[skip:])
			return nil
		})
	})
}
