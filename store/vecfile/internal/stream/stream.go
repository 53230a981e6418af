// Package stream opens a file, folder or stream, unpacks it, and picks the reader for its content.
package stream

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
	"github.com/cluedb/cluedb/store/vecfile/internal/tensor"
	"github.com/cluedb/cluedb/store/vecfile/internal/text"
)

// Decode detects the format of in and starts to decode it.
func Decode(j *base.Job, in *base.Input) (base.Format, base.Decoder, error) {
	if in.Depth > base.MaxNesting {
		return "", nil, base.Errorf(base.ErrLimit, "the file is packed more than the limit of %d layers deep",
			base.MaxNesting)
	}
	open, err := detect(in, j.Columns)
	if err != nil {
		return "", nil, err
	}
	return open(j, in)
}

var (
	bzip2Signature = regexp.MustCompile(`^BZh[1-9](1AY&SY|\x17rE8P)`)
	// pzstd starts its files with a frame that decoders skip.
	zstdSkippable = "\x50\x2a\x4d\x18"
)

// detect works out from its content what in is.
func detect(in *base.Input, asked base.Columns) (base.Opener, error) {
	head, err := in.Peek(base.HeadSize)
	if err != nil {
		return nil, err
	}
	switch {
	case base.HasPrefix(head, "\x1f\x8b"):
		return compressed("gzip", openGzip), nil
	case bzip2Signature.Match(head):
		return compressed("bzip2", openBzip2), nil
	case base.HasPrefix(head, "\x28\xb5\x2f\xfd"), base.HasPrefix(head, zstdSkippable):
		return compressed("zstd", openZstd), nil
	case base.HasPrefix(head, "PK\x03\x04"), base.HasPrefix(head, "PK\x05\x06"):
		return openZip, nil
	}
	if open := tensor.Detect(head); open != nil {
		return open, nil
	}
	if err := refuseBinary(head); err != nil {
		return nil, err
	}
	return text.Detect(in, asked)
}

// meteredFile counts what is read from a regular file, until the job is cancelled.
type meteredFile struct {
	job  *base.Job
	file io.ReaderAt
}

func (f meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	if err := f.job.Ctx.Err(); err != nil {
		return 0, err
	}
	n, err := f.file.ReadAt(p, offset)
	f.job.Meter.Done.Add(int64(n))
	return n, err
}

// meteredStream counts what is read from a source that may block. Each read runs
// on a goroutine and into a private buffer, so that cancelling can abandon it.
type meteredStream struct {
	job    *base.Job
	source io.Reader
	buffer []byte
}

func (s *meteredStream) Read(p []byte) (int, error) {
	if err := s.job.Ctx.Err(); err != nil {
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
		s.job.Meter.Done.Add(int64(n))
		if err != io.EOF && errors.Is(err, io.EOF) { //nolint:errorlint // A wrapped EOF is a failure.
			err = errors.New(err.Error())
		}
		return copy(p, s.buffer[:n]), err
	case <-s.job.Ctx.Done():
		return 0, s.job.Ctx.Err()
	}
}

// DecodePath starts to decode a file, a pipe, or the vector file in a directory.
func DecodePath(j *base.Job, path string) (base.Format, base.Decoder, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", nil, err
	}
	if info.IsDir() {
		return decodeDirectory(j, path)
	}
	f, err := openFile(j, path)
	if err != nil {
		return "", nil, err
	}
	j.OnClose(f.Close)
	if !info.Mode().IsRegular() {
		return DecodeStream(j, f)
	}
	j.Meter.Total = info.Size()
	file := meteredFile{j, f}
	return Decode(j, &base.Input{
		Stream:        io.NewSectionReader(file, 0, info.Size()),
		File:          io.NewSectionReader(file, 0, info.Size()),
		Name:          filepath.Base(path),
		ReadCompanion: companionsIn(filepath.Dir(path)),
	})
}

// openFile is os.Open, except that cancelling ends the wait for a pipe's writer.
func openFile(j *base.Job, path string) (*os.File, error) {
	type result struct {
		file *os.File
		err  error
	}
	opened := make(chan result)
	go func() {
		f, err := os.Open(path)
		select {
		case opened <- result{f, err}:
		case <-j.Ctx.Done():
			f.Close()
		}
	}()
	select {
	case r := <-opened:
		return r.file, r.err
	case <-j.Ctx.Done():
		return nil, j.Ctx.Err()
	}
}

// DecodeStream is like DecodePath for a stream, whose companion files are in the current folder.
func DecodeStream(j *base.Job, r io.Reader) (base.Format, base.Decoder, error) {
	return Decode(j, &base.Input{Stream: &meteredStream{job: j, source: r}, ReadCompanion: companionsIn(".")})
}

const (
	saveWithGensim = "in Python, run gensim.models.KeyedVectors.load(path).save_word2vec_format('vectors.bin', " +
		"binary=True), with .wv before .save_word2vec_format for a whole model"
	saveAsCSV         = "save it as CSV"
	saveAsSafetensors = "use the model's .safetensors file with its tokenizer.json"
	unpackFirst       = "unpack it first"
)

// foreignFormats are the files that people mistake for ones that can be read.
var foreignFormats = []struct {
	offset            int
	signature         string
	name, alternative string
}{
	{0, "FiFu\x00", "a finalfusion file", "convert it with: finalfusion convert -f finalfusion -t word2vec IN OUT"},
	{0, "SQLite format 3\x00", "a Magnitude file or another SQLite database", "for Magnitude, loop over " +
		"pymagnitude.Magnitude(path) in Python and write each word and vector as a line of text"},
	{0, "\x80\x02\x8a\x0a", "a PyTorch checkpoint", saveAsSafetensors},
	{0, "GGUF\x02\x00", "a GGUF model", saveAsSafetensors},
	{0, "GGUF\x03\x00", "a GGUF model", saveAsSafetensors},
	{0, "\x89HDF\r\n", "an HDF5 file", tensor.SaveAsNumPy},
	{0, "PAR1\x15", "a Parquet file",
		"convert it with pandas.read_parquet(path).to_json('vectors.jsonl', orient='records', lines=True)"},
	{0, "ARROW1\x00", "an Arrow file", saveAsCSV},
	{0, "\xd0\xcf\x11\xe0", "an Excel workbook", saveAsCSV},
	{0, "%PDF-1.", "a PDF document", "look for the vector file that it describes"},
	{0, "\xfd7zXZ\x00", "an xz file", unpackFirst},
	{0, "7z\xbc\xaf\x27\x1c", "a 7-Zip archive", unpackFirst},
	{0, "Rar!\x1a\x07", "a RAR archive", unpackFirst},
	{0, "\x04\x22\x4d\x18", "an LZ4 file", unpackFirst},
	{257, "ustar\x00", "a tar archive", unpackFirst},
	{257, "ustar  \x00", "a tar archive", unpackFirst},
}

// refuseBinary returns an error if head starts a known file of another kind.
func refuseBinary(head []byte) error {
	for _, foreign := range foreignFormats {
		if len(head) > foreign.offset && base.HasPrefix(head[foreign.offset:], foreign.signature) {
			return base.Refusal(foreign.name, foreign.alternative)
		}
	}
	if len(head) > 2 && head[0] == 0x80 && head[1] >= 2 && head[1] <= 5 { // pickle protocols 2 to 5
		return base.Refusal("a Python pickle, such as gensim's save writes", saveWithGensim)
	}
	return nil
}
