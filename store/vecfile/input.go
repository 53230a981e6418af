package vecfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize"
)

const readSize = 256 << 10

// An input is a stream of bytes that can be inspected before it is consumed.
type input struct {
	stream io.Reader
	ahead  []byte // peeked at, not yet read
	err    error  // what the stream returned after ahead

	file   *io.SectionReader // the same bytes, if they allow random access
	name   string            // "" for a stream
	beside folder            // finds companion files
	depth  int               // the number of containers around it
}

// peek returns the next n bytes, or fewer at the end, without consuming them.
func (in *input) peek(n int) ([]byte, error) {
	for len(in.ahead) < n && in.err == nil {
		in.ahead = slices.Grow(in.ahead, min(n-len(in.ahead), max(len(in.ahead), 4096)))
		var count int
		count, in.err = in.stream.Read(in.ahead[len(in.ahead):cap(in.ahead)])
		in.ahead = in.ahead[:len(in.ahead)+count]
	}
	if len(in.ahead) < n && !errors.Is(in.err, io.EOF) {
		return nil, in.err
	}
	return in.ahead[:min(n, len(in.ahead))], nil
}

// skip consumes n bytes that peek has returned.
func (in *input) skip(n int) { in.ahead = in.ahead[n:] }

func (in *input) Read(p []byte) (n int, err error) {
	switch {
	case len(in.ahead) > 0:
		n = copy(p, in.ahead)
		in.skip(n)
		return n, nil
	case in.err == nil:
		n, in.err = in.stream.Read(p)
	}
	return n, in.err
}

// inner returns the input for a stream that was unpacked or decoded from in.
func (in *input) inner(stream io.Reader) *input {
	return &input{stream: stream, name: trimCompression(in.name), beside: in.beside, depth: in.depth + 1}
}

func (j *job) decodePath(path string) (Format, decoder, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", nil, err
	}
	if info.IsDir() {
		return j.decodeDirectory(path)
	}
	f, err := j.openFile(path)
	if err != nil {
		return "", nil, err
	}
	j.onClose(f.Close)
	if !info.Mode().IsRegular() {
		return j.decode(j.streamInput(f))
	}
	j.meter.total = info.Size()
	file := meteredFile{j, f}
	return j.decode(&input{
		stream: io.NewSectionReader(file, 0, info.Size()),
		file:   io.NewSectionReader(file, 0, info.Size()),
		name:   filepath.Base(path),
		beside: diskFolder(filepath.Dir(path)),
	})
}

// openFile is os.Open, except that cancelling ends the wait for a pipe's writer.
func (j *job) openFile(path string) (*os.File, error) {
	type result struct {
		file *os.File
		err  error
	}
	opened := make(chan result)
	go func() {
		f, err := os.Open(path)
		select {
		case opened <- result{f, err}:
		case <-j.ctx.Done():
			f.Close()
		}
	}()
	select {
	case r := <-opened:
		return r.file, r.err
	case <-j.ctx.Done():
		return nil, j.ctx.Err()
	}
}

func (j *job) streamInput(r io.Reader) *input {
	return &input{stream: &meteredStream{job: j, source: r}, beside: diskFolder(".")}
}

// randomAccess returns all of in, none of which may have been consumed. A stream
// is first copied to a temporary file.
func (j *job) randomAccess(in *input) (*io.SectionReader, error) {
	if in.file != nil {
		return in.file, nil
	}
	temp, err := os.CreateTemp("", "cluedb-import-*")
	if err != nil {
		return nil, fmt.Errorf("this format needs a temporary copy: %w", err)
	}
	// Where an open file can be removed, not even a kill leaves it behind.
	if os.Remove(temp.Name()) != nil {
		j.onClose(func() error { return os.Remove(temp.Name()) })
	}
	j.onClose(temp.Close)
	var size int64
	for {
		n, err := io.CopyN(temp, in, 4*readSize)
		size += n
		j.meter.report()
		if errors.Is(err, io.EOF) {
			return io.NewSectionReader(temp, 0, size), nil
		}
		if err != nil {
			return nil, err
		}
		if size > maxUnpackedBytes {
			return nil, errorf(ErrLimit, "the stream is longer than the limit of %s for a temporary copy", humanize.IBytes(maxUnpackedBytes))
		}
	}
}
