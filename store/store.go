// Package store is an embedded database of word vectors with nearest-neighbour search.
//
// A [Store] is a folder of named models. A [Model] maps keys, here called words, to vectors of one width and to any
// [Fields]. Fill it with [Store.Import], or one by one with [Model.Put] or [Model.PutRecord].
// To read, take a [Snapshot]: it never changes, and its searches take no lock.
//
// Everything here is safe for concurrent use, except a [Batch], and several processes may use one store at once. A
// write that has returned is on disk, whole, and every snapshot taken afterwards sees it. The package prints nothing.
//
// Caveats: words are exact keys, so "Apple" and "apple" are two. A model is read into memory when it is first used, at
// about 1.3 times the size of its vectors. The folder must be on a file system whose locks work, which rules out some
// network drives.
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/cluedb/cluedb/store/internal/catalog"
	"github.com/cluedb/cluedb/store/internal/generation"
)

// Memory is the folder to give [Open] for a store that keeps nothing.
const Memory = ":memory:"

// Options configure [Open]. The zero value suits most programs.
type Options struct {
	// Wait is how long a call waits for another process before it fails with [ErrBusy]. Zero means 30 seconds.
	Wait time.Duration
	// Exclusive keeps other processes out from the first write until Close. That
	// makes writes faster when they come far apart.
	Exclusive bool
	// ReadOnly makes the store create and change nothing. Writes fail with [ErrReadOnly],
	// and Open fails with [io/fs.ErrNotExist] if there is no store.
	ReadOnly bool
}

// A Store is a set of named models.
type Store struct {
	catalog     *catalog.Catalog
	generations generation.Dir // empty in memory

	latest sync.Map // model name → cachedSnapshot; added to only inside a transaction
	// These are mutexes whose wait a context can cancel.
	loading    *semaphore.Weighted // so that several goroutines do not load the same model
	compacting *semaphore.Weighted
	upkeep     upkeep
}

// Info describes a model.
type Info struct {
	Name       string
	Words      int
	Dimensions int
	// Indexed is whether the model keeps a graph for fast searches.
	Indexed bool
	// ByFrequency is whether a lower rank means a commoner word.
	ByFrequency bool
	// ExactKeys is whether the keys are identifiers, which a search should not respell or take apart.
	ExactKeys bool `json:",omitzero"`
	// TextModel names the word model whose vectors embedded this model's texts, if one did.
	TextModel string `json:",omitzero"`
}

func infoOf(m catalog.Manifest) Info {
	return Info{
		Name: m.Name, Words: m.Words, Dimensions: m.Dimensions,
		Indexed: m.Indexed, ByFrequency: m.ByFrequency, ExactKeys: m.ExactKeys, TextModel: m.TextModel,
	}
}

// Open opens the store in dir. Unless read-only, it makes one if dir is missing or empty.
func Open(dir string, opts Options) (*Store, error) {
	s := &Store{loading: semaphore.NewWeighted(1), compacting: semaphore.NewWeighted(1)}
	s.upkeep.jobs, s.upkeep.retryAt = map[string]*job{}, map[string]int{}
	if dir == "" || opts.Wait < 0 {
		return nil, invalid("a store needs a folder and a wait that is not negative")
	}
	path, err := filepath.Abs(dir)
	switch {
	case dir == Memory && opts.ReadOnly:
		err = invalid("a store in memory starts empty, so it cannot be read-only")
	case dir == Memory:
		s.catalog, err = catalog.InMemory()
	case err == nil:
		s.generations = generation.Dir(filepath.Join(path, "models"))
		wait := cmp.Or(opts.Wait, 30*time.Second)
		s.catalog, err = catalog.Open(path, catalog.Options{Wait: wait, Hold: opts.Exclusive, ReadOnly: opts.ReadOnly})
	}
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", dir, err)
	}
	return s, nil
}

// Close waits for any compaction in the background, and releases the store.
// Snapshots stay usable, and closing twice is harmless.
func (s *Store) Close() error { return s.Shutdown(context.Background()) }

// Shutdown is [Store.Close], except that it cancels compaction once ctx is done.
// That loses nothing, and a later write starts it again.
func (s *Store) Shutdown(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if s.generations == "" {
		cancel() // Nothing would be kept of the work.
	}
	s.upkeep.close(ctx)
	defer s.latest.Clear()
	return s.catalog.Close()
}

// Models describes the models, in order of name.
func (s *Store) Models(ctx context.Context) (models []Info, err error) {
	manifests, err := s.manifests(ctx)
	for _, m := range manifests {
		models = append(models, infoOf(m))
	}
	return models, err
}

