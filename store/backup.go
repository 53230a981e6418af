package store

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/cluedb/cluedb/store/atomicfile"
	"github.com/cluedb/cluedb/store/internal/catalog"
	"github.com/cluedb/cluedb/store/internal/fault"
)

// A backup is an uncompressed zip file with these members, and a folder of blobs
// for each model, named by its place in the list.
const (
	backupFormat = "FORMAT"
	backupModels = "models"
)

type backedUpModel struct {
	Name        string `json:"name"`
	Indexed     bool   `json:"indexed"`
	ByFrequency bool   `json:"byFrequency"`
	ExactKeys   bool   `json:"exactKeys,omitempty"`
	TextModel   string `json:"textModel,omitempty"`
}

// Backup writes all the models to one file, while the store stays in use, and describes them. Each is as it was at one
// moment. A file that is there is replaced only on success.
func (s *Store) Backup(ctx context.Context, file string) (written []Info, err error) {
	models, err := s.manifests(ctx)
	if err != nil {
		return nil, err
	}
	err = atomicfile.Write(file, func(w io.Writer) (err error) {
		archive := zip.NewWriter(cancellableWriter{ctx, w})
		written, err = s.writeBackup(ctx, archive, models)
		if err != nil {
			return err
		}
		return archive.Close()
	})
	if err != nil {
		return nil, err
	}
	return written, nil
}

// writeBackup returns the models as it wrote them, under the names that they had at the start,
// and without any that were dropped meanwhile.
func (s *Store) writeBackup(
	ctx context.Context, archive *zip.Writer, models []catalog.Manifest,
) (written []Info, err error) {
	folder := func(name string) createBlob {
		return func(blob string) (io.Writer, error) {
			return archive.CreateHeader(&zip.FileHeader{Name: path.Join(name, blob), Method: zip.Store})
		}
	}
	format := 1 // the oldest that can hold the models
	list := make([]backedUpModel, 0, len(models))
	for _, model := range models {
		info, hasFields, err := s.backUp(ctx, model, folder(strconv.Itoa(len(list))))
		if errors.Is(err, ErrNoModel) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if hasFields {
			format = 2
		}
		written = append(written, info)
		list = append(list, backedUpModel{info.Name, info.Indexed, info.ByFrequency, info.ExactKeys, info.TextModel})
	}
	err = writeBlob(folder(""), backupFormat, func(w io.Writer) error {
		_, err := io.WriteString(w, catalog.FormatText(format))
		return err
	})
	if err != nil {
		return nil, err
	}
	return written, writeBlob(folder(""), backupModels, asJSON(list))
}

func (s *Store) backUp(ctx context.Context, m catalog.Manifest, create createBlob) (_ Info, hasFields bool, err error) {
	snapshot, err := s.follow(ctx, m)
	if err != nil {
		return Info{}, false, err
	}
	b, err := snapshot.flatten(ctx, true, nil)
	if err != nil {
		return Info{}, false, err
	}
	info := infoOf(snapshot.manifest)
	info.Name, info.TextModel = m.Name, m.TextModel
	return info, len(b.schema) > 0, b.write(create, false)
}

// follow returns a model that was listed earlier, even if it has been renamed since. If it is
// gone, it returns any that has replaced it. It leaves no model in memory that was not there.
func (s *Store) follow(ctx context.Context, listed catalog.Manifest) (*Snapshot, error) {
	for {
		models, err := s.manifests(ctx)
		if err != nil {
			return nil, err
		}
		name := listed.Name
		// A rename keeps it.
		i := slices.IndexFunc(models, func(m catalog.Manifest) bool { return m.Log == listed.Log })
		if i >= 0 {
			name = models[i].Name
		}
		loaded := s.generations == "" || s.cached(name).snapshot != nil
		snapshot, err := s.Model(name).Snapshot(ctx)
		if !loaded {
			s.latest.Delete(name) // All the models together may not fit in memory.
		}
		movedAgain := i >= 0 && (errors.Is(err, ErrNoModel) || err == nil && snapshot.manifest.Log != listed.Log)
		if !movedAgain {
			return snapshot, err
		}
	}
}

// Restore puts the models of a backup into the store, all or none, and describes
// them. They replace any of the same names; other models stay.
func (s *Store) Restore(ctx context.Context, file string) (restored []Info, err error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	archive, list, err := openBackup(ctx, f)
	if err == nil {
		err = s.publish(ctx, func(p *publication) (err error) {
			restored, err = p.restore(ctx, archive, list)
			return err
		})
	}
	if err != nil {
		return nil, fmt.Errorf("restore %s: %w", file, err)
	}
	return restored, nil
}

