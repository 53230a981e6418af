package generation

import (
	"context"
	"fmt"
	"io"
	"runtime"

	"github.com/dgraph-io/badger/v4"
	"golang.org/x/sync/errgroup"

	"github.com/cluedb/cluedb/store/internal/badgerdir"
	"github.com/cluedb/cluedb/store/internal/fault"
)

// A Reader gives the blobs of a generation. It is safe for concurrent use.
type Reader struct {
	ctx   context.Context
	id    string
	db    *badger.DB
	sizes map[string]int64
}

// Read opens a generation for the length of use.
func (s Shelf) Read(ctx context.Context, id string, use func(*Reader) error) error {
	db, err := badgerdir.OpenSealed(badgerdir.Bulk(s.path(id)))
	if err != nil {
		return err
	}
	defer db.Close()
	r := &Reader{ctx: ctx, id: id, db: db}
	if err := db.View(func(txn *badger.Txn) error { return badgerdir.ReadJSON(txn, sizesKey(id), &r.sizes) }); err != nil {
		return err
	}
	return use(r)
}

// Verify checks every byte of a generation's files.
func (s Shelf) Verify(ctx context.Context, id string) error { return badgerdir.Verify(ctx, s.path(id)) }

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
				return fmt.Errorf("it has only %d bytes", len(payload))
			}
			copy(part, payload[skip:])
			return nil
		})
	})
}
