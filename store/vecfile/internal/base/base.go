// Package base holds what the readers of vector files share: the input, the state of one read, errors and limits.
package base

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/dustin/go-humanize"
)

// A Job is the state that the layers of one Reader share, from the file through its containers to the decoder.
type Job struct {
	Ctx    context.Context
	cancel context.CancelFunc
	Meter  meter

	Member       string // Options.Member, until a layer uses it
	Columns      Columns
	PromisedRows int64       // from a header that may be wrong; -1 if there is none
	Unpackers    []io.Reader // the decompressed layers, outermost first
	Warnings     []string
	cleanups     []func() error
}

// NewJob returns a Job that stops when ctx is done. The caller must close it.
func NewJob(ctx context.Context, member string, progress func(done, total int64)) *Job {
	j := &Job{Member: member, PromisedRows: -1}
	j.Ctx, j.cancel = context.WithCancel(ctx)
	j.Meter.progress, j.Meter.Total = progress, -1
	return j
}

// Warn adds a warning for the user.
func (j *Job) Warn(format string, args ...any) {
	j.Warnings = append(j.Warnings, fmt.Sprintf(format, args...))
}

// TakeMember returns Member and clears it, so that no other layer uses it.
func (j *Job) TakeMember() string {
	member := j.Member
	j.Member = ""
	return member
}

// OnClose adds a function for Close to run.
func (j *Job) OnClose(cleanup func() error) {
	j.cleanups = append(j.cleanups, cleanup)
}

// Close cancels the job and runs its cleanups, last first.
func (j *Job) Close() error {
	j.cancel()
	var err error
	for _, cleanup := range slices.Backward(j.cleanups) {
		err = errors.Join(err, cleanup())
	}
	j.cleanups = nil
	return err
}

// VerifyChecksums reads each compressed layer to its end, where its checksum
// is, since some formats are complete before that.
func (j *Job) VerifyChecksums() error {
	for _, layer := range slices.Backward(j.Unpackers) {
		if _, err := io.Copy(io.Discard, layer); err != nil {
			return err
		}
	}
	return nil
}

// A Decoder yields the rows of one format, all of one width.
type Decoder interface {
	// Next returns io.EOF after the last row. Its other errors say where they are.
	Next() (word string, vector []float32, err error)
	// Position says where the latest row is, as in "line 7".
	Position() string
}

// An Opener starts to decode an input of the kind that it knows.
type Opener func(*Job, *Input) (Format, Decoder, error)

// Format names a layout of vectors in a file, whatever its compression.
type Format string

// The formats. Package vecfile documents them.
const (
	Word2Vec       Format = "word2vec"
	Word2VecBinary Format = "word2vec-binary"
	GloVe          Format = "glove"
	CSV            Format = "csv"
	JSONLines      Format = "jsonl"
	NumPy          Format = "npy"
	Coder          Format = "coder"
	FastText       Format = "fasttext"
	Safetensors    Format = "safetensors"
)

// HoldsFields reports whether files of this format keep a record's fields.
func (f Format) HoldsFields() bool { return f == CSV || f == JSONLines }

// A meter counts the bytes taken from the original input. Any goroutine may add to Done, but only the
// caller's goroutine may report.
type meter struct {
	Done     atomic.Int64
	Total    int64
	reported int64
	progress func(done, total int64)
	// Fraction, if set, is the share of the work that is done, for a format that does not read its bytes once each.
	Fraction func() float64
}

func (m *meter) Report() {
	if m.progress == nil {
		return
	}
	done := m.Done.Load()
	switch {
	case m.Total >= 0 && m.Fraction != nil:
		done = int64(m.Fraction() * float64(m.Total))
	case m.Total >= 0:
		done = min(done, m.Total) // Random access may read a byte twice.
	}
	const step = 64 << 10
	if done-m.reported >= step {
		m.reported = done
		m.progress(done, m.Total)
	}
}

func (m *meter) Finish() {
	switch {
	case m.progress == nil:
	case m.Total >= 0:
		m.progress(m.Total, m.Total)
	default:
		m.progress(m.Done.Load(), m.Total)
	}
}

