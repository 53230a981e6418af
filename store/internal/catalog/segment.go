package catalog

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/store/atomicfile"
	"github.com/cluedb/cluedb/store/internal/badgerdir"
	"github.com/cluedb/cluedb/store/internal/fault"
)

// A segment is an immutable file with a range of a log's records, which have moved out of Badger. It is named for
// where the range ends. Its first value says where the range starts, which names the segment before it.
// Each value is a uint32 with its length, the payload and a checksum.

// maxLogBytes is how much of a log stays in Badger. A writer copies all that when it lets go, so less is faster. But
// segments need format 2, so a store that has format 1 puts them off.
func maxLogBytes(format int) int {
	if format == 1 {
		return 16 << 20
	}
	return 2 << 20
}

func segmentName(log string, end uint64) string { return fmt.Sprintf("%s-%016x", log, end) }

// segmentEnd returns where the next segment should end, given new records of some size. It takes them and all before
// them, unless that would keep a small write waiting. The writes that follow then move the rest.
func segmentEnd(m Manifest, records, size int) uint64 {
	const step = 3 << 20
	first := m.firstInBadger()
	if m.LogBytes <= step || size > step || first == m.LogEnd {
		return m.LogEnd + uint64(records)
	}
	return first + max(1, (m.LogEnd-first)*step/uint64(m.LogBytes))
}

// writeSegment makes a segment of m's records from the first in Badger up to end, and returns m with it. If end is past
// the log's, the transaction's records are included.
func (tx *Tx) writeSegment(m Manifest, end uint64) (Manifest, error) {
	dir, name := filepath.Join(tx.catalog.dir, segmentsName), segmentName(m.Log, end)
	err := os.Mkdir(dir, 0o777)
	if err == nil {
		err = atomicfile.SyncDir(tx.catalog.dir)
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return m, err
	}
	moving := m
	moving.LogEnd = min(end, m.LogEnd)
	err = atomicfile.Write(filepath.Join(dir, name), func(w io.Writer) error {
		var buffer []byte
		write := func(key string, payload []byte) error {
			buffer = binary.LittleEndian.AppendUint32(buffer[:0], uint32(len(payload)))
			buffer = binary.LittleEndian.AppendUint32(append(buffer, payload...), fault.Checksum(key, payload))
			_, err := w.Write(buffer)
			return err
		}
		next := m.firstInBadger()
		writeRecord := func(payload []byte) error {
			next, m.LogBytes = next+1, max(0, m.LogBytes-len(payload))
			return write(logKey(m.Log, next-1), payload)
		}
		err := write(name, binary.LittleEndian.AppendUint64(nil, next))
		if err == nil {
			err = tx.ReadLog(moving, next, writeRecord)
		}
		for next < end && err == nil {
			err = writeRecord(tx.records[next-m.LogEnd])
		}
		return err
	})
	m.SegmentsEnd = end
	if end >= m.LogEnd {
		m.LogEnd, m.LogBytes = end, 0
	}
	return m, err
}

// ReadSegments is [Tx.ReadLog] for the records that are in segments. It needs no transaction, but without
// one a segment may be gone, and so seem damaged, because the model has a new generation.
func (c *Catalog) ReadSegments(m Manifest, from uint64, use func(record []byte) error) error {
	var ends []uint64
	for end := m.SegmentsEnd; end > from; {
		s, err := c.openSegment(m.Log, end)
		if err != nil {
			return err
		}
		s.file.Close()
		if s.start < m.LogEnd {
			ends = append(ends, end)
		}
		end = s.start
	}
	for _, end := range slices.Backward(ends) {
		s, err := c.openSegment(m.Log, end)
		if err != nil {
			return err
		}
		for record := s.start; record < min(end, m.LogEnd) && err == nil; record++ {
			var payload []byte
			payload, err = s.next(logKey(m.Log, record))
			if err == nil && record >= from {
				err = use(payload)
			}
		}
		s.file.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

type segmentReader struct {
	file   *os.File
	reader *bufio.Reader
	start  uint64
	value  []byte
}

func (c *Catalog) openSegment(log string, end uint64) (*segmentReader, error) {
	name := segmentName(log, end)
	file, err := os.Open(filepath.Join(c.dir, segmentsName, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Corrupt("%w", err)
	}
	if err != nil {
		return nil, err
	}
	s := &segmentReader{file: file, reader: bufio.NewReaderSize(file, 64<<10)}
	header, err := s.next(name)
	if err == nil && (len(header) != 8 || binary.LittleEndian.Uint64(header) >= end) {
		err = fault.Corrupt("%s has an impossible start", file.Name())
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	s.start = binary.LittleEndian.Uint64(header)
	return s, nil
}

// next returns the payload of the next value, which is valid until it is called again.
func (s *segmentReader) next(key string) ([]byte, error) {
	var length [4]byte
	_, err := io.ReadFull(s.reader, length[:])
	if err == nil {
		// A damaged length must not cause a huge allocation. It fails the checksum all the same.
		size := int(min(binary.LittleEndian.Uint32(length[:]), badgerdir.MaxSmallValue)) + crc32.Size
		s.value = slices.Grow(s.value[:0], size)[:size]
		_, err = io.ReadFull(s.reader, s.value)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fault.Corrupt("%s is cut short", s.file.Name())
	}
	if err != nil {
		return nil, err
	}
	return fault.Verify(key, s.value)
}

// obsoleteSegments needs the lock. It lists the files among the segments that no model will read again.
func (c *Catalog) obsoleteSegments(r *root) (paths []string) {
	dir, logs := filepath.Join(c.dir, segmentsName), r.byLog()
	entries, _ := os.ReadDir(dir) // Any that this misses are listed next time.
	for _, entry := range entries {
		log, _, _ := strings.Cut(entry.Name(), "-")
		if m, ok := logs[log]; !ok || entry.Name() <= segmentName(log, m.LogStart) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// removeAll ignores errors, since what it is given is no longer in use.
func removeAll(paths []string) {
	for _, path := range paths {
		_ = os.RemoveAll(path)
	}
}
