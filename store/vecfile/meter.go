package vecfile

import (
	"errors"
	"io"
	"slices"
	"sync/atomic"
)

// A meter counts the bytes taken from the original input. Any goroutine may add
// to done, but only the caller's reports.
type meter struct {
	done     atomic.Int64
	total    int64
	reported int64
	progress func(done, total int64)
	// fraction, if set, is the share of the work that is done, for a format that
	// does not read its bytes once each.
	fraction func() float64
}

func (m *meter) report() {
	if m.progress == nil {
		return
	}
	done := m.done.Load()
	switch {
	case m.total >= 0 && m.fraction != nil:
		done = int64(m.fraction() * float64(m.total))
	case m.total >= 0:
		done = min(done, m.total) // Random access may read a byte twice.
	}
	const step = 64 << 10
	if done-m.reported >= step {
		m.reported = done
		m.progress(done, m.total)
	}
}

func (m *meter) finish() {
	switch {
	case m.progress == nil:
	case m.total >= 0:
		m.progress(m.total, m.total)
	default:
		m.progress(m.done.Load(), m.total)
	}
}

// meteredFile counts what is read from a regular file, until the job is cancelled.
type meteredFile struct {
	job  *job
	file io.ReaderAt
}

func (f meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	if err := f.job.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := f.file.ReadAt(p, offset)
	f.job.meter.done.Add(int64(n))
	return n, err
}

// meteredStream counts what is read from a source that may block. Each read runs
// on a goroutine and into a private buffer, so that cancelling can abandon it.
type meteredStream struct {
	job    *job
	source io.Reader
	buffer []byte
}

func (s *meteredStream) Read(p []byte) (int, error) {
	if err := s.job.ctx.Err(); err != nil {
		return 0, err
	}
	s.buffer = slices.Grow(s.buffer[:0], len(p))[:len(p)]
	var n int
	finished := make(chan error, 1)
	go func() {
		var err error
		n, err = s.source.Read(s.buffer)
		finished <- err
	}()
	select {
	case err := <-finished:
		s.job.meter.done.Add(int64(n))
		if err != io.EOF && errors.Is(err, io.EOF) { //nolint:errorlint // A wrapped one must not pass for the end.
			err = errors.New(err.Error())
		}
		return copy(p, s.buffer[:n]), err
	case <-s.job.ctx.Done():
		return 0, s.job.ctx.Err()
	}
}