// ReadSize is the size of one read or write.
const ReadSize = 256 << 10

// An Input is a stream of bytes that can be inspected before it is consumed.
type Input struct {
	Stream io.Reader
	Ahead  []byte // peeked at, not yet read
	Err    error  // what the stream returned after Ahead

	File          *io.SectionReader // the same bytes, if they allow random access
	Name          string            // "" for a stream
	ReadCompanion CompanionReader   // finds companion files
	Depth         int               // the number of containers around it
}

// Peek returns the next n bytes, or fewer at the end, without consuming them.
func (in *Input) Peek(n int) ([]byte, error) {
	for len(in.Ahead) < n && in.Err == nil {
		in.Ahead = slices.Grow(in.Ahead, min(n-len(in.Ahead), max(len(in.Ahead), 4096)))
		var count int
		count, in.Err = in.Stream.Read(in.Ahead[len(in.Ahead):cap(in.Ahead)])
		in.Ahead = in.Ahead[:len(in.Ahead)+count]
	}
	if len(in.Ahead) < n && !errors.Is(in.Err, io.EOF) {
		return nil, in.Err
	}
	return in.Ahead[:min(n, len(in.Ahead))], nil
}

// Skip consumes n bytes that Peek has returned.
func (in *Input) Skip(n int) { in.Ahead = in.Ahead[n:] }

func (in *Input) Read(p []byte) (n int, err error) {
	switch {
	case len(in.Ahead) > 0:
		n = copy(p, in.Ahead)
		in.Skip(n)
		return n, nil
	case in.Err == nil:
		n, in.Err = in.Stream.Read(p)
	}
	return n, in.Err
}

// Inner returns the input for a stream that was unpacked or decoded from in.
func (in *Input) Inner(stream io.Reader) *Input {
	return &Input{Stream: stream, Name: TrimCompression(in.Name), ReadCompanion: in.ReadCompanion, Depth: in.Depth + 1}
}

// RandomAccess returns all of in, none of which may have been consumed. A stream is first copied to a temporary file.
func (j *Job) RandomAccess(in *Input) (*io.SectionReader, error) {
	if in.File != nil {
		return in.File, nil
	}
	temp, err := os.CreateTemp("", "cluedb-import-*")
	if err != nil {
		return nil, fmt.Errorf("this format needs a temporary copy: %w", err)
	}
	// Removing the open file now, where the system allows it, means that a crash cannot leave it behind.
	if os.Remove(temp.Name()) != nil {
		j.OnClose(func() error { return os.Remove(temp.Name()) })
	}
	j.OnClose(temp.Close)
	var size int64
	for {
		n, err := io.CopyN(temp, in, 4*ReadSize)
		size += n
		j.Meter.Report()
		if errors.Is(err, io.EOF) {
			return io.NewSectionReader(temp, 0, size), nil
		}
		if err != nil {
			return nil, err
		}
		if size > MaxUnpackedBytes {
			return nil, Errorf(ErrLimit, "the stream is longer than the limit of %s for a temporary copy",
				humanize.IBytes(MaxUnpackedBytes))
		}
	}
}

// HeadSize is enough for any signature, and for a few binary records.
const HeadSize = 128 << 10

// HasPrefix is bytes.HasPrefix for a string prefix.
func HasPrefix(data []byte, prefix string) bool {
	return bytes.HasPrefix(data, []byte(prefix))
}

// ParseCount parses a string of digits, saturating.
func ParseCount(digits []byte) int64 {
	count, _ := strconv.ParseInt(string(digits), 10, 64)
	return count
}

// TrimCompression removes a final ".gz" or ".zst" from path.
func TrimCompression(path string) string {
	switch extension := filepath.Ext(path); strings.ToLower(extension) {
	case ".gz", ".zst":
		return strings.TrimSuffix(path, extension)
	}
	return path
}

// A CompanionReader returns the content of a file that accompanies the vectors, or an
// error that matches fs.ErrNotExist.
type CompanionReader func(name string) ([]byte, error)
