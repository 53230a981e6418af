package stream

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

// The limits against decompression bombs. Real vectors compress 2 to 5 times.
const (
	freeUnpackedBytes = 128 << 20 // allowed at any ratio
	maxUnpackRatio    = 200
	maxZstdWindow     = 128 << 20
)

// A decompressor opens one kind of compressed stream.
type decompressor func(io.Reader) (io.ReadCloser, error)

func openGzip(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }

func openBzip2(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil }

func openZstd(r io.Reader) (io.ReadCloser, error) {
	stream, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	if err != nil {
		return nil, err
	}
	return stream.IOReadCloser(), nil
}

// compressed returns the opener that decodes whatever is inside a stream.
func compressed(name string, open decompressor) base.Opener {
	return func(j *base.Job, in *base.Input) (base.Format, base.Decoder, error) {
		layer := &unpacker{job: j, name: name, source: in}
		stream, err := open(bufio.NewReaderSize(in, 64<<10))
		if err != nil {
			return "", nil, layer.explain(err)
		}
		j.OnClose(stream.Close)
		layer.stream = stream
		j.Unpackers = append(j.Unpackers, layer)
		return Decode(j, in.Inner(layer))
	}
}

// An unpacker limits a decompressor's output. It compares that with the
// original input, so nested layers cannot multiply the allowed ratio.
type unpacker struct {
	job      *base.Job
	name     string
	source   *base.Input // nil for a member of an archive
	stream   io.Reader
	unpacked int64
	err      error
}

func (u *unpacker) Read(p []byte) (int, error) {
	if u.err == nil {
		u.err = u.job.Ctx.Err()
	}
	if u.err != nil {
		return 0, u.err
	}
	n, err := u.stream.Read(p)
	u.unpacked += int64(n)
	switch {
	case u.unpacked > base.MaxUnpackedBytes:
		u.err = base.Errorf(base.ErrLimit, "the %s data unpacks to more than the limit of %s",
			u.name, humanize.IBytes(base.MaxUnpackedBytes))
	case u.unpacked > freeUnpackedBytes+maxUnpackRatio*u.job.Meter.Done.Load():
		u.err = base.Errorf(base.ErrLimit, "the %s data unpacks to more than %d times its size, "+
			"like a decompression bomb; if you trust it, unpack it first", u.name, maxUnpackRatio)
	case errors.Is(err, io.EOF):
		u.err = io.EOF
	case err != nil:
		u.err = u.explain(err)
	}
	return n, u.err
}

// explain tells damaged data from a failure to fetch it.
func (u *unpacker) explain(err error) error {
	switch {
	case u.job.Ctx.Err() != nil:
		return u.job.Ctx.Err()
	case u.source != nil && u.source.Err != nil && !errors.Is(u.source.Err, io.EOF):
		return u.source.Err
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return base.Errorf(base.ErrLimit, "the zstd data needs a window above the limit of %s; unpack it first",
			humanize.IBytes(maxZstdWindow))
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return base.Malformed("the %s data is cut short after %d unpacked bytes; was it fully downloaded?",
			u.name, u.unpacked)
	}
	return base.Malformed("the %s data is damaged after %d unpacked bytes: %v", u.name, u.unpacked, err)
}

// zipArchive is a zip file, or NumPy's .npz, which is one too.
type zipArchive struct {
	job     *base.Job
	members map[string]*zip.File
}

func openZip(j *base.Job, in *base.Input) (base.Format, base.Decoder, error) {
	file, err := j.RandomAccess(in)
	if err != nil {
		return "", nil, err
	}
	directory, err := zip.NewReader(file, file.Size())
	if j.Ctx.Err() != nil {
		return "", nil, j.Ctx.Err()
	}
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // Nothing is extracted.
		return "", nil, base.Malformed("the zip archive is damaged or cut short (%v); was it fully downloaded?", err)
	}
	archive := zipArchive{j, map[string]*zip.File{}}
	files := collection{kind: "archive", open: archive.open}
	for _, member := range directory.File {
		if !member.FileInfo().IsDir() && !strings.HasPrefix(path.Base(member.Name), "._") { // macOS metadata
			archive.members[member.Name] = member
			files.names = append(files.names, member.Name)
		}
	}
	if err := refuseArchive(files.names); err != nil {
		return "", nil, err
	}
	if archive.members[j.Member+".npy"] != nil {
		j.Member += ".npy" // NumPy's users know an array by its key.
	}
	name, err := chooseMember(j, files)
	if err != nil {
		return "", nil, err
	}

	if in.File != nil {
		j.Meter.Total = min(j.Meter.Total, j.Meter.Done.Load()+int64(archive.members[name].CompressedSize64&(1<<62-1)))
	}
	member, err := archive.open(name)
	if err != nil {
		return "", nil, err
	}
	j.OnClose(member.Close)
	layer := &unpacker{job: j, name: "zip", stream: member}
	j.Unpackers = append(j.Unpackers, layer)
	inner := in.Inner(layer)
	inner.Name, inner.ReadCompanion = path.Base(name), archive.folder(path.Dir(name))
	format, rows, err := Decode(j, inner)
	if err != nil {
		err = fmt.Errorf("member %s: %w", base.Excerpt(name), err)
	}
	return format, rows, err
}

func refuseArchive(names []string) error {
	switch {
	case slices.Contains(names, "xl/workbook.xml"),
		slices.Contains(names, "content.xml") && slices.Contains(names, "mimetype"):
		return base.Refusal("an Excel or OpenDocument workbook", saveAsCSV)
	case slices.ContainsFunc(names, func(name string) bool { return path.Base(name) == "data.pkl" }):
		return base.Refusal("a PyTorch checkpoint", saveAsSafetensors)
	}
	return nil
}

func (a zipArchive) open(name string) (io.ReadCloser, error) {
	const encrypted = 1
	if a.members[name].Flags&encrypted != 0 {
		return nil, base.Refusal("an encrypted zip archive", unpackFirst)
	}
	member, err := a.members[name].Open()
	switch {
	case errors.Is(err, zip.ErrAlgorithm):
		return nil, base.Refusal("a zip archive with an unusual compression method", unpackFirst)
	case err != nil:
		return nil, (&unpacker{job: a.job, name: "zip"}).explain(err)
	}
	return member, nil
}

func (a zipArchive) folder(dir string) base.CompanionReader {
	return func(name string) ([]byte, error) {
		if near := path.Join(dir, name); a.members[near] != nil {
			name = near
		}
		entry := a.members[name]
		if entry == nil {
			return nil, fs.ErrNotExist
		}
		// A companion is held in memory, so freeUnpackedBytes does not apply. The zip
		// reader enforces the declared size.
		const small = 1 << 20
		size := entry.UncompressedSize64
		if size > maxCompanionBytes || size > small && size/maxUnpackRatio > entry.CompressedSize64 {
			return nil, largeCompanionError(name)
		}
		member, err := a.open(name)
		if err != nil {
			return nil, err
		}
		defer member.Close()
		return io.ReadAll(&unpacker{job: a.job, name: "zip", stream: member})
	}
}