func (s *Store) manifests(ctx context.Context) (models []catalog.Manifest, err error) {
	err = s.catalog.View(ctx, func(tx *catalog.Tx) error {
		models = tx.Models()
		return nil
	})
	return models, err
}

// Model returns the model of this name. It reads nothing, so a missing model
// shows as [ErrNoModel] from the first call on it.
func (s *Store) Model(name string) *Model { return &Model{store: s, name: name} }

// Create adds an empty model for vectors of the given width, or fails with [ErrModelExists].
func (s *Store) Create(ctx context.Context, name string, dims int) (*Model, error) {
	if err := cmp.Or(validateName("a model", name), validateDimensions(dims)); err != nil {
		return nil, err
	}
	empty, err := newBaseBuilder(dims).finish(ctx, 1)
	if err == nil {
		empty, err = empty.withGraph(ctx, nil)
	}
	if err == nil {
		err = s.add(ctx, Info{Name: name, Indexed: true}, empty, false)
	}
	if err != nil {
		return nil, err
	}
	return s.Model(name), nil
}

// OpenOrCreate returns the model of this name, which it creates if there is none. It fails
// with [ErrDimensions] if the model has another width.
func (s *Store) OpenOrCreate(ctx context.Context, name string, dims int) (*Model, error) {
	for {
		m, err := s.manifest(ctx, name)
		switch {
		case err == nil && m.Dimensions != dims:
			return nil, fmt.Errorf("%w: model %q has %d dimensions, not %d", ErrDimensions, name, m.Dimensions, dims)
		case err == nil:
			return s.Model(name), nil
		case !errors.Is(err, ErrNoModel):
			return nil, err
		}
		// Another process may create it first.
		if model, err := s.Create(ctx, name, dims); !errors.Is(err, ErrModelExists) {
			return model, err
		}
	}
}

// Rename gives a model another name, or fails with [ErrModelExists].
func (s *Store) Rename(ctx context.Context, from, to string) error {
	if err := validateName("a model", to); err != nil {
		return err
	}
	return s.catalog.Update(ctx, func(tx *catalog.Tx) error {
		renamed, err := manifestOf(tx, from)
		if err != nil {
			return err
		}
		tx.Delete(from)
		if err := checkCanAdd(tx, false, to); err != nil {
			return err
		}
		renamed.Name = to
		tx.Set(renamed)
		for _, m := range tx.Models() {
			if m.TextModel == from {
				m.TextModel = to
				tx.Set(m)
			}
		}
		// A store in memory has no other copy of the model.
		loaded := s.cached(from).snapshot
		s.latest.Delete(from)
		s.latest.Store(to, cachedSnapshot{snapshot: loaded})
		return nil
	})
}

// Drop deletes a model, even a damaged one or on a full disk, and frees its disk space.
func (s *Store) Drop(ctx context.Context, name string) error {
	var dropped catalog.Manifest
	err := s.catalog.Update(ctx, func(tx *catalog.Tx) (err error) {
		dropped, err = manifestOf(tx, name)
		if err == nil {
			tx.Delete(name)
			s.latest.Delete(name)
		}
		return err
	})
	if errors.Is(err, ErrDiskFull) {
		dropped, err = s.dropWithoutSpace(ctx, name)
	}
	if err == nil {
		s.upkeep.cancel(dropped)
		s.discard(ctx, dropped)
	}
	return err
}

func (s *Store) dropWithoutSpace(ctx context.Context, name string) (dropped catalog.Manifest, err error) {
	err = s.catalog.MarkDropped(ctx, func(tx *catalog.Tx) (_ catalog.Manifest, folder string, err error) {
		dropped, err = manifestOf(tx, name)
		s.latest.Delete(name)
		return dropped, s.generations.Path(dropped.Generation), err
	})
	if err == nil {
		// If that made enough room, any commit now replaces the mark.
		_ = s.catalog.Update(ctx, func(*catalog.Tx) error { return nil })
	}
	return dropped, err
}

func (s *Store) manifest(ctx context.Context, name string) (m catalog.Manifest, err error) {
	err = s.catalog.View(ctx, func(tx *catalog.Tx) (err error) {
		m, err = manifestOf(tx, name)
		return err
	})
	return m, err
}

func manifestOf(tx *catalog.Tx, name string) (catalog.Manifest, error) {
	m, ok := tx.Model(name)
	if !ok {
		return m, fmt.Errorf("%w: %q", ErrNoModel, name)
	}
	return m, nil
}
