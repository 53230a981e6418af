// Package hub downloads vector files: from a catalogue of well-known models,
// from any http or https address, and from Hugging Face.
//
// [Fetch] resumes where an earlier process stopped, retries temporary failures, and verifies a checksum where one is
// known. Any number of goroutines and processes may share a download folder. Nothing here reads the vectors: give
// [Download.Path] to package vecfile.
package hub

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// The classes of error, for errors.Is.
var (
	// ErrSource means that the source is neither a catalogue name nor a valid
	// address, or that it names a repository with no single vector file.
	ErrSource = errors.New("invalid source")
	// ErrNotFound means that the server has no such file.
	ErrNotFound = errors.New("not found")
	// ErrDenied means that the server wants credentials, or rejects those given.
	ErrDenied = errors.New("access denied")
	// ErrChecksum means that the bytes are not the published ones. They have been deleted.
	ErrChecksum = errors.New("checksum mismatch")
	// ErrTimeout means that the server did not answer, or stopped sending.
	ErrTimeout = errors.New("timed out")
)

// Options adjusts a Fetch. Only Dir is required.
type Options struct {
	// Dir is the download folder. It is created if need be.
	Dir string
	// Progress, if set, is told how much of the current file has arrived. The
	// total is -1 if it is unknown. It runs on the caller's goroutine.
	Progress func(done, total int64)
	// Client makes the requests. The default takes proxies from the environment.
	Client *http.Client

	// Endpoint is the Hugging Face hub: by default $HF_ENDPOINT, or the public one.
	Endpoint string
	// Token is sent to Endpoint and nowhere else: by default $HF_TOKEN.
	Token string

	// Attempts is how many tries in a row may fail without progress; 6 by default.
	Attempts int
	// RetryWait is about the first pause between tries, which then doubles; half a second by default.
	RetryWait time.Duration
	// ConnectTimeout bounds the wait for an answer; 30 seconds by default.
	ConnectTimeout time.Duration
	// StallTimeout bounds the wait for more bytes; a minute by default.
	StallTimeout time.Duration
}

func (o Options) withDefaults() Options {
	o.Client = cmp.Or(o.Client, http.DefaultClient)
	o.Endpoint = strings.TrimRight(cmp.Or(o.Endpoint, os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	o.Token = strings.TrimSpace(cmp.Or(o.Token, os.Getenv("HF_TOKEN")))
	o.Attempts = cmp.Or(o.Attempts, 6)
	o.RetryWait = cmp.Or(o.RetryWait, 500*time.Millisecond)
	o.ConnectTimeout = cmp.Or(o.ConnectTimeout, 30*time.Second)
	o.StallTimeout = cmp.Or(o.StallTimeout, time.Minute)
	return o
}

// A Download is a fetched model. No process removes its files until Remove or Close is called.
type Download struct {
	// Path is the vector file. Any word list or tokenizer is beside it.
	Path string
	// Name is a default name for the model, of lower-case letters, digits and "-".
	Name string
	// Language, if set, is the language to pick from a file that has many.
	Language string

	folder *folder
}

// Remove deletes the files, or leaves that to another process that is using them.
func (d Download) Remove() error { return d.folder.remove() }

// Close keeps the files for a later Fetch. After Remove it does nothing.
func (d Download) Close() error { return d.folder.release() }

// Fetch downloads source, which is a name in the Catalogue, an http or https address, or
// "hf:owner/repo[@revision][/file]". If it fails, what has arrived is kept for the next call.
func Fetch(ctx context.Context, source string, opts Options) (Download, error) {
	opts = opts.withDefaults()
	switch {
	case opts.Dir == "":
		return Download{}, errors.New("no download folder is set")
	case opts.Attempts < 0, opts.RetryWait < 0, opts.ConnectTimeout < 0, opts.StallTimeout < 0:
		return Download{}, errors.New("download attempts and time-outs cannot be negative")
	}
	origin, err := parseSource(source, opts)
	if err != nil {
		return Download{}, err
	}
	return origin.download(ctx, opts)
}

func (o origin) download(ctx context.Context, opts Options) (Download, error) {
	folder, err := claimFolder(ctx, opts.Dir, o.identity)
	if err != nil {
		return Download{}, fmt.Errorf("preparing the download folder: %w", err)
	}
	var path string
	err = folder.whileWriting(ctx, func() (err error) {
		path, err = o.fetch(ctx, &fetcher{opts, folder.path})
		return err
	})
	if err != nil {
		if folder.isEmpty() {
			return Download{}, errors.Join(err, folder.remove())
		}
		return Download{}, errors.Join(err, folder.release())
	}
	return Download{Path: path, Name: o.name, Language: o.language, folder: folder}, nil
}

const (
	lockPollInterval = 25 * time.Millisecond
	writeLockName    = ".lock"
)

// A folder holds the files of one source. Every process that uses it shares a lock beside it, and one at a time holds a
// lock inside it to download. The system frees both if a process is killed.
type folder struct {
	path  string
	users *flock.Flock
}

func claimFolder(ctx context.Context, dir, identity string) (*folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	digest := sha256.Sum256([]byte(identity))
	path := filepath.Join(dir, fmt.Sprintf("%x", digest[:12]))
	f := &folder{path, flock.New(path + ".lock")}
	for {
		if _, err := f.users.TryRLockContext(ctx, lockPollInterval); err != nil {
			return nil, err
		}
		if f.lockIsCurrent() {
			break
		}
		if err := f.release(); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, errors.Join(err, f.release())
	}
	return f, nil
}

// lockIsCurrent reports false if another process deleted the lock file just before this one locked it.
func (f *folder) lockIsCurrent() bool {
	held, err := f.users.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(f.users.Path())
	return err == nil && os.SameFile(held, named)
}

func (f *folder) whileWriting(ctx context.Context, write func() error) error {
	lock := flock.New(filepath.Join(f.path, writeLockName))
	if _, err := lock.TryLockContext(ctx, lockPollInterval); err != nil {
		return err
	}
	return errors.Join(write(), lock.Unlock())
}

func (f *folder) isEmpty() bool {
	entries, err := os.ReadDir(f.path)
	return err == nil && (len(entries) == 0 || len(entries) == 1 && entries[0].Name() == writeLockName)
}

func (f *folder) release() error {
	if f == nil {
		return nil
	}
	return f.users.Unlock()
}

// remove deletes the folder if no other process is using it.
func (f *folder) remove() error {
	if f == nil {
		return nil
	}
	if err := f.release(); err != nil {
		return err
	}
	alone, err := f.users.TryLock()
	if err == nil && alone && f.lockIsCurrent() {
		err = os.RemoveAll(f.path)
		_ = os.Remove(f.users.Path()) // Windows keeps an open file; it is empty.
	}
	return errors.Join(err, f.release())
}
