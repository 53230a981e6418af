package store

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"path"
	"strconv"

	"github.com/cluedb/cluedb/store/atomicfile"
	"github.com/cluedb/cluedb/store/internal/catalog"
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
}

// Backup writes all the models to one file, while the store stays in use, and
// describes them. Each is as it was at one moment. A file that is there is replaced
// only on success.
func (s *Store) Backup(ctx context.Context, file string) ([]Info, error) {
	models, err := s.Models(ctx)
	if err != nil {
		return nil, err
	}
	err = atomicfile.Write(file, func(w io.Writer) (err error) {
		archive := zip.NewWriter(cancellableWriter{ctx, w})
		if models, err = s.writeBackup(ctx, archive, models); err != nil {
			return err
		}
		return archive.Close()
	})
	if err != nil {
		return nil, err
	}
	return models, nil
}

// writeBackup returns the models as it wrote them, less any that were dropped meanwhile.
func (s *Store) writeBackup(ctx context.Context, archive *zip.Writer, models []Info) (written []Info, err error) {
	folder := func(name string) createBlob {
		return func(blob string) (io.Writer, error) {
			return archive.CreateHeader(&zip.FileHeader{Name: path.Join(name, blob), Method: zip.Store})
		}
	}
	err = writeBlob(folder(""), backupFormat, func(w io.Writer) error {
		_, err := io.WriteString(w, catalog.FormatText(catalog.FormatVersion))
		return err
	})
	if err != nil {
		return nil, err
	}
	list := make([]backedUpModel, 0, len(models))
	for _, model := range models {
		info, err := s.backUp(ctx, model.Name, folder(strconv.Itoa(len(list))))
		if errors.Is(err, ErrNoModel) {
			continue
		}
		if err != nil {
			return nil, err
		}
		written, list = append(written, info), append(list, backedUpModel{info.Name, info.Indexed, info.ByFrequency})
	}
	return written, writeBlob(folder(""), backupModels, asJSON(list))
}

func (s *Store) backUp(ctx context.Context, name string, create createBlob) (Info, error) {
	if s.shelf != "" && s.cached(name).snapshot == nil {
		defer s.latest.Delete(name) // All the models together may not fit in memory.
	}
	snapshot, err := s.Model(name).Snapshot(ctx)
	if err != nil {
		return Info{}, err
	}
	b, err := snapshot.flatten(ctx, true, nil)
	if err != nil {
		return Info{}, err
	}
	return infoOf(snapshot.manifest), b.write(create, false)
}