// openBackup verifies every member before any is used.
func openBackup(ctx context.Context, f *os.File) (archive *zip.Reader, list []backedUpModel, err error) {
	info, err := f.Stat()
	if err != nil {
		return nil, nil, err
	}
	notBackup := fault.Corrupt("it is not a cluedb backup, or it is cut short")
	reader := &backupReader{ctx: ctx, r: f, size: info.Size()}
	defer func() {
		// A read that failed, or was cancelled, says nothing about the backup.
		if failure := reader.failure.Load(); failure != nil {
			err = *failure
		}
	}()
	archive, err = zip.NewReader(reader, info.Size())
	if err != nil {
		return nil, nil, notBackup
	}
	total := uint64(0)
	for _, member := range archive.File {
		total += min(member.UncompressedSize64, uint64(info.Size()))
		if member.Method != zip.Store || total >= uint64(info.Size()) {
			return nil, nil, notBackup
		}
		r, err := member.Open()
		if err == nil {
			_, err = io.Copy(io.Discard, r)
		}
		if err != nil {
			return nil, nil, fault.Corrupt("%s: %w; use another backup", member.Name, err)
		}
	}
	format, err := readWhole(backupFolder(archive, ""), backupFormat)
	if err != nil {
		return nil, nil, notBackup
	}
	if _, err := catalog.ParseFormat(string(format)); err != nil {
		return nil, nil, err
	}
	err = readJSON(backupFolder(archive, ""), backupModels, &list)
	return archive, list, err
}

func backupFolder(archive *zip.Reader, folder string) openBlob {
	return func(blob string) (io.Reader, int64, error) {
		member, err := archive.Open(path.Join(folder, blob))
		if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
			return nil, 0, err
		}
		if err != nil {
			return nil, 0, fault.Corrupt("%w", err)
		}
		info, err := member.Stat()
		if err != nil {
			return nil, 0, err
		}
		return member, info.Size(), nil
	}
}

func (p *publication) restore(ctx context.Context, archive *zip.Reader, list []backedUpModel) ([]Info, error) {
	var restored []Info
	manifests, loaded := make([]catalog.Manifest, len(list)), make([]*Snapshot, len(list))
	var names []string
	for i, model := range list {
		b, err := readBase(ctx, backupFolder(archive, strconv.Itoa(i)))
		err = errors.Join(err, validateName("a model", model.Name))
		if err == nil && model.Indexed && b.graph == nil {
			b, err = b.withGraph(ctx, nil)
		}
		if err != nil {
			return nil, err
		}
		id, err := p.save(ctx, b)
		if err != nil {
			return nil, err
		}
		info := Info{
			Name: model.Name, Indexed: model.Indexed, ByFrequency: model.ByFrequency,
			ExactKeys: model.ExactKeys, TextModel: model.TextModel,
		}
		manifests[i] = newManifest(info, id, b)
		restored, names = append(restored, infoOf(manifests[i])), append(names, model.Name)
		if p.store.generations == "" {
			loaded[i] = newSnapshot(manifests[i], b) // On disk, only one model need be in memory at a time.
		}
	}
	return restored, p.store.catalog.Update(ctx, func(tx *catalog.Tx) error {
		if err := checkCanAdd(tx, true, names...); err != nil {
			return err
		}
		for i, m := range manifests {
			p.set(tx, m, loaded[i])
		}
		return nil
	})
}

// inSteps passes p to transfer a part at a time, and stops once ctx is done.
func inSteps(ctx context.Context, p []byte, transfer func(part []byte, offset int) (int, error)) (done int, err error) {
	const step = 4 << 20
	for n := 0; done < len(p) && err == nil; done += n {
		n, err = 0, ctx.Err()
		if err == nil {
			n, err = transfer(p[done:min(done+step, len(p))], done)
		}
	}
	return done, err
}

type cancellableWriter struct {
	ctx context.Context
	w   io.Writer
}

func (c cancellableWriter) Write(p []byte) (int, error) {
	return inSteps(c.ctx, p, func(part []byte, _ int) (int, error) { return c.w.Write(part) })
}

// A backupReader can be cancelled, and remembers why a read failed.
type backupReader struct {
	ctx     context.Context
	r       io.ReaderAt
	size    int64
	failure atomic.Pointer[error]
}

func (b *backupReader) ReadAt(p []byte, from int64) (int, error) {
	if from < 0 || from > b.size {
		return 0, io.ErrUnexpectedEOF // A damaged offset is no failure to read.
	}
	n, err := inSteps(b.ctx, p, func(part []byte, at int) (int, error) { return b.r.ReadAt(part, from+int64(at)) })
	if err != nil && !errors.Is(err, io.EOF) {
		b.failure.Store(&err)
	}
	return n, err
}
